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
use crate::wire::{self, Message, Object};

/// For requests that end with the session, or by a limit that their caller sets.
pub(super) const UNTIMED: Duration = Duration::from_secs(365 * 24 * 60 * 60);
const SECOND_GREETING_TIMEOUT: Duration = Duration::from_secs(30);
/// For a server that has just refused `initialize`, and so is known to be up.
const DISCOVER_TIMEOUT: Duration = Duration::from_secs(10);

/// What a server says of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Greeting {
    pub title: String,
    pub instructions: String,
    pub capabilities: Value,
}

impl Greeting {
    /// Member by member, so that an odd one costs no other.
    fn read(result: &Object, info: Option<Object>) -> Self {
        let named = |key| {
            info.as_ref()
                .and_then(|info| info.text(key))
                .unwrap_or_default()
        };
        Self {
            title: format!("{} {}", named("name"), named("title"))
                .trim()
                .to_owned(),
            instructions: result.text("instructions").unwrap_or_default(),
            capabilities: result.get("capabilities").unwrap_or_default(),
        }
    }

    pub fn offers(&self, capability: &str) -> bool {
        !self.capabilities[capability].is_null()
    }
}

/// A process gets `initialize` first: older ones exit or hang on any other opening, while a
/// 2026-07-28 server must answer it with an error. Over HTTP, a quick probe comes first, whose
/// failure means nothing.
pub(super) async fn greet(session: &Arc<Session>) -> Result<Greeting, BackendError> {
    let mut is_known_to_be_older = false;
    if session.is_remote {
        match discover(session, UNTIMED).await {
            Ok(greeting) => return Ok(greeting),
            Err(failure) => is_known_to_be_older = matches!(failure, Failure::Answered(_)),
        }
    }
    let greeted = match initialize(session).await {
        // Over HTTP, a refusal may be a bare status.
        Err(refusal)
            if !is_known_to_be_older
                && (session.is_remote || matches!(refusal, Failure::Answered(_))) =>
        {
            discover(session, DISCOVER_TIMEOUT)
                .await
                .map_err(|_| refusal)
        }
        greeted => greeted,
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

async fn shake_hands(session: &Session, timeout: Duration) -> Result<Greeting, Failure> {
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
    let result = session
        .exchange("initialize", |_| hello.to_json(), None, timeout)
        .await?;
    let result = Object::of(Some(&result));
    session.tell(Message::notification("notifications/initialized", None));
    Ok(Greeting::read(&result, result.get("serverInfo")))
}

async fn discover(session: &Arc<Session>, timeout: Duration) -> Result<Greeting, Failure> {
    session.set_modern(true);
    let ask = || session.request("server/discover", Object::default(), timeout);
    let result = match ask().await {
        // The protocol says to ask again in a version that the refusal lists.
        Err(Failure::Answered(refusal)) if names_modern(&refusal) => ask().await?,
        answer => answer?,
    };
    let result = Object::of(Some(&result));
    let versions: Vec<Value> = result.get("supportedVersions").unwrap_or_default();
    if !versions.contains(&MODERN.into()) {
        return Err(Failure::Answered(wire::RpcError::internal(format!(
            "it does not speak {MODERN}"
        ))));
    }
    let changes = json!({ "toolsListChanged": true, "promptsListChanged": true, "resourcesListChanged": true });
    tokio::spawn(session.clone().listen(changes));
    Ok(Greeting::read(
        &result,
        Object::of(result.raw("_meta")).get(SERVER_INFO_KEY),
    ))
}

/// Whether a refusal of the version lists that very version as supported.
fn names_modern(refusal: &wire::RpcError) -> bool {
    let supported = Object::of(refusal.data.as_deref()).get::<Vec<String>>("supported");
    refusal.is(ErrorCode::UNSUPPORTED_PROTOCOL_VERSION)
        && supported.is_some_and(|versions| versions.iter().any(|version| version == MODERN))
}

/// Servers list their `ui://` resources only for a client that can show them.
pub(super) fn apps_extension() -> Value {
    json!({ "io.modelcontextprotocol/ui": { "mimeTypes": ["text/html;profile=mcp-app"] } })
}
