//! Asks a host's shim for the variables that entries name, now and whenever those change.

use std::collections::BTreeSet;

use super::{Connection, HostContext};
use crate::variables::HostVariables;
use crate::wire::{Id, json};

/// Never returns.
pub(super) async fn follow(connection: &Connection) {
    if connection.has_told_variables.is_cancelled() {
        return std::future::pending().await;
    }
    let services = &connection.hosts.services;
    let (mut applied, mut asked) = (services.applied.subscribe(), BTreeSet::new());
    loop {
        let in_force = applied.borrow_and_update().clone();
        let enabled = in_force.entries().filter(|entry| entry.enabled);
        let names: BTreeSet<_> = enabled.flat_map(|entry| entry.variable_names()).collect();
        if names != asked {
            let request = HostContext::VARIABLES_REQUEST;
            let answer =
                (connection.ask_as(Id::Text(request.into()), request, json(&names), None)).await;
            let values = answer
                .ok()
                .and_then(|it| serde_json::from_str(it.get()).ok());
            let told = HostVariables::told(
                names.clone(),
                values.unwrap_or_default(),
                &services.environment,
            );
            connection
                .tools
                .change_viewer(|viewer| viewer.variables = told);
            connection.hosts.backends.reconcile();
            asked = names;
        }
        connection.has_told_variables.cancel();
        let _ = applied.changed().await;
    }
}

/// Only for the first answer. A backend whose names are new waits for them by itself.
pub(super) async fn wait_until_told(connection: &Connection) {
    connection.has_told_variables.cancelled().await;
}
