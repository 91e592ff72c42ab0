//! Learns where a host works, by asking for its roots.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;

use super::Connection;
use crate::backend::{AttachedHost, Caller};
use crate::wire::Object;
use crate::workspace::Workspace;

const ROOTS_WAIT: Duration = Duration::from_secs(2);

/// Asks a host of an older revision. An answer counts however late it comes.
pub(super) async fn learn(connection: Arc<Connection>) {
    if let Some(caller) = connection.clone().between_requests() {
        ask(&connection, &*caller).await;
    }
}

/// A 2026-07-28 host can be asked only within a call, so it is asked once, and only if something depends on it.
pub(super) async fn learn_within(connection: &Connection, caller: &dyn Caller) {
    let hosts = &connection.hosts;
    let matters = || {
        let config = &hosts.services.applied().config;
        // Any folder may have a project's file.
        connection.launch_workspace().is_empty() && hosts.services.applied().has_projects
            || (hosts.backends.enabled().iter()).any(|backend| backend.depends_on_workspace())
            || config
                .profiles()
                .values()
                .any(|profile| !profile.workspaces.is_empty())
    };
    if (caller.envelope().identity).can_answer("roots/list", &Object::default())
        && matters()
        && !std::mem::replace(&mut connection.state.lock().was_asked_for_roots, true)
    {
        ask(connection, caller).await;
    }
}

async fn ask(connection: &Connection, caller: &dyn Caller) {
    let answer = caller.ask("roots/list", Object::default()).await;
    let roots = Object::of(answer.ok().as_deref()).get::<Workspace>("roots");
    match roots.filter(|roots| !roots.is_empty()) {
        Some(roots) => settle_in(connection, roots.resolved(&connection.hosts.services).await),
        None => settle_in(connection, connection.launch_workspace()),
    }
}

pub(super) fn settle_in(connection: &Connection, workspace: Workspace) {
    let has_moved = connection.tools.viewer().workspace != workspace;
    connection
        .tools
        .change_viewer(|viewer| viewer.workspace = workspace);
    if connection.is_settled.send_replace(true) && has_moved {
        connection.state.lock().subscriptions.clear();
    }
    connection.hosts.backends.reconcile();
}

pub(super) async fn wait_until_settled(connection: &Connection) {
    if *connection.is_settled.borrow() {
        return;
    }
    let mut is_settled = connection.is_settled.subscribe();
    if timeout(ROOTS_WAIT, is_settled.wait_for(|it| *it))
        .await
        .is_err()
    {
        settle_in(connection, connection.launch_workspace());
    }
}
