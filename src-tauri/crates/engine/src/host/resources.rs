//! Lists of prompts, resources and templates, and reads.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use rmcp::model::ErrorCode;
use serde_json::json;

use super::announce::digest_of_items;
use super::{Connection, prompts};
use crate::backend::{Backend, Caller, Kind};
use crate::catalogue::Owners;
use crate::tools::shape::edit_uri;
use crate::wire::{Json, Object, Outcome, RpcError};

/// A backend that is slower than this is listed as it was last known.
const REFRESH_WAIT: Duration = Duration::from_secs(2);

/// Running backends are asked now. The others are listed from the cache, and stay asleep.
pub(super) async fn list(connection: &Connection, kind: Kind) -> Json {
    let view = connection.tools.first_view(kind).await;
    let running = view
        .backends
        .iter()
        .filter_map(|visible| Some((&visible.backend, visible.backend.running(&view.viewer)?)));
    let refreshes =
        running.map(|(backend, lease)| async move { backend.refresh(&lease, kind).await });
    let _ = tokio::time::timeout(REFRESH_WAIT, join_all(refreshes)).await;
    let view = connection.tools.view();
    connection.known.set(kind, digest_of_items(&view, kind));
    let renamed = |definition: &Json, key: &str| Object::of(Some(definition)).with(kind.key(), key);
    let mut items = Vec::new();
    if kind == Kind::Prompts {
        items.extend(
            prompts::prompts(&view)
                .iter()
                .map(|(name, (_, prompt))| renamed(&prompt.definition, name)),
        );
    } else {
        let mut links = connection.tools.links.lock();
        let mut owners = Owners::new(&view, &mut links);
        for visible in &view.backends {
            for item in visible
                .listing
                .iter()
                .flat_map(|listing| listing.items(kind))
            {
                let uri = match kind {
                    Kind::Templates => owners.expose_template(&visible.backend.name, &item.key),
                    _ => owners.expose(&visible.backend.name, &item.key),
                };
                items.push(renamed(&item.definition, &uri));
            }
        }
    }
    Object::default().with(kind.member(), &items).to_json()
}

/// The backends that a URI may belong to, each with its own form of it. One that nobody listed
/// or linked to may be any's: those are tried in turn, but not woken unless there is only one.
async fn owners_of(connection: &Connection, uri: &str) -> Vec<(Arc<Backend>, String)> {
    connection.tools.first_view(Kind::Resources).await;
    let view = connection.tools.first_view(Kind::Templates).await;
    if let Some((backend, own_uri)) =
        Owners::new(&view, &mut connection.tools.links.lock()).resolve(uri)
    {
        return vec![(backend, own_uri.to_owned())];
    }
    let offering = view.backends.iter().filter(|visible| {
        visible
            .listing
            .as_ref()
            .is_some_and(|listing| listing.greeting.offers("resources"))
    });
    let mut possible: Vec<_> = offering
        .map(|visible| (visible.backend.clone(), uri.to_owned()))
        .collect();
    if possible.len() > 1 {
        possible.retain(|(backend, _)| backend.running(&view.viewer).is_some());
    }
    possible
}

pub(super) async fn owner_of(
    connection: &Connection,
    uri: &str,
) -> Result<(Arc<Backend>, String), RpcError> {
    let mut owners = owners_of(connection, uri).await;
    owners
        .pop()
        .filter(|_| owners.is_empty())
        .ok_or_else(|| not_found(uri))
}

pub(super) async fn read(
    connection: &Connection,
    caller: &Arc<dyn Caller>,
    params: Object,
) -> Outcome {
    let uri = params
        .text("uri")
        .ok_or_else(|| RpcError::invalid_params("resources/read needs a \"uri\""))?;
    let mut outcome = Err(not_found(&uri));
    for (backend, own_uri) in owners_of(connection, &uri).await {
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

fn not_found(uri: &str) -> RpcError {
    RpcError::new(ErrorCode::RESOURCE_NOT_FOUND, "Resource not found")
        .with_data(&json!({ "uri": uri }))
}
