//! Keeps a session with a server that has a handshake, and replaces it unnoticed when it is lost.

use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use mcp_router_config::RemoteKind;
use parking_lot::Mutex;
use tokio::sync::mpsc;

use super::RemoteError;
use super::backoff::Backoff;
use super::call::{Call, lists_may_have_changed};
use super::endpoint::Endpoint;
use super::session::Session;
use crate::wire::{Frame, Json, Message, Outcome};

pub(super) const INITIALIZED: &str = "notifications/initialized";
const RENEWAL_TIMEOUT: Duration = Duration::from_secs(60);

/// The log level and the subscriptions, which a new session must be told, by method and URI.
type Settings = IndexMap<(String, Option<String>), Option<Json>>;

pub(super) struct Legacy {
    endpoint: Arc<Endpoint>,
    deliver: mpsc::Sender<Frame>,
    greeting: Option<Json>,
    current: Mutex<Arc<Session>>,
    renewal: tokio::sync::Mutex<()>,
    settings: Mutex<Settings>,
}

impl Legacy {
    /// Gives the server's answer to `initialize` too.
    pub(super) async fn open(
        endpoint: Arc<Endpoint>,
        deliver: mpsc::Sender<Frame>,
        initialize: &Call,
    ) -> Result<(Self, Outcome), RemoteError> {
        let (session, outcome) = handshake(&endpoint, &deliver, initialize).await?;
        let legacy = Self {
            endpoint,
            deliver,
            greeting: initialize.params.clone(),
            current: Mutex::new(Arc::new(session)),
            renewal: tokio::sync::Mutex::default(),
            settings: Mutex::default(),
        };
        Ok((legacy, outcome))
    }

    pub(super) async fn request(&self, call: &Call) -> Result<Outcome, RemoteError> {
        let session = self.live_session().await?;
        let outcome = match session.request(call).await {
            // Turned away at the door, the request has not run.
            Err(refusal) if session.is_forgotten(&refusal).await => {
                session.end(refusal);
                self.live_session().await?.request(call).await?
            }
            answer => answer?,
        };
        if outcome.is_ok() {
            self.remember(call);
        }
        Ok(outcome)
    }

    /// A notification or an answer means nothing to a later session, so none is started for it.
    pub(super) async fn notify(&self, message: &Message) -> Result<(), RemoteError> {
        self.session().notify(message).await
    }

    /// Runs for as long as the link does, so that subscriptions outlive a server's restart.
    pub(super) async fn listen(&self) -> RemoteError {
        let mut backoff = Backoff::new();
        loop {
            match self.live_session().await {
                Ok(session) => session.listen().await,
                Err(error) if error.is_fatal() && !error.is_passing() => return error,
                Err(error) => tracing::debug!("no new session yet: {error}"),
            }
            backoff.wait(None).await;
        }
    }

    pub(super) async fn close(&self) {
        self.session().close().await;
    }

    fn session(&self) -> Arc<Session> {
        self.current.lock().clone()
    }

    async fn live_session(&self) -> Result<Arc<Session>, RemoteError> {
        let _one_at_a_time = self.renewal.lock().await;
        if self.session().has_ended() {
            let renewed = tokio::time::timeout(RENEWAL_TIMEOUT, self.renew()).await;
            renewed.map_err(|_| self.endpoint.unusable("a new session timed out"))??;
        }
        Ok(self.session())
    }

    async fn renew(&self) -> Result<(), RemoteError> {
        let initialize = Call::own("initialize", self.greeting.clone());
        let (session, outcome) = handshake(&self.endpoint, &self.deliver, &initialize).await?;
        outcome.map_err(|error| {
            self.endpoint
                .unusable(format!("it refused a new session: {error}"))
        })?;
        session
            .notify(&Message::notification(INITIALIZED, None))
            .await?;
        // From here on the server may send requests, whose answers must find this session.
        let session = Arc::new(session);
        *self.current.lock() = session.clone();
        let settings = self.settings.lock().clone();
        for ((method, _), params) in settings {
            let _ = session.request(&Call::own(&method, params)).await;
        }
        for notice in lists_may_have_changed() {
            let _ = self.deliver.send(notice).await;
        }
        Ok(())
    }

    fn remember(&self, call: &Call) {
        let key = |method: &str| (method.to_owned(), call.params().text("uri"));
        match call.method.as_str() {
            method @ ("logging/setLevel" | "resources/subscribe") => {
                self.settings
                    .lock()
                    .insert(key(method), call.params.clone());
            }
            "resources/unsubscribe" => {
                self.settings
                    .lock()
                    .shift_remove(&key("resources/subscribe"));
            }
            _ => {}
        }
    }
}

/// `type` says which transport is tried first. The other is tried too, as entries often name the wrong one.
async fn handshake(
    endpoint: &Arc<Endpoint>,
    deliver: &mpsc::Sender<Frame>,
    initialize: &Call,
) -> Result<(Session, Outcome), RemoteError> {
    let attempt = |sse: bool| async move {
        let session = match sse {
            true => Session::sse(endpoint.clone(), deliver.clone()).await?,
            false => Session::streamable(endpoint.clone(), deliver.clone()),
        };
        let outcome = session.initialize(initialize).await?;
        Ok((session, outcome))
    };
    let is_wrong_transport = |error: &RemoteError| {
        error.has_status(&[400, 404, 405]) || matches!(error, RemoteError::Unusable { .. })
    };
    let sse_first = endpoint.kind == RemoteKind::Sse;
    match attempt(sse_first).await {
        Err(first) if is_wrong_transport(&first) => match attempt(!sse_first).await {
            Err(second) if is_wrong_transport(&second) => Err(first),
            second => second,
        },
        first => first,
    }
}
