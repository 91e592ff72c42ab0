//! What happens when the app is launched, for the first time or while it is running.

use std::path::{Path, PathBuf};

use clap::Parser;
use mcp_router_config::Paths;
use tauri::{AppHandle, Manager};

use crate::failure::Failure;
use crate::shell::Shell;
use crate::{tray, updates, windows};

/// Runs your MCP servers for every host, with a tray icon and a window.
#[derive(Parser)]
#[command(name = "mcp-router-tray", version, disable_version_flag = true)]
pub struct Arguments {
    /// The router.json to serve, if not the one in your config folder
    #[arg(short, long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Start in the tray, without opening the window
    #[arg(long)]
    hidden: bool,
    /// Log to a file
    #[arg(short, long)]
    debug: bool,
    /// Print the version
    #[arg(short, long, action = clap::ArgAction::Version)]
    version: (),
}

impl Arguments {
    pub fn paths(&self) -> Result<Paths, Failure> {
        Ok(Paths::discover(self.config.as_deref())?)
    }
}

/// Tauri panics without a display, so this comes before it.
pub fn require_desktop() -> Result<(), Failure> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        let message = "there is no desktop here; run `mcp-router serve`, which needs none";
        return Err(Failure::new("no_desktop", message));
    }
    Ok(())
}

pub fn first(app: &AppHandle, arguments: &Arguments, paths: Paths) {
    let shell = match Shell::start(paths, arguments.debug) {
        Ok(shell) => shell,
        Err(failure) => {
            eprintln!("mcp-router-tray: {failure}");
            return match arguments.hidden {
                true => app.exit(1),
                false => windows::tell(app, "MCP Router could not start", &failure.message),
            };
        }
    };
    #[cfg(target_os = "linux")]
    if let Err(error) = mcp_router_hosts::copy_out_of_app_image(&shell.paths) {
        tracing::warn!("the router was not copied out of the AppImage: {error}");
    }
    app.manage(shell);
    tauri::async_runtime::spawn(add_tray(app.clone()));
    tauri::async_runtime::spawn(updates::follow_engine(app.clone()));
    #[cfg(unix)]
    tauri::async_runtime::spawn(quit_on_signal(app.clone()));

    if arguments.hidden {
        tauri::async_runtime::spawn(open_if_unreachable(app.clone()));
    } else {
        windows::show_main(app, None);
    }
}

/// A second process has passed on its command line, and ended.
pub fn again(app: &AppHandle, command_line: Vec<String>, folder: String) {
    let (Ok(arguments), Some(shell)) = (
        Arguments::try_parse_from(command_line),
        app.try_state::<Shell>(),
    ) else {
        return;
    };
    if arguments.hidden {
        return;
    }
    let served = shell.file.path();
    let wanted = arguments.config.map(|file| Path::new(&folder).join(file));
    match wanted.filter(|file| file.canonicalize().ok() != served.canonicalize().ok()) {
        None => windows::show_main(app, None),
        Some(file) => {
            let (served, file) = (served.display(), file.display());
            let text = format!("It is serving {served}. Quit it first to use {file}.");
            windows::tell(app, "MCP Router is already running", &text);
        }
    }
}

/// Adding the icon blocks the event loop until the panel answers, so the panel is asked first.
async fn add_tray(app: AppHandle) {
    tray::panel::exists().await;
    match tray::create(&app) {
        Ok(()) => app.state::<Shell>().announce_change(),
        Err(error) => tracing::warn!("there will be no tray icon: {error}"),
    }
}

/// With neither an icon nor a window, nothing would show that the app is there.
async fn open_if_unreachable(app: AppHandle) {
    if !tray::panel::appears().await {
        windows::show_main(&app, None);
    }
}

/// Logging out sends a signal, and the servers should get their orderly stop then too.
#[cfg(unix)]
async fn quit_on_signal(app: AppHandle) -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    app.exit(0);
    Ok(())
}
