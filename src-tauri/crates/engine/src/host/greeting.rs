//! The start of a connection: who the host is, and what the router tells it.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::{Connection, roots};
use crate::backend::Kind;
use crate::wire::identity::Identity;
use crate::wire::revision::{self, SERVER_INFO_KEY, VERSION_KEY};
use crate::wire::{Object, RpcError};

/// The greeting waits this long for unknown servers, since instructions cannot be sent later.
const GREETING_WAIT: Duration = Duration::from_millis(1500);

const RELAYED_EXTENSIONS: [&str; 2] = [
    "io.modelcontextprotocol/tasks",
    "io.modelcontextprotocol/ui",
];

/// Whose request this is: by its `_meta` in 2026-07-28, and otherwise by the handshake.
pub(super) fn identify(
    connection: &Connection,
    method: &str,
    params: &Object,
    meta: &mut Object,
) -> Result<Arc<Identity>, RpcError> {
    let known = connection.identity();
    let identity = match &known {
        _ if method == "initialize" => Arc::new(Identity::from_initialize(params)),
        Some(known) if !known.is_modern() && !meta.has(VERSION_KEY) => return Ok(known.clone()),
        None if method == "ping" && !meta.has(VERSION_KEY) => {
            return Ok(Arc::default());
        }
        _ => Arc::new(Identity::take_from_meta(meta)?),
    };
    if known.is_none() || method == "initialize" {
        connection.state.lock().identity = Some(identity.clone());
        connection.tools.listed.set_fixed(identity.is_modern());
        (connection.tools).change_viewer(|viewer| viewer.client = Some(identity.client.clone()));
        if !identity.is_modern() && identity.can_answer("roots/list", params) {
            connection.is_settled.send_replace(false);
            let workspace = connection.launch_workspace();
            (connection.tools).change_viewer(|viewer| viewer.workspace = workspace);
            connection.hosts.services.status_changed();
        } else {
            roots::settle_in(connection, connection.launch_workspace());
        }
    }
    Ok(identity)
}

/// The answer to `initialize` and to `server/discover`.
pub(super) async fn greet(connection: &Connection, identity: &Identity) -> Object {
    let tools = &connection.tools;
    let view = tools
        .view_by(Kind::Tools, tools.began + GREETING_WAIT)
        .await;
    let instructions = tools.instructions.greeting(&view);
    // All of them always, since a backend that has one may be added later.
    let mut capabilities = json!({
        "tools": { "listChanged": true },
        "prompts": { "listChanged": true },
        "resources": { "listChanged": true, "subscribe": true },
        "completions": {},
        "logging": {},
    });
    if identity.is_modern() {
        let extensions = view.servers.iter().filter_map(|server| {
            view.server(*server).listing.greeting.capabilities["extensions"].as_object()
        });
        let relayed = extensions
            .flatten()
            .filter(|(name, _)| RELAYED_EXTENSIONS.contains(&name.as_str()));
        capabilities["extensions"] = relayed
            .map(|(name, settings)| (name.clone(), settings.clone()))
            .collect();
    } else if identity.revision == revision::LEGACY[0] {
        capabilities["tasks"] =
            json!({ "list": {}, "cancel": {}, "requests": { "tools": { "call": {} } } });
    }
    let greeting = Object::default()
        .with("capabilities", &capabilities)
        .with("instructions", &instructions);
    if identity.is_modern() {
        let meta = Object::default().with(SERVER_INFO_KEY, &revision::implementation());
        greeting
            .with("supportedVersions", &revision::supported())
            .with("_meta", &meta)
    } else {
        greeting
            .with("protocolVersion", identity.revision)
            .with("serverInfo", &revision::implementation())
    }
}
