//! What Linux says about a running process.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::process::{Pid, Signal, kill_process};

/// False once the process has ended, even if nobody has reaped it yet.
pub fn is_alive(pid: u32) -> bool {
    status_field(pid, "State:").is_some_and(|state| state != "Z")
}

/// Whether SIGSTOP has taken effect.
pub fn is_stopped(pid: u32) -> bool {
    status_field(pid, "State:").is_some_and(|state| state == "T")
}

/// Sends a signal. A process that has already ended is no error.
pub fn signal(pid: u32, signal: Signal) {
    if let Some(pid) = Pid::from_raw(pid.cast_signed()) {
        let _ = kill_process(pid, signal);
    }
}

/// Resident memory in MiB; 0 once the process has ended.
pub fn resident_mib(pid: u32) -> f64 {
    status_field(pid, "VmRSS:").map_or(0.0, |kib| kib.parse::<f64>().unwrap() / 1024.0)
}

/// What each open file descriptor points to.
pub fn open_files(pid: u32) -> Vec<PathBuf> {
    let descriptors = fs::read_dir(format!("/proc/{pid}/fd"))
        .into_iter()
        .flatten();
    descriptors
        .filter_map(|entry| fs::read_link(entry.ok()?.path()).ok())
        .collect()
}

/// The most that it has ever had resident, in MiB.
pub fn peak_mib(pid: u32) -> f64 {
    status_field(pid, "VmHWM:").unwrap().parse::<f64>().unwrap() / 1024.0
}

/// The path of the socket in the temporary folder that an engine listens on.
pub fn listening_socket(pid: u32) -> Option<PathBuf> {
    const ACCEPTS_CONNECTIONS: &str = "00010000";
    let open = open_files(pid);
    let table = fs::read("/proc/net/unix").unwrap();
    String::from_utf8_lossy(&table).lines().find_map(|row| {
        match row.split_whitespace().collect::<Vec<_>>()[..] {
            [_, _, _, ACCEPTS_CONNECTIONS, _, _, inode, path]
                if path.starts_with("/tmp/mcp-router-") =>
            {
                open.contains(&format!("socket:[{inode}]").into())
                    .then(|| path.into())
            }
            _ => None,
        }
    })
}

/// The command and its arguments, joined by spaces.
pub fn command_line(pid: u32) -> String {
    let words = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    String::from_utf8_lossy(&words).replace('\0', " ")
}

/// Every live process that was given this `HOME`, however far it has detached itself.
pub(crate) fn living_in(home: &Path) -> Vec<u32> {
    let wanted = [b"HOME=", home.as_os_str().as_bytes()].concat();
    let pids = fs::read_dir("/proc").unwrap();
    pids.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .filter(|pid| {
            let environment = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
            environment
                .split(|byte| *byte == 0)
                .any(|pair| pair == wanted)
        })
        .collect()
}

fn status_field(pid: u32, label: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(label))?;
    value.split_whitespace().next().map(str::to_owned)
}
