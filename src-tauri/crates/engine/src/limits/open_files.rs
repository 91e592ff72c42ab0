//! The limit on open files: raised for the router, which needs six for each server, and put back for the servers.

use std::sync::OnceLock;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::process::Command;

/// The most that every macOS grants, and room for 1,700 servers.
const WANTED: u64 = 10_240;

static ORIGINAL: OnceLock<Rlimit> = OnceLock::new();

pub(super) fn raise() {
    let original = getrlimit(Resource::Nofile);
    let wanted = original.maximum.map_or(WANTED, |hard| hard.min(WANTED));
    if original.current.is_none_or(|soft| soft >= wanted) {
        return;
    }
    let raised = Rlimit {
        current: Some(wanted),
        ..original
    };
    match setrlimit(Resource::Nofile, raised) {
        Ok(()) => drop(ORIGINAL.set(original)),
        Err(error) => tracing::warn!("cannot raise the limit on open files: {error}"),
    }
}

/// Programs that use `select`, or close every possible descriptor, rely on the usual limit.
pub(crate) fn restore_for(command: &mut Command) {
    if let Some(&original) = ORIGINAL.get() {
        // SAFETY: setrlimit is one system call, and the closure neither allocates nor locks.
        #[allow(unsafe_code)]
        unsafe {
            command.pre_exec(move || Ok(setrlimit(Resource::Nofile, original)?));
        }
    }
}
