//! Each installed host's entry and hook.

use std::path::Path;

use mcp_router_hosts::{Connection, Host, HostState, Hosts};

use super::finding::{Area, Finding, edit_command};
use crate::commands::connect::hosts;
use crate::context::Context;
use crate::failure::Failure;

/// `is_shared` says whether a shared engine runs, if that is known.
pub fn check(context: &Context, is_shared: Option<bool>) -> Result<Vec<Finding>, Failure> {
    let hosts = hosts(context)?;
    let states = Host::all().map(|host| (host, hosts.state(host)));
    let installed: Vec<_> = states.filter(|(_, state)| state.installed).collect();
    let is_in_use = (installed.iter()).any(|(_, state)| state.connection != Connection::None);
    let mut findings = Vec::new();
    for (host, state) in &installed {
        findings.push(entry(context, state, is_in_use));
        findings.extend(hook(context, &hosts, host, state, is_shared));
    }
    if findings.is_empty() {
        findings.push(Area::Hosts.ok("hosts", "none that the router knows is installed"));
    }
    Ok(findings)
}

/// A host may be left out on purpose, as long as some host has the router.
fn entry(context: &Context, state: &HostState, is_in_use: bool) -> Finding {
    let (name, file) = (&state.name, &state.file);
    let connect = context.command_line(&["connect", &state.id]);
    match (&state.error, state.connection) {
        (Some(error), _) => Area::Hosts.error(name, error, edit_command(Path::new(file))),
        (_, Connection::Connected) => Area::Hosts.ok(name, "connected"),
        (_, Connection::Moved) => {
            let message = format!("its entry in {file} names a program that is no longer there");
            Area::Hosts.error(name, message, connect)
        }
        (_, Connection::OtherConfig) => {
            let message = format!("its entry in {file} names another router.json");
            Area::Hosts.warning(name, message, connect)
        }
        (_, Connection::None) if is_in_use => Area::Hosts.ok(name, "not connected"),
        (_, Connection::None) => Area::Hosts.warning(name, "not connected", connect),
    }
}

fn hook(
    context: &Context,
    hosts: &Hosts,
    host: &Host,
    state: &HostState,
    is_shared: Option<bool>,
) -> Option<Finding> {
    state
        .hook
        .filter(|is_installed| *is_installed && state.connection != Connection::OtherConfig)?;
    let name = format!("{}'s prompt hook", host.name);
    Some(match hosts.hook_fault(host) {
        Some(fault) => {
            let fix = context.command_line(&["connect", host.id, "--hook"]);
            Area::Hosts.error(&name, format!("it {fault}"), fix)
        }
        None if is_shared == Some(false) => {
            let message = "it does nothing until the app or a shared engine runs";
            Area::Hosts.warning(&name, message, context.command_line(&["serve"]))
        }
        None => Area::Hosts.ok(&name, "installed"),
    })
}
