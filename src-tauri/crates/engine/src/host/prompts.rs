//! Prompts, named as tools are, and completions for their arguments and for templates.

use std::sync::Arc;

use indexmap::IndexMap;
use rmcp::model::ErrorCode;
use serde_json::json;

use super::{Connection, resources};
use crate::backend::{Backend, Caller, Item, Kind};
use crate::catalogue::{View, free_name};
use crate::tools::shape;
use crate::wire::content::one_line;
use crate::wire::{self, Object, Outcome, RpcError};

/// By the name that the host sees.
pub(super) fn prompts(view: &View) -> IndexMap<String, (&Arc<Backend>, &Item)> {
    let mut prompts = IndexMap::new();
    for visible in &view.backends {
        let entry = visible.backend.entry();
        for prompt in visible
            .listing
            .iter()
            .flat_map(|listing| listing.items(Kind::Prompts))
        {
            let name = free_name(&entry, &prompt.key, |name| !prompts.contains_key(name));
            prompts.insert(name, (&visible.backend, prompt));
        }
    }
    prompts
}

/// Gives `named` the backend's own name for the prompt, and returns that backend.
fn resolve(view: &View, named: &mut Object) -> Result<Arc<Backend>, RpcError> {
    let (name, prompts) = (named.text("name").unwrap_or_default(), prompts(view));
    let unshortened = || {
        prompts
            .values()
            .find(|(backend, prompt)| backend.entry().full_tool_name(&prompt.key) == name)
    };
    let unknown =
        || RpcError::invalid_params(format!("There is no prompt named {:?}", one_line(&name)));
    let (backend, prompt) = prompts
        .get(&name)
        .or_else(unshortened)
        .ok_or_else(unknown)?;
    named.set("name", &prompt.key);
    Ok(Arc::clone(backend))
}

pub(super) async fn get(
    connection: &Connection,
    caller: &Arc<dyn Caller>,
    mut params: Object,
) -> Outcome {
    let view = connection.tools.first_view(Kind::Prompts).await;
    let backend = resolve(&view, &mut params)?;
    let result = backend.serve("prompts/get", params, caller).await?;
    Ok(shape::result(&connection.tools, &view, &backend.name, &result).unwrap_or(result))
}

pub(super) async fn complete(
    connection: &Connection,
    caller: &Arc<dyn Caller>,
    mut params: Object,
) -> Outcome {
    let mut reference = params.take_object("ref");
    let backend = if let Some(uri) = reference.text("uri") {
        let (backend, own_uri) = resources::owner_of(connection, &uri).await?;
        reference.set("uri", &own_uri);
        backend
    } else {
        resolve(
            &*connection.tools.first_view(Kind::Prompts).await,
            &mut reference,
        )?
    };
    match backend
        .serve(
            "completion/complete",
            params.with("ref", &reference),
            caller,
        )
        .await
    {
        // The router declares completions for all, so one that has none must not look broken.
        Err(error) if error.is(ErrorCode::METHOD_NOT_FOUND) => {
            Ok(wire::json(&json!({ "completion": { "values": [] } })))
        }
        outcome => outcome,
    }
}
