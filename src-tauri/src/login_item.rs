//! Starting the app at login.

use std::env::consts::OS;
use std::path::PathBuf;

use auto_launch::{AutoLaunch, AutoLaunchBuilder, WindowsEnableMode};
use mcp_router_config::Paths;
use tauri::{AppHandle, Manager};

use crate::failure::Failure;
use crate::shell::Shell;

pub fn is_on(app: &AppHandle) -> bool {
    item(app).is_ok_and(|item| item.is_enabled().unwrap_or(false))
}

pub fn switch(app: &AppHandle, on: bool) -> Result<(), Failure> {
    let item = item(app)?;
    let outcome = if on { item.enable() } else { item.disable() };
    app.state::<Shell>().announce_change();
    Ok(outcome?)
}

fn item(app: &AppHandle) -> Result<AutoLaunch, Failure> {
    let config_file = &app.state::<Shell>().inner().paths.config_file;
    let mut arguments = vec!["--hidden".to_owned()];
    if !Paths::discover(None).is_ok_and(|usual| usual.config_file == *config_file) {
        arguments.extend(["-c".into(), quoted(&config_file.to_string_lossy(), OS)]);
    }
    let item = AutoLaunchBuilder::new()
        // The uninstaller on Windows knows the item by this name.
        .set_app_name("mcp-router")
        .set_app_path(&quoted(&program(app)?.to_string_lossy(), OS))
        .set_args(&arguments)
        // By default, an administrator would switch it on for every user.
        .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
        .build();
    Ok(item?)
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn program(app: &AppHandle) -> std::io::Result<PathBuf> {
    #[cfg(target_os = "linux")]
    if let Some(image) = app.env().appimage {
        return Ok(image.into());
    }
    std::env::current_exe()
}

/// The library puts each word as it is into a registry value, a property list or a desktop entry.
fn quoted(path: &str, system: &str) -> String {
    match system {
        "windows" => format!("\"{path}\""),
        "macos" => path.replace('&', "&amp;").replace('<', "&lt;"),
        _ if path
            .chars()
            .all(|c| c.is_alphanumeric() || "/._-".contains(c)) =>
        {
            path.to_owned()
        }
        _ => {
            let escaped = path
                .replace('\\', r"\\\\")
                .replace('"', r#"\\""#)
                .replace('`', r"\\`")
                .replace('$', r"\\$")
                .replace('%', "%%")
                .replace('\n', r"\n");
            format!("\"{escaped}\"")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::quoted;

    #[test]
    fn a_path_stays_one_word_on_every_system() {
        for (system, path, word) in [
            (
                "windows",
                r"C:\MCP Router\a.exe",
                r#""C:\MCP Router\a.exe""#,
            ),
            ("macos", "/R&D <1>/a b", "/R&amp;D &lt;1>/a b"),
            (
                "linux",
                "/usr/bin/mcp-router-tray",
                "/usr/bin/mcp-router-tray",
            ),
            ("linux", "/my apps/100% $a", r#""/my apps/100%% \\$a""#),
        ] {
            assert_eq!(quoted(path, system), word);
        }
    }
}
