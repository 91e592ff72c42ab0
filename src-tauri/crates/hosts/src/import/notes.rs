//! What the preview says about each server and each host.

use mcp_router_config::APPROVAL_KEYS;

use super::moves::Move;
use crate::Host;
use crate::rules::{Format, Rules};

pub(super) fn server_notes(server: &Move) -> Vec<String> {
    let (approvals, unused): (Vec<_>, Vec<_>) = server
        .dropped
        .iter()
        .map(String::as_str)
        .partition(|key| APPROVAL_KEYS.contains(key));
    let per_folder = (server.backend.as_ref()).is_some_and(|it| it.uses_workspace());
    let auth = &server.entry["auth"];
    let hides_secret = |host: &Host| host.rules == Format::Claude || host.id == "vscode";
    let notes = [
        (!server.ends_enabled()).then(|| {
            "It is switched off, so it moves without being started, and stays off.".into()
        }),
        match (server.moves_into_workspace(), server.in_workspace()) {
            (true, _) => {
                Some("The router's copy will start in the project too, once for each.".into())
            }
            (_, true) => Some("It starts in the project, once for each.".into()),
            _ => per_folder.then(|| "It runs once for each open folder.".into()),
        },
        (auth["CLIENT_ID"].is_string() && hides_secret(server.source().host)).then(|| {
            "If its OAuth client has a secret, enter that again: the host keeps it elsewhere."
                .into()
        }),
        (!approvals.is_empty()).then(|| {
            format!(
                "Its approvals ({}) do not carry over.",
                approvals.join(", ")
            )
        }),
        (!unused.is_empty()).then(|| format!("The router has no use for: {}.", unused.join(", "))),
    ];
    let rules = (server.parts.iter()).flat_map(|it| it.rules.describe(it.source.host.name));
    rules.chain(notes.into_iter().flatten()).collect()
}

pub(super) fn host_notes(host: &Host, rules: &Rules, has_moves: bool) -> Vec<String> {
    let (name, format) = (host.name, host.rules);
    let mut notes = Vec::new();
    if has_moves && !format.is_complete() {
        notes.push(format!(
            "Switches set inside {name} cannot be seen from here, nor can all of its rules. A server or tool that you turned off in {name} will be on behind the router, until you turn it off there too."
        ));
    } else if has_moves && !format.knows_projects() {
        notes.push(format!(
            "{name}'s projects cannot be found from here. A project's own rules carry over only if you import with `mcp-router connect {} --import` in that project.",
            host.id
        ));
    }
    if rules
        .allowed
        .as_ref()
        .is_some_and(|it| it.admission.is_some())
    {
        notes.push(format!(
            "{name} has a list of allowed servers. The router joins it, and shows {name} only the servers on that list."
        ));
    }
    let unreadable = rules.unreadable.iter();
    notes
        .extend(unreadable.map(|error| format!("Some of {name}'s rules cannot be read: {error}.")));
    notes
}
