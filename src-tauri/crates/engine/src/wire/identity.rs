//! Who a host says it is, and what it can do.

use std::sync::Arc;

use rmcp::model::ErrorCode;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::revision::{self, CAPABILITIES_KEY, CLIENT_INFO_KEY, LEGACY, MODERN, VERSION_KEY};
use super::{Object, RpcError};

const MAX_NAME_CHARS: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogLevel {
    Debug,
    Info,
    Notice,
    Warning,
    Error,
    Critical,
    Alert,
    Emergency,
}

#[derive(Debug)]
pub(crate) struct Identity {
    pub client: Arc<str>,
    pub revision: &'static str,
    pub capabilities: Object,
}

/// The window or a program that embeds the engine, which can answer nothing.
impl Default for Identity {
    fn default() -> Self {
        Self {
            client: "router".into(),
            revision: LEGACY[0],
            capabilities: Object::default(),
        }
    }
}

impl Identity {
    /// A revision that the router does not know gets the newest with a handshake.
    pub fn from_initialize(params: &Object) -> Self {
        let wanted = params.text("protocolVersion").unwrap_or_default();
        Self {
            client: client_name(params.get("clientInfo")),
            revision: LEGACY
                .into_iter()
                .find(|revision| *revision == wanted)
                .unwrap_or(LEGACY[0]),
            capabilities: params.get("capabilities").unwrap_or_default(),
        }
    }

    /// Takes the keys that 2026-07-28 puts on every request out of `_meta`.
    pub fn take_from_meta(meta: &mut Object) -> Result<Self, RpcError> {
        let missing = |key| {
            RpcError::invalid_params(format!(
                "Send initialize first, or put {key} in the request's _meta"
            ))
        };
        let wanted = meta.text(VERSION_KEY).ok_or_else(|| missing(VERSION_KEY))?;
        if wanted != MODERN {
            let error = RpcError::new(
                ErrorCode::UNSUPPORTED_PROTOCOL_VERSION,
                "Unsupported protocol version",
            );
            return Err(error
                .with_data(&json!({ "supported": revision::supported(), "requested": wanted })));
        }
        let capabilities = meta
            .get(CAPABILITIES_KEY)
            .ok_or_else(|| missing(CAPABILITIES_KEY))?;
        let client = client_name(meta.get(CLIENT_INFO_KEY));
        for key in [VERSION_KEY, CAPABILITIES_KEY, CLIENT_INFO_KEY] {
            meta.take(key);
        }
        Ok(Self {
            client,
            revision: MODERN,
            capabilities,
        })
    }

    pub fn is_modern(&self) -> bool {
        self.revision == MODERN
    }

    /// Whether the host has declared what it takes to answer this request.
    pub fn can_answer(&self, method: &str, params: &Object) -> bool {
        let capability = |name| self.capabilities.get::<Object>(name);
        match method {
            "roots/list" => capability("roots").is_some(),
            "sampling/createMessage" => capability("sampling")
                .is_some_and(|sampling| !params.has("tools") || sampling.has("tools")),
            "elicitation/create" => capability("elicitation").is_some_and(|modes| {
                match params.text("mode").as_deref() {
                    Some("url") => modes.has("url"),
                    _ => modes.has("form") || !modes.has("url"),
                }
            }),
            // An extension's request, which only the older revisions can carry.
            _ => !self.is_modern(),
        }
    }
}

fn client_name(info: Option<Object>) -> Arc<str> {
    let name = info
        .and_then(|info| info.text("name"))
        .unwrap_or_else(|| "unknown".into());
    name.chars()
        .filter(|c| !c.is_control())
        .take(MAX_NAME_CHARS)
        .collect::<String>()
        .into()
}
