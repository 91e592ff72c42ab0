//! The stage for results: what is changed in a backend's answer on its way to the caller.

use std::borrow::Cow;
use std::sync::Arc;

use super::ToolSession;
use crate::catalogue::{Owners, View};
use crate::wire::content::{edit_blocks, mentions};
use crate::wire::{Json, Object};

/// `None` if the result of a tool or a prompt stays as it came.
///
/// Its links and embedded resources are made to lead back to the backend that gave them.
pub(crate) fn result(
    session: &ToolSession,
    view: &View,
    backend: &Arc<str>,
    result: &Json,
) -> Option<Json> {
    if view.viewer.is_user() || !mentions(result, "\"uri\"") {
        return None;
    }
    let mut links = session.links.lock();
    let mut owners = Owners::new(view, &mut links);
    let mut expose =
        |holder: &mut Object| edit_uri(holder, "uri", |uri| owners.expose(backend, uri));
    edit_blocks(result, |block| match block.text("type").as_deref() {
        Some("resource_link") => expose(block),
        Some("resource") => block.edit("resource", &mut expose),
        _ => false,
    })
}

/// The same for the `ui://` resource that the definition of an MCP App's tool names.
pub(super) fn definition(
    session: &ToolSession,
    view: &View,
    backend: &Arc<str>,
    definition: &mut Object,
) {
    definition.edit("_meta", |meta| {
        let expose = |holder: &mut Object, key| {
            edit_uri(holder, key, |uri| {
                Owners::new(view, &mut session.links.lock()).expose(backend, uri)
            })
        };
        expose(meta, "ui/resourceUri")
            | expose(meta, "openai/outputTemplate")
            | meta.edit("ui", |ui| expose(ui, "resourceUri"))
    });
}

pub(crate) fn edit_uri(
    holder: &mut Object,
    key: &str,
    edit: impl FnOnce(&str) -> Cow<str>,
) -> bool {
    let Some(uri) = holder.text(key) else {
        return false;
    };
    let edited = edit(&uri);
    holder.set(key, &edited);
    edited != uri
}
