//! Starts the tray app for a host that finds no engine.

use std::ffi::OsString;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;
use tokio::time::{sleep, timeout};

use super::detached;
use super::launch::FOLDER_VARIABLES;

const SOCKET_WAIT: Duration = Duration::from_secs(3);
const LOOK_EVERY: Duration = Duration::from_millis(25);

type Variables = Vec<(OsString, OsString)>;

/// `None` if there is no app or no desktop, or if `attach` finds no engine in time.
pub async fn launch<T>(config_file: &Path, attach: impl AsyncFn() -> Option<T>) -> Option<T> {
    let beside = std::env::current_exe().ok()?;
    // macOS names the link that started us. Windows would add `\\?\`, which the app passes on to hosts.
    #[cfg(unix)]
    let beside = beside.canonicalize().ok()?;
    let mut command = Command::new(
        beside.with_file_name(format!("mcp-router-tray{}", std::env::consts::EXE_SUFFIX)),
    );
    command
        .arg("-c")
        .arg(config_file)
        .arg("--hidden")
        .envs(desktop()?);
    for name in FOLDER_VARIABLES {
        command.env_remove(name);
    }
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command.current_dir(std::env::home_dir()?);
    let mut app = detached::spawn(command)
        .inspect_err(|error| tracing::debug!("cannot start the app: {error}"))
        .ok()?;
    let attached = async {
        loop {
            // An app that exits cleanly has left the work to a copy that another window launched.
            let has_failed = app
                .try_wait()
                .is_ok_and(|status| status.is_some_and(|status| !status.success()));
            match attach().await {
                None if !has_failed => sleep(LOOK_EVERY).await,
                attached => return attached,
            }
        }
    };
    timeout(SOCKET_WAIT, attached).await.ok()?
}

/// The variables that lead to the desktop. Hosts strip them, so they are looked for in the host's own
/// environment and its ancestors'.
#[cfg(target_os = "linux")]
fn desktop() -> Option<Variables> {
    use std::os::unix::ffi::OsStrExt;

    const DISPLAYS: [&str; 2] = ["DISPLAY", "WAYLAND_DISPLAY"];
    const COMPANIONS: [&str; 6] = [
        "XAUTHORITY",
        "DBUS_SESSION_BUS_ADDRESS",
        "XDG_RUNTIME_DIR",
        "XDG_CURRENT_DESKTOP",
        "XDG_DATA_DIRS",
        "LANG",
    ];

    let parent = |process: &String| {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        status
            .lines()
            .find_map(|line| line.strip_prefix("PPid:"))
            .map(|parent| parent.trim().to_owned())
    };
    let home = std::env::var_os("HOME");
    for process in std::iter::successors(Some("self".to_owned()), parent) {
        let environment = std::fs::read(format!("/proc/{process}/environ")).ok()?;
        let value = |name: &str| {
            let mut values = environment
                .split(|byte| *byte == 0)
                .filter_map(|entry| entry.strip_prefix(name.as_bytes())?.strip_prefix(b"="));
            values
                .find(|value| !value.is_empty())
                .map(|value| std::ffi::OsStr::from_bytes(value).to_owned())
        };
        // A process with another home belongs to another session, and over SSH the desktop is not the user's.
        if value("SSH_CONNECTION").is_some()
            || value("HOME").is_some_and(|other| Some(other) != home)
        {
            return None;
        }
        if DISPLAYS.iter().any(|name| value(name).is_some()) {
            let missing = DISPLAYS
                .iter()
                .chain(&COMPANIONS)
                .filter(|name| std::env::var_os(name).is_none());
            return Some(
                missing
                    .filter_map(|name| Some((name.into(), value(name)?)))
                    .collect(),
            );
        }
    }
    None
}

#[cfg(not(target_os = "linux"))]
fn desktop() -> Option<Variables> {
    std::env::var_os("SSH_CONNECTION").is_none().then(Vec::new)
}
