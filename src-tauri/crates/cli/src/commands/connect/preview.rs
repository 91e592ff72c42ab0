//! An import's plan, as text.

use mcp_router_hosts::{ImportAction, ImportPlan, PlannedServer};

use crate::output::line;

pub fn print(plan: &ImportPlan) {
    if plan.servers.is_empty() {
        line!("There are no servers to import.");
    }
    plan.servers.iter().for_each(print_server);
    line!();
    for host in &plan.hosts {
        if host.connects {
            line!("{} gets the entry \"router\" in {}.", host.name, host.file);
        }
        if !host.gains.is_empty() {
            line!("{} gains: {}.", host.name, host.gains.join(", "));
        }
    }
    for warning in &plan.warnings {
        line!("{warning}");
    }
}

fn print_server(server: &PlannedServer) {
    let (name, backend) = (&server.name, &server.backend);
    match server.action {
        ImportAction::Add if name == backend => line!("{name:?} moves"),
        ImportAction::Add => line!("{name:?} moves, as {backend:?}"),
        ImportAction::AlreadyThere => {
            line!("{name:?} is already in the router as {backend:?}, and leaves the host's file")
        }
        ImportAction::Skip => return line!("{name:?} stays, as you asked"),
        ImportAction::Stay => {
            return line!(
                "{name:?} stays: {}",
                server.reason.as_deref().unwrap_or_default()
            );
        }
    }
    line!("    {}", server.summary);
    if let Some(workspace) = &server.workspace {
        line!("    Only windows on {workspace} will see it.");
    }
    for (heading, likely) in [("To the keyring", true), ("Left as plain text", false)] {
        let ids = server
            .tokens
            .iter()
            .filter(|token| token.likely == likely)
            .map(|token| token.id.as_str());
        // The arguments and the address have just been shown.
        let ids: Vec<_> = ids
            .filter(|id| likely || !(id.starts_with("args.") || *id == "url"))
            .collect();
        if !ids.is_empty() {
            line!("    {heading}: {}", ids.join(", "));
        }
    }
    for note in &server.notes {
        line!("    {note}");
    }
}
