//! Puts a request in the form of the backend's revision, whichever the host speaks.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use mcp_router_otlp::RequestId;
use serde::Deserialize;

use super::handshake::apps_extension;
use super::sandbox::hint;
use super::session::Session;
use super::{Backend, Caller, Failure, Lease, span};
use crate::limits::MAX_INPUT_ROUNDS;
use crate::wire::identity::LogLevel;
use crate::wire::revision::{
    self, CAPABILITIES_KEY, CLIENT_INFO_KEY, LOG_LEVEL_KEY, MODERN, VERSION_KEY,
};
use crate::wire::{Id, Json, Message, Object, Outcome, RpcError};
use crate::workspace::Viewer;

/// What a 2026-07-28 server returns in place of sending requests.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct InputRequired {
    result_type: String,
    #[serde(default)]
    input_requests: Object,
    request_state: Option<Json>,
}

impl Session {
    /// A request of the router's own.
    pub(super) async fn request(
        &self,
        method: &str,
        mut params: Object,
        patience: Duration,
    ) -> Result<Json, Failure> {
        if self.is_modern() {
            let capabilities = Object::default().with("extensions", &apps_extension());
            params.set("_meta", &with_modern_keys(Object::default(), &capabilities));
        }
        self.exchange(method, |_| params.to_json(), None, patience)
            .await
    }

    async fn relay(
        &self,
        backend: &Backend,
        method: &str,
        mut params: Object,
        caller: &Arc<dyn Caller>,
        patience: Duration,
    ) -> Result<Json, Failure> {
        let envelope = caller.envelope();
        let mut meta = envelope.meta.clone();
        let is_modern = self.is_modern_for(&envelope.identity).await;
        let mut span = backend.begin_span(self, method, &params, envelope);
        if is_modern {
            meta = with_modern_keys(meta, &envelope.identity.capabilities);
            // An older host gets every message until it chooses a level.
            let unchosen = envelope.connection.is_some() && !envelope.identity.is_modern();
            if let Some(level) = envelope.log_level.or(unchosen.then_some(LogLevel::Debug)) {
                meta.set(LOG_LEVEL_KEY, &level);
            }
        }
        let params = |id| {
            if let Some(span) = &mut span {
                span.request().id = Some(RequestId::Number(id));
                span.request().revision = is_modern.then_some(MODERN);
                meta.set("traceparent", &span.context().to_string());
            }
            if envelope.wants_progress {
                meta.set("progressToken", &id);
            }
            if !meta.is_empty() {
                params.set("_meta", &meta);
            }
            params.to_json()
        };
        let answer = self.exchange(method, params, Some(caller), patience).await;
        if let Some(span) = &mut span {
            *span.ending() = span::ending(method, &answer);
        }
        answer
    }
}

fn with_modern_keys(meta: Object, capabilities: &Object) -> Object {
    meta.with(VERSION_KEY, MODERN)
        .with(CLIENT_INFO_KEY, &revision::implementation())
        .with(CAPABILITIES_KEY, capabilities)
}

impl Backend {
    /// Starts the caller's copy if need be, and forwards to it.
    pub async fn serve(
        self: &Arc<Self>,
        method: &str,
        params: Object,
        caller: &Arc<dyn Caller>,
    ) -> Outcome {
        let served = async {
            self.forward(
                &self.acquire(&caller.viewer()).await?,
                method,
                params,
                caller,
            )
            .await
        };
        served.await.map_err(|failure| failure.into_rpc(&self.name))
    }

    /// Passes a host's request on, and returns the result as it is, but for a word on the sandbox in a failure.
    pub async fn forward(
        &self,
        lease: &Lease,
        method: &str,
        params: Object,
        caller: &Arc<dyn Caller>,
    ) -> Result<Json, Failure> {
        let mut answer = self.pass_on(lease, method, params, caller).await;
        if self.entry().sandbox().is_some() {
            hint::add_to_answer(&mut answer);
        }
        answer
    }

    async fn pass_on(
        &self,
        lease: &Lease,
        method: &str,
        mut params: Object,
        caller: &Arc<dyn Caller>,
    ) -> Result<Json, Failure> {
        let (session, patience) = (
            &lease.session,
            Duration::from_millis(self.entry().timeout_ms),
        );
        let envelope = caller.envelope();
        let is_modern = session.is_modern_for(&envelope.identity).await;
        if envelope.log_level.is_some() {
            self.ask_for_logs(lease, &caller.viewer());
        }
        if !is_modern || envelope.identity.is_modern() {
            return session.relay(self, method, params, caller, patience).await;
        }
        // An older host knows no `input_required`, so its part is played here with requests to it.
        for _ in 0..MAX_INPUT_ROUNDS {
            let result = session
                .relay(self, method, params.clone(), caller, patience)
                .await?;
            let wanted = serde_json::from_str::<InputRequired>(result.get()).ok();
            let Some(wanted) = wanted.filter(|wanted| wanted.result_type == "input_required")
            else {
                return Ok(result);
            };
            let mut responses = Object::default();
            for (key, request) in wanted.input_requests.iter() {
                let mut request = Object::of(Some(request));
                let method = request.text("method").unwrap_or_default();
                let response = caller.ask(&method, request.take_object("params")).await;
                responses.set_raw(key, response.map_err(Failure::Answered)?);
            }
            params.set("inputResponses", &responses);
            params.take("requestState");
            if let Some(state) = wanted.request_state {
                params.set_raw("requestState", state);
            }
        }
        Err(Failure::Answered(RpcError::internal(format!(
            "The server still asks for input after {MAX_INPUT_ROUNDS} rounds"
        ))))
    }

    /// A copy has one level for all hosts, so it is asked for everything and each host's level applies here.
    pub fn ask_for_logs(&self, lease: &Lease, viewer: &Viewer) {
        let session = &lease.session;
        let logs = || match session.second_greeting.get() {
            Some(Some(greeting)) => greeting.offers("logging"),
            _ => self
                .listing(viewer)
                .is_some_and(|listing| listing.greeting.offers("logging")),
        };
        if session.has_shaken_hands() && !session.wants_logs.swap(true, Ordering::Relaxed) && logs()
        {
            let level = Object::default().with("level", &LogLevel::Debug).to_json();
            session.tell(Message::request(
                Id::Text("log-level".into()),
                "logging/setLevel",
                level,
            ));
        }
    }
}
