//! Starting the app at login.

use mcp_router_config::Paths;
use tauri::plugin::TauriPlugin;
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_autostart::ManagerExt;

use crate::failure::Failure;
use crate::shell::Shell;

pub fn plugin(paths: &Paths) -> TauriPlugin<Wry> {
    let mut item = tauri_plugin_autostart::Builder::new()
        .app_name("mcp-router")
        .arg("--hidden");
    if !Paths::discover(None).is_ok_and(|usual| usual.config_file == paths.config_file) {
        item = item.args(["-c", &quoted(&paths.config_file.to_string_lossy())]);
    }
    item.build()
}

pub fn is_on(app: &AppHandle) -> bool {
    app.autolaunch().is_enabled().unwrap_or(false)
}

pub fn switch(app: &AppHandle, on: bool) -> Result<(), Failure> {
    let item = app.autolaunch();
    let outcome = if on { item.enable() } else { item.disable() };
    app.state::<Shell>().announce_change();
    Ok(outcome?)
}

/// The plugin joins the arguments with spaces, into a desktop entry or a registry value.
fn quoted(argument: &str) -> String {
    if cfg!(target_os = "macos") {
        return argument.to_owned();
    }
    if cfg!(windows) {
        return format!("\"{argument}\"");
    }
    let escaped = argument
        .replace('\\', r"\\\\")
        .replace('"', r#"\\""#)
        .replace('`', r"\\`")
        .replace('$', r"\\$")
        .replace('%', "%%")
        .replace('\n', r"\n");
    format!("\"{escaped}\"")
}
