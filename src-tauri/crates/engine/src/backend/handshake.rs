//! Finds out which revision a backend speaks, and what it offers.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::ErrorCode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Failure;
use super::session::Session;
use crate::BackendError;
use crate::wire::identity::Identity;
use crate::wire::revision::{self, LEGACY, MODERN, SERVER_INFO_KEY};
use crate::wire::{self, Json, Message, Object};

/// For requests that end with the session, or by a limit that their caller sets.
pub(super) const UNTIMED: Duration = Duration::from_secs(365 * 24 * 60 * 60);
const SECOND_GREETING_TIMEOUT: Duration = Duration::from_secs(30);

/// What a server says of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Greeting {
    pub title: String,
    pub instructions: String,
    pub capabilities: Value,
}

impl Greeting {
    fn read(result: &Value, info: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        Self {
            title: format!("{} {}", text(&info["name"]), text(&info["title"]))
                .trim()
                .to_owned(),
            instructions: text(&result["instructions"]),
            capabilities: result["capabilities"].clone(),
        }
    }

    pub fn offers(&self, capability: &str) -> bool {
        !self.capabilities[capability].is_null()
    }
}

/// A process gets `initialize` first: older ones exit or hang on any other opening, while a
/// 2026-07-28 server must answer it with an error. Over HTTP asking first does no harm.
pub(super) async fn greet(session: &Arc<Session>) -> Result<Greeting, BackendError> {
    let greeted = if session.is_remote {
        match discover(session).await {
            Ok(greeting) => Ok(greeting),
            Err(_) => initialize(session).await,
        }
    } else {
        match initialize(session).await {
            Err(refusal @ Failure::Answered(_)) => discover(session).await.map_err(|_| refusal),
            greeted => greeted,
        }
    };
    greeted.map_err(|failure| {
        BackendError::new(
            "handshake_failed",
            format!("it refused to start a session: {failure}"),
        )
    })
}

impl Session {
    /// Whether this host's requests go out as 2026-07-28. A hosted server of both eras may do more
    /// for an older host in a session, which that host would have had directly, so it gets one.
    pub(super) async fn is_modern_for(&self, host: &Identity) -> bool {
        if !self.is_modern() || host.is_modern() || !self.is_remote {
            return self.is_modern();
        }
        let greet = || async { shake_hands(self, SECOND_GREETING_TIMEOUT).await.ok() };
        Box::pin(self.second_greeting.get_or_init(greet))
            .await
            .is_none()
    }

    pub(super) fn has_shaken_hands(&self) -> bool {
        !self.is_modern() || matches!(self.second_greeting.get(), Some(Some(_)))
    }
}

async fn initialize(session: &Session) -> Result<Greeting, Failure> {
    session.set_modern(false);
    shake_hands(session, UNTIMED).await
}

async fn shake_hands(session: &Session, patience: Duration) -> Result<Greeting, Failure> {
    // A copy serves many hosts, so it is offered all that any of them might do.
    let capabilities = json!({
        "roots": { "listChanged": true },
        "sampling": { "tools": {} },
        "elicitation": { "form": {}, "url": {} },
        "extensions": apps_extension(),
    });
    let hello = Object::default()
        .with("protocolVersion", LEGACY[0])
        .with("capabilities", &capabilities)
        .with("clientInfo", &revision::implementation());
    let result = read(
        &session
            .exchange("initialize", |_| hello.to_json(), None, patience)
            .await?,
    );
    session.tell(Message::notification("notifications/initialized", None));
    Ok(Greeting::read(&result, &result["serverInfo"]))
}

async fn discover(session: &Arc<Session>) -> Result<Greeting, Failure> {
    session.set_modern(true);
    let ask = || session.request("server/discover", Object::default(), UNTIMED);
    let result = read(&match ask().await {
        // The protocol says to ask again in a version that the refusal lists.
        Err(Failure::Answered(refusal)) if names_modern(&refusal) => ask().await?,
        answer => answer?,
    });
    if !result["supportedVersions"]
        .as_array()
        .is_some_and(|versions| versions.contains(&MODERN.into()))
    {
        return Err(Failure::Answered(wire::RpcError::internal(format!(
            "it does not speak {MODERN}"
        ))));
    }
    let changes = json!({ "toolsListChanged": true, "promptsListChanged": true, "resourcesListChanged": true });
    tokio::spawn(session.clone().listen(changes));
    Ok(Greeting::read(&result, &result["_meta"][SERVER_INFO_KEY]))
}

/// Whether a refusal of the version lists that very version as supported.
fn names_modern(refusal: &wire::RpcError) -> bool {
    let supported = Object::of(refusal.data.as_deref()).get::<Vec<String>>("supported");
    refusal.is(ErrorCode::UNSUPPORTED_PROTOCOL_VERSION)
        && supported.is_some_and(|versions| versions.iter().any(|version| version == MODERN))
}

fn read(result: &Json) -> Value {
    serde_json::from_str(result.get()).unwrap_or_default()
}

/// Servers list their `ui://` resources only for a client that can show them.
pub(super) fn apps_extension() -> Value {
    json!({ "io.modelcontextprotocol/ui": { "mimeTypes": ["text/html;profile=mcp-app"] } })
}
