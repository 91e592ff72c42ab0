//! The tray app: a shell that owns the shared engine, and shows it in a menu and in windows.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

#[cfg(test)]
mod bindings;
mod calls;
mod charts;
mod commands;
mod failure;
mod host_files;
mod launch;
mod login_item;
mod notices;
mod opener;
#[cfg(debug_assertions)]
mod pages_on_disk;
mod servers;
mod shell;
mod snapshot;
mod tray;
mod updates;
mod windows;

use std::process::ExitCode;

use clap::Parser;
use tauri::{AppHandle, Manager, RunEvent};

use crate::failure::Failure;
use crate::launch::Arguments;
use crate::shell::Shell;

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("mcp-router-tray: {failure}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<(), Failure> {
    launch::require_desktop()?;
    let paths = arguments.paths()?;
    let context = tauri::generate_context!();
    #[cfg(debug_assertions)]
    let context = pages_on_disk::prefer(context);

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(launch::again))
        .invoke_handler(commands::handler())
        .setup(move |app| {
            #[cfg(target_os = "macos")]
            app.set_activation_policy(tauri::ActivationPolicy::Accessory);
            launch::first(app.handle(), &arguments, paths);
            Ok(())
        })
        .build(context)?;
    app.run(on_event);
    Ok(())
}

fn on_event(app: &AppHandle, event: RunEvent) {
    match (event, app.try_state::<Shell>()) {
        // With no code, the last window has closed. The app lives on in the tray.
        (
            RunEvent::ExitRequested {
                code: None, api, ..
            },
            Some(_),
        ) => api.prevent_exit(),
        (RunEvent::Exit, Some(shell)) => {
            tauri::async_runtime::block_on(shell.engine.shutdown());
            mcp_router_engine::logging::flush();
        }
        // All there was to see was why the engine did not start.
        (RunEvent::Exit, None) => std::process::exit(1),
        #[cfg(target_os = "macos")]
        (RunEvent::Reopen { .. }, Some(_)) => windows::show_main(app, None),
        _ => {}
    }
}
