//! A bubblewrap command that shows a process only what it may reach.

use std::path::PathBuf;

use mcp_router_config::{Environment, Process};
use tokio::process::Command;

use crate::BackendError;
use crate::backend::process::command_in;
use crate::backend::sandbox::grants::Grants;
use crate::backend::sandbox::unavailable;
use crate::config_path::real_path;

/// Not `--die-with-parent`, which means the thread that started it. The watchdog ends the tree.
#[rustfmt::skip]
const ISOLATION: &[&str] = &[
    "--unshare-user", "--unshare-pid", "--unshare-ipc", "--new-session", "--cap-drop", "ALL",
    "--proc", "/proc", "--dev", "/dev",
];

pub(super) fn command(
    process: &Process,
    grants: &Grants,
    environment: &Environment,
) -> Result<Command, BackendError> {
    let mut command = command_in(&find(grants, environment)?, process);
    command.args(ISOLATION);
    command.args((!grants.network).then_some("--unshare-net"));
    for (path, writable) in grants.outermost() {
        let bind = if writable { "--bind" } else { "--ro-bind" };
        command.arg(bind).args([path, path]);
    }
    for (link, target) in grants
        .links
        .iter()
        .filter(|(link, _)| !grants.may_read(link))
    {
        command.arg("--symlink").args([target, link]);
    }
    let cwd = real_path(&process.cwd);
    if !grants.may_read(&cwd) {
        command.arg("--dir").arg(&cwd);
    }
    command.args(["--remount-ro", "/", "--chdir"]).arg(cwd);
    // These would load the server's code into bubblewrap itself, which is outside.
    for (name, value) in &process.env {
        if name.starts_with("LD_") || name == "GCONV_PATH" {
            command.env_remove(name).args(["--setenv", name, value]);
        }
    }
    command.arg("--").arg(&process.program).args(&process.args);
    Ok(command)
}

/// On the router's own `PATH`, and nowhere that the server can write.
fn find(grants: &Grants, environment: &Environment) -> Result<PathBuf, BackendError> {
    let folders = std::env::split_paths(environment.get("PATH").unwrap_or("/usr/bin"));
    let mut found = (folders.filter(|folder| folder.is_absolute()))
        .filter_map(|folder| grants.follow_trusted(&folder.join("bwrap")));
    found.next().map(|it| it.real).ok_or_else(|| {
        unavailable("it needs the Landlock of Linux 7.1, or else bubblewrap; install the package bubblewrap")
    })
}
