//! Lists of prompts, resources and templates, reads, and the URIs inside results.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use rmcp::model::ErrorCode;
use serde_json::json;

use super::announce::digest_of_items;
use super::results::{edit_blocks, mentions};
use super::{Caller, Connection, prompts};
use crate::Engine;
use crate::backend::{Backend, Kind};
use crate::catalogue::{Owners, View};
use crate::wire::{Json, Object, Outcome, RpcError};

/// A backend that is slower than this is listed as it was last known.
const REFRESH_WAIT: Duration = Duration::from_secs(2);

impl Engine {
    /// Running backends are asked now. The others are listed from the cache, and stay asleep.
    pub(super) async fn list_items(&self, connection: &Connection, kind: Kind) -> Json {
        let view = self.first_view(connection, kind).await;
        let running = view
            .backends
            .iter()
            .filter_map(|seen| Some((&seen.backend, seen.backend.running(&view.viewer)?)));
        let refreshes =
            running.map(|(backend, lease)| async move { backend.refresh(&lease, kind).await });
        let _ = tokio::time::timeout(REFRESH_WAIT, join_all(refreshes)).await;
        let view = self.view(connection);
        connection
            .listed
            .known
            .set(kind, digest_of_items(&view, kind));
        let renamed =
            |definition: &Json, key: &str| Object::of(Some(definition)).with(kind.key(), key);
        let mut items = Vec::new();
        if kind == Kind::Prompts {
            items.extend(
                prompts::prompts(&view)
                    .iter()
                    .map(|(name, (_, prompt))| renamed(&prompt.definition, name)),
            );
        } else {
            let mut links = connection.links.lock();
            let mut owners = Owners::new(&view, &mut links);
            for seen in &view.backends {
                for item in seen.listing.iter().flat_map(|listing| listing.items(kind)) {
                    let uri = match kind {
                        Kind::Templates => owners.expose_template(&seen.backend.name, &item.key),
                        _ => owners.expose(&seen.backend.name, &item.key),
                    };
                    items.push(renamed(&item.definition, &uri));
                }
            }
        }
        Object::default().with(kind.member(), &items).to_json()
    }

    /// The backends that a URI may belong to, each with its own form of it. One that nobody listed
    /// or linked to may be any's: those are tried in turn, but not woken unless there is only one.
    async fn owners_of(&self, connection: &Connection, uri: &str) -> Vec<(Arc<Backend>, String)> {
        self.first_view(connection, Kind::Resources).await;
        let view = self.first_view(connection, Kind::Templates).await;
        if let Some((backend, own_uri)) =
            Owners::new(&view, &mut connection.links.lock()).resolve(uri)
        {
            return vec![(backend, own_uri.to_owned())];
        }
        let offering = view.backends.iter().filter(|seen| {
            seen.listing
                .as_ref()
                .is_some_and(|listing| listing.greeting.offers("resources"))
        });
        let mut possible: Vec<_> = offering
            .map(|seen| (seen.backend.clone(), uri.to_owned()))
            .collect();
        if possible.len() > 1 {
            possible.retain(|(backend, _)| backend.running(&view.viewer).is_some());
        }
        possible
    }

    pub(super) async fn owner_of(
        &self,
        connection: &Connection,
        uri: &str,
    ) -> Result<(Arc<Backend>, String), RpcError> {
        let mut owners = self.owners_of(connection, uri).await;
        owners
            .pop()
            .filter(|_| owners.is_empty())
            .ok_or_else(|| not_found(uri))
    }

    pub(super) async fn read_resource(
        &self,
        connection: &Connection,
        caller: &Arc<Caller>,
        params: Object,
    ) -> Outcome {
        let uri = params
            .text("uri")
            .ok_or_else(|| RpcError::invalid_params("resources/read needs a \"uri\""))?;
        let mut outcome = Err(not_found(&uri));
        for (backend, own_uri) in self.owners_of(connection, &uri).await {
            outcome = backend
                .serve(
                    "resources/read",
                    params.clone().with("uri", &own_uri),
                    caller,
                )
                .await;
            match outcome {
                Ok(result) if own_uri != uri => {
                    let (mut result, qualifier) =
                        (Object::of(Some(&result)), &uri[..uri.len() - own_uri.len()]);
                    result.edit_each("contents", |content| {
                        edit_uri(content, "uri", |own| format!("{qualifier}{own}").into())
                    });
                    return Ok(result.to_json());
                }
                Ok(_) => break,
                Err(_) => {}
            }
        }
        outcome
    }
}

fn not_found(uri: &str) -> RpcError {
    RpcError::new(ErrorCode::RESOURCE_NOT_FOUND, "Resource not found")
        .with_data(&json!({ "uri": uri }))
}

/// Makes the links and embedded resources of a result lead back to the backend that gave them.
pub(super) fn expose_links(
    connection: &Connection,
    view: &View,
    backend: &Arc<str>,
    result: Json,
) -> Json {
    if !mentions(&result, "\"uri\"") {
        return result;
    }
    let mut links = connection.links.lock();
    let mut owners = Owners::new(view, &mut links);
    let mut expose =
        |holder: &mut Object| edit_uri(holder, "uri", |uri| owners.expose(backend, uri));
    edit_blocks(result, |block| match block.text("type").as_deref() {
        Some("resource_link") => expose(block),
        Some("resource") => block.edit("resource", &mut expose),
        _ => false,
    })
}

/// The same for the `ui://` resource that a tool of an MCP App names.
pub(super) fn expose_app(
    connection: &Connection,
    view: &View,
    backend: &Arc<str>,
    definition: &mut Object,
) {
    definition.edit("_meta", |meta| {
        let expose = |holder: &mut Object, key| {
            edit_uri(holder, key, |uri| {
                Owners::new(view, &mut connection.links.lock()).expose(backend, uri)
            })
        };
        expose(meta, "ui/resourceUri")
            | expose(meta, "openai/outputTemplate")
            | meta.edit("ui", |ui| expose(ui, "resourceUri"))
    });
}

fn edit_uri(holder: &mut Object, key: &str, edit: impl FnOnce(&str) -> Cow<str>) -> bool {
    let Some(uri) = holder.text(key) else {
        return false;
    };
    let edited = edit(&uri);
    holder.set(key, &edited);
    edited != uri
}
