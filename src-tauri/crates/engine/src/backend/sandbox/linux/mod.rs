//! Confines a process on Linux: with Landlock where the kernel's can do it all, and else with bubblewrap.

mod bubblewrap;
mod filter;
mod rules;

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use mcp_router_config::{Environment, Process};
use seccompiler::BpfProgram;
use tokio::process::Command;

use super::grants::Grants;
use super::unavailable;
use crate::BackendError;
use crate::backend::process::command_in;
use filter::Sockets;

/// Makes the router act as on a kernel with no later version of Landlock than this.
const VERSION_LIMIT: &str = "MCP_ROUTER_MAX_LANDLOCK";

pub(super) fn confine(
    process: &Process,
    grants: &Grants,
    environment: &Environment,
) -> Result<Command, BackendError> {
    let limit = environment
        .get(VERSION_LIMIT)
        .and_then(|it| it.parse().ok());
    let limit = limit.unwrap_or(i32::MAX);
    let whole = rules::for_everything(grants, limit).map_err(unavailable)?;
    let (mut command, ruleset, drops_capabilities) = if whole.is_some() {
        let mut command = command_in(&process.program, process);
        command.args(&process.args);
        (command, whole, true)
    } else {
        // It needs root's capabilities to set up root's sandbox, and drops them itself.
        let command = bubblewrap::command(process, grants, environment)?;
        (command, rules::for_abstract_sockets(limit), false)
    };
    let sockets = match (grants.network, &ruleset) {
        (false, _) => Sockets::OnlyLocal,
        (true, Some(_)) => Sockets::All,
        // Abstract sockets, on which D-Bus may listen, belong to the network and not to a folder.
        (true, None) => Sockets::AllButLocal,
    };
    let filter = filter::build(sockets).map_err(unavailable)?;
    // SAFETY: `restrict` only makes system calls; it neither allocates nor locks.
    #[allow(unsafe_code)]
    unsafe {
        command.pre_exec(move || restrict(ruleset.as_ref(), &filter, drops_capabilities));
    }
    Ok(command)
}

/// Runs in the new process, before the program does. An error keeps the program from starting.
#[allow(unsafe_code)] // No crate has these calls in a form that is fit to run after a fork.
fn restrict(
    ruleset: Option<&OwnedFd>,
    filter: &BpfProgram,
    drops_capabilities: bool,
) -> io::Result<()> {
    const CAPABILITY_VERSION_3: u32 = 0x2008_0522;
    let check = |result| match result {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    };
    // This also forbids gaining privileges, which Landlock requires, and keeps root from getting its own back.
    seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
    // SAFETY: the arguments are numbers, and pointers to arrays that have the kernel's layout.
    unsafe {
        // A host may have left descriptors open to the router. Kernels before 5.11 lack the call.
        libc::syscall(
            libc::SYS_close_range,
            3,
            u32::MAX,
            libc::CLOSE_RANGE_CLOEXEC,
        );
        if let Some(ruleset) = ruleset {
            check(libc::syscall(
                libc::SYS_landlock_restrict_self,
                ruleset.as_raw_fd(),
                0,
            ))?;
        }
        if drops_capabilities {
            let (mut header, none) = ([CAPABILITY_VERSION_3, 0], [0_u32; 6]);
            check(libc::syscall(
                libc::SYS_capset,
                header.as_mut_ptr(),
                none.as_ptr(),
            ))?;
        }
    }
    Ok(())
}
