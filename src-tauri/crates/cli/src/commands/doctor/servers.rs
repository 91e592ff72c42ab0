//! Starting each server once.

use futures::StreamExt;
use mcp_router_config::{Entry, SecretStore, Settings};
use mcp_router_engine::socket::Command;
use mcp_router_engine::{BackendError, Checked};

use super::finding::{Area, Finding, edit_command};
use super::{runners, secrets};
use crate::context::Context;
use crate::control::Control;
use crate::output::counted;

const AT_ONCE: usize = 8;

pub struct Start<'a> {
    pub entry: &'a Entry,
    store: Option<&'a SecretStore>,
    pub outcome: Result<Checked, BackendError>,
}

pub async fn start_each<'a>(control: &Control<'_>, settings: &'a Settings) -> Vec<Start<'a>> {
    let enabled = settings.entries().iter().filter(|entry| entry.enabled);
    let starts = enabled.map(async |entry| Start {
        entry,
        store: settings.secret_store(),
        outcome: start(control, entry).await,
    });
    futures::stream::iter(starts)
        .buffered(AT_ONCE)
        .collect()
        .await
}

/// A shared engine is asked, since a second copy might fight the running one for a port or a lock.
async fn start(control: &Control<'_>, entry: &Entry) -> Result<Checked, BackendError> {
    match control {
        Control::Own(engine) if entry.workspaces.is_empty() || !entry.runs_per_workspace() => {
            let folder = std::env::current_dir()
                .ok()
                .filter(|_| entry.runs_per_workspace());
            engine.check_entry(entry.clone(), folder, []).await
        }
        Control::Own(engine) => engine.test_entry(entry.clone()).await,
        Control::Shared(_) => {
            let name = entry.name.clone();
            let answer = control.ask(Command::CheckBackend { name }).await;
            answer.unwrap_or_else(|failure| Err(BackendError::new("stopped", failure)))
        }
    }
}

/// `store_fix` mends the store of secrets, if that is at fault.
pub fn judge(context: &Context, start: &Start, store_fix: Option<&str>) -> Finding {
    let name = &start.entry.name;
    match &start.outcome {
        Ok(Checked { tools }) => Area::Servers.ok(name, counted(tools.len(), "tool")),
        Err(error) => Area::Servers.error(name, error, mend(context, start, error, store_fix)),
    }
}

fn mend(context: &Context, start: &Start, error: &BackendError, store_fix: Option<&str>) -> String {
    let (entry, is_of_store) = (start.entry, error.code.starts_with("keyring_"));
    let is_named = |name: &String| error.message.contains(&format!("the secret {name}:"));
    let unread = || entry.secret_names().into_iter().find(is_named);
    if let Some(fix) = store_fix.filter(|_| is_of_store || error.needs_sign_in) {
        return fix.to_owned();
    }
    if let Some(secret) = error.missing_secret.clone().or_else(unread) {
        return secrets::set_command(context, start.store, &secret);
    }
    if error.needs_sign_in {
        return context.command_line(&["login", &entry.name]);
    }
    match (error.code.as_str(), runners::program_of(context, entry)) {
        ("missing_program", Some(Err(program))) => runners::install(context, &program),
        // Only the server knows what it lacks.
        ("exited" | "start_timeout" | "handshake_failed" | "list_failed", Some(_)) => {
            context.command_line(&["logs", &entry.name])
        }
        _ => edit_command(context.file.path()),
    }
}
