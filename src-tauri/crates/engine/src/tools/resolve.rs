//! Finds the tool that a call names, or words why there is none.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tokio::time::timeout;

use super::dispatch::refusal;
use super::{FIND_TOOLS, ToolSession};
use crate::BackendError;
use crate::backend::Backend;
use crate::catalogue::{Access, Reach, Rule, View};
use crate::wire::content::one_line;

const NEAREST_NAMES: usize = 5;
/// For backends without a prefix, any of which may turn out to have the tool.
const UNPREFIXED_WAIT: Duration = Duration::from_secs(10);

/// A name that is in no list has the backends that may own it asked for theirs, which may be old or unknown.
pub(super) async fn tool(session: &ToolSession, name: &str) -> Result<(Arc<View>, usize), String> {
    let view = session.view();
    if let Some(tool) = view.named(name) {
        return Ok((view, tool));
    }
    // A held tool's server is asked too, since it may have gone back to what was accepted.
    if let Some(message) = hidden_message(&view, name).filter(|_| !view.holds(name)) {
        return Err(message);
    }
    Box::pin(list_possible_owners(&view, name)).await?;
    let view = session.view();
    let missing = || hidden_message(&view, name).unwrap_or_else(|| unknown_message(&view, name));
    let tool = view.resolve(name).ok_or_else(missing)?;
    Ok((view, tool))
}

async fn list_possible_owners(view: &View, name: &str) -> Result<(), String> {
    let (viewer, is_alias) = (&view.viewer, view.resolve(name).is_some());
    if let Some(owner) = owner_by_prefix(view, name).filter(|_| !is_alias) {
        return match owner.list_tools_now(viewer).await {
            Err(error) if !error.is_stopped() => Err(down_message(&owner.name, &error)),
            _ => Ok(()),
        };
    }
    // The tool's own name is an alias only as long as no backend turns out to list it bare.
    let asked = unprefixed(view).filter(|it| !is_alias || it.listing(viewer).is_none());
    let _ = timeout(
        UNPREFIXED_WAIT,
        join_all(asked.map(|it| it.list_tools_now(viewer))),
    )
    .await;
    Ok(())
}

fn owner_by_prefix<'a>(view: &'a View, name: &str) -> Option<&'a Arc<Backend>> {
    let prefixed = (view.all_backends()).filter_map(|it| Some((it.entry().prefix.clone()?, it)));
    let owners = prefixed.filter(|(prefix, _)| {
        name.strip_prefix(prefix)
            .is_some_and(|rest| rest.starts_with("__"))
    });
    owners
        .max_by_key(|(prefix, _)| prefix.len())
        .map(|(_, backend)| backend)
}

fn unprefixed(view: &View) -> impl Iterator<Item = &Arc<Backend>> {
    (view.all_backends()).filter(|backend| backend.entry().prefix.is_none())
}

/// A server for other hosts or folders is none of this viewer's business, so it is not named.
fn hidden_message(view: &View, name: &str) -> Option<String> {
    if view.policy.unknown_profile().is_some() {
        return view.setup_note.clone();
    }
    if view.holds(name) && view.resolve(name).is_none() {
        return Some(
            view.snapshot
                .fault_note()
                .unwrap_or_else(|| held_message(name)),
        );
    }
    view.snapshot.backends.iter().find_map(|backend| {
        let (entry, listing) = (backend.entry(), backend.listing(&view.viewer)?);
        let tool = (listing.tools.valid.iter()).find(|tool| {
            [&*tool.name, entry.shown_name(&tool.name)]
                .iter()
                .any(|it| entry.tool_name(it) == name)
        })?;
        match view.policy.access(&entry, tool, Reach::ByName) {
            Access::Hidden(rule) if rule != Rule::Elsewhere => Some(refusal(name, &rule)),
            _ => None,
        }
    })
}

pub(super) fn held_message(name: &str) -> String {
    format!(
        "{name} is new or has changed, and waits for the user to accept it, so it was not called. Tell the user, who can look at it in the MCP Router window or with `mcp-router changes`; the decision is theirs alone."
    )
}

fn unknown_message(view: &View, name: &str) -> String {
    let down = |it: &Arc<Backend>| Some(down_message(&it.name, &it.trouble(&view.viewer)?));
    if let Some(message) = owner_by_prefix(view, name).and_then(down) {
        return message;
    }
    if let Some(note) = view
        .setup_note
        .as_ref()
        .filter(|_| view.backends.is_empty())
    {
        return note.clone();
    }
    let nearest = match view.nearest_names(name, NEAREST_NAMES).join(", ") {
        names if names.is_empty() => names,
        names => format!(" The nearest names: {names}."),
    };
    let notes = unprefixed(view)
        .filter_map(down)
        .chain(view.setup_note.clone());
    let notes: String = notes.map(|note| format!("\n{note}")).collect();
    format!(
        "There is no tool named {:?}.{nearest} {FIND_TOOLS} searches by what you want to do.{notes}",
        one_line(name)
    )
}

pub(super) fn down_message(server: &str, error: &BackendError) -> String {
    format!("The server \"{server}\" is not available: {error}")
}
