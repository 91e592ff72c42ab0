//! Finds the tool that a call names, or words why there is none.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::meta_tools::FIND_TOOLS;
use super::{Caller, one_line};
use crate::backend::{Backend, Kind};
use crate::catalogue::View;
use crate::workspace::Viewer;
use crate::{BackendError, Engine};

const NEAREST_NAMES: usize = 5;
/// For backends without a prefix, any of which may turn out to have the tool.
const UNPREFIXED_WAIT: Duration = Duration::from_secs(10);

impl Engine {
    pub(super) fn view_of(&self, caller: &Caller) -> Arc<View> {
        caller
            .host()
            .map_or_else(|| self.view_as(Viewer::default()), |host| self.view(host))
    }

    /// Waits for a backend whose list is unknown, if the name points to it.
    pub(super) async fn resolve_tool(
        &self,
        caller: &Caller,
        name: &str,
    ) -> Result<(Arc<View>, usize), String> {
        let view = self.view_of(caller);
        if let Some(tool) = view.named(name) {
            return Ok((view, tool));
        }
        let owner = owner_by_prefix(&view, name);
        match owner.filter(|seen| {
            seen.listing(&view.viewer).is_none() || seen.is_loading(&view.viewer, Kind::Tools)
        }) {
            Some(backend) => match backend.acquire(&view.viewer).await {
                Err(error) if !error.is_stopped() => {
                    return Err(down_message(&backend.name, &error));
                }
                _ => {}
            },
            None if owner.is_some() => {}
            None => {
                let is_loaded = || {
                    view.loading(Kind::Tools)
                        .all(|backend| backend.entry().prefix.is_some())
                };
                self.services()
                    .wait_until(Instant::now() + UNPREFIXED_WAIT, is_loaded)
                    .await;
            }
        }
        let view = self.view_of(caller);
        let tool = view
            .resolve(name)
            .ok_or_else(|| unknown_message(&view, name))?;
        Ok((view, tool))
    }
}

fn owner_by_prefix<'a>(view: &'a View, name: &str) -> Option<&'a Arc<Backend>> {
    let prefixed = view
        .backends
        .iter()
        .filter_map(|seen| Some((seen.backend.entry().prefix.clone()?, &seen.backend)));
    let owners = prefixed.filter(|(prefix, _)| {
        name.strip_prefix(prefix)
            .is_some_and(|rest| rest.starts_with("__"))
    });
    owners
        .max_by_key(|(prefix, _)| prefix.len())
        .map(|(_, backend)| backend)
}

fn unknown_message(view: &View, name: &str) -> String {
    let is_switched_off = view.backends.iter().any(|seen| {
        let (entry, mut tools) = (
            seen.backend.entry(),
            seen.listing.iter().flat_map(|listing| &listing.tools.valid),
        );
        tools.any(|tool| entry.tool_name(&tool.name) == name)
    });
    if is_switched_off {
        return format!(
            "The user has switched {name} off (disabledTools), so it cannot be called."
        );
    }
    if let Some(backend) = owner_by_prefix(view, name)
        && let Some(error) = backend.trouble(&view.viewer)
    {
        return down_message(&backend.name, &error);
    }
    let nearest = match view.nearest_names(name, NEAREST_NAMES).join(", ") {
        names if names.is_empty() => names,
        names => format!(" The nearest names: {names}."),
    };
    // A backend without a prefix may well have it.
    let unprefixed = view
        .backends
        .iter()
        .map(|seen| &seen.backend)
        .filter(|backend| backend.entry().prefix.is_none());
    let down: String = unprefixed
        .filter_map(|backend| {
            Some(format!(
                "\n{}",
                down_message(&backend.name, &backend.trouble(&view.viewer)?)
            ))
        })
        .collect();
    format!(
        "There is no tool named {:?}.{nearest} {FIND_TOOLS} searches by what you want to do.{down}",
        one_line(name)
    )
}

pub(super) fn down_message(server: &str, error: &BackendError) -> String {
    format!("The server \"{server}\" is not available: {error}")
}
