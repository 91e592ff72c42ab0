//! Keeps a session with a server that has a handshake, and replaces it unnoticed when it is lost.
//!
//! Servers say "unknown session" in every way there is. So any failure puts the session in doubt,
//! and it is replaced if nothing else works in it either while a new one can be opened.

use std::sync::Arc;
use std::time::Duration;

use mcp_router_config::RemoteKind;
use rmcp::model::ErrorCode;
use tokio::sync::watch;
use tokio::time::timeout;

use super::RemoteError;
use super::call::{Call, lists_may_have_changed};
use super::endpoint::Endpoint;
use super::error::Failed;
use super::inbox::Queues;
use super::session::{Health, Session};
use super::session_settings::SessionSettings;
use crate::backoff::Backoff;
use crate::wire::{Json, Message, Outcome};

pub(super) const INITIALIZED: &str = "notifications/initialized";
const RENEWAL_TIMEOUT: Duration = Duration::from_secs(60);
/// How long calls wait for a new session's subscriptions. The rest are restored in the background.
const RESTORE_WAIT: Duration = Duration::from_secs(5);

pub(super) struct Legacy {
    endpoint: Arc<Endpoint>,
    queues: Queues,
    greeting: Option<Json>,
    current: watch::Sender<Arc<Session>>,
    renewal: tokio::sync::Mutex<()>,
    settings: SessionSettings,
}

impl Legacy {
    /// Gives the server's answer to `initialize` too.
    pub(super) async fn open(
        endpoint: Arc<Endpoint>,
        queues: Queues,
        initialize: &Call,
    ) -> Result<(Self, Outcome), RemoteError> {
        let (session, outcome) = handshake(&endpoint, &queues, initialize).await?;
        let legacy = Self {
            endpoint,
            queues,
            greeting: initialize.params.clone(),
            current: watch::Sender::new(Arc::new(session)),
            renewal: tokio::sync::Mutex::default(),
            settings: SessionSettings::default(),
        };
        Ok((legacy, outcome))
    }

    pub(super) async fn request(&self, call: &Call) -> Result<Outcome, Failed> {
        self.settings.forget(call);
        let session = self.live_session().await.map_err(Failed::before_sending)?;
        let answer = self.request_in(&session, call).await;
        let may_resend = match &answer {
            // These are what servers say of an unknown session before they look at the request.
            Err(error) if error.has_status(&[400, 404, 410]) => true,
            Err(error) if error.is_fatal() => false,
            answer => casts_doubt(answer) && call.is_repeatable(),
        };
        if may_resend {
            let next = self.live_session().await.map_err(Failed::before_sending)?;
            if !Arc::ptr_eq(&next, &session) {
                return Ok(self.request_in(&next, call).await?);
            }
        }
        Ok(answer?)
    }

    async fn request_in(
        &self,
        session: &Arc<Session>,
        call: &Call,
    ) -> Result<Outcome, RemoteError> {
        let answer = session.request(call).await;
        if casts_doubt(&answer) {
            session.doubt();
        } else if let Ok(Ok(_)) = answer {
            self.settings.remember(call, session);
        }
        answer
    }

    /// A notification or an answer means nothing to a later session, so none is started for it.
    pub(super) async fn notify(&self, message: &Message) -> Result<(), RemoteError> {
        self.session().notify(message).await
    }

    /// Runs for as long as the link does, so that subscriptions outlive a server's restart.
    pub(super) async fn listen(&self) -> RemoteError {
        let listen = async {
            let mut current = self.current.subscribe();
            loop {
                let session = current.borrow_and_update().clone();
                tokio::select! {
                    () = session.listen() => drop(current.changed().await),
                    _ = current.changed() => {}
                }
            }
        };
        tokio::select! {
            error = listen => error,
            error = self.mend_between_calls() => error,
        }
    }

    async fn mend_between_calls(&self) -> RemoteError {
        let (mut current, mut backoff) = (self.current.subscribe(), Backoff::for_reopening());
        loop {
            let session = current.borrow_and_update().clone();
            if self.settings.are_known_to(&session) {
                tokio::select! {
                    () = session.unhealthy() => {}
                    _ = current.changed() => continue,
                }
            }
            backoff.wait().await;
            match self.live_session().await {
                Ok(session) => self.settings.restore(&session).await,
                Err(error) if error.is_fatal() && !error.is_temporary() => return error,
                Err(error) => tracing::debug!("no new session yet: {error}"),
            }
        }
    }

    pub(super) async fn close(&self) {
        self.session().close().await;
    }

    fn session(&self) -> Arc<Session> {
        self.current.borrow().clone()
    }

    async fn live_session(&self) -> Result<Arc<Session>, RemoteError> {
        let _one_at_a_time = self.renewal.lock().await;
        let session = self.session();
        let is_usable = match session.health() {
            Health::Good => true,
            Health::InDoubt => session.still_works().await,
            Health::Ended(_) => false,
        };
        if !is_usable {
            let renewed = timeout(RENEWAL_TIMEOUT, self.renew()).await;
            renewed.map_err(|_| self.endpoint.unusable("a new session timed out"))??;
        }
        Ok(self.session())
    }

    /// If this fails, the old session stays: it may only have been out of reach.
    async fn renew(&self) -> Result<(), RemoteError> {
        let session = match self.new_session().await {
            // A cookie may tie the client to a machine that is gone.
            Err(error) if !error.is_fatal() && self.endpoint.has_cookies() => {
                let without_cookies = self.endpoint.without_cookies(self.new_session());
                without_cookies.await.map_err(|_| error)?
            }
            session => session?,
        };
        // From here on the server may send requests, whose answers must find this session.
        let session = Arc::new(session);
        let old = self.current.send_replace(session.clone());
        old.end(self.endpoint.interrupted("the session ended"));
        for notice in lists_may_have_changed() {
            let _ = self.queues.deliver.send(notice).await;
        }
        let _ = timeout(RESTORE_WAIT, self.settings.restore(&session)).await;
        Ok(())
    }

    async fn new_session(&self) -> Result<Session, RemoteError> {
        let initialize = Call::own("initialize", self.greeting.clone());
        let (session, outcome) = handshake(&self.endpoint, &self.queues, &initialize).await?;
        outcome.map_err(|error| {
            self.endpoint
                .unusable(format!("it refused a new session: {error}"))
        })?;
        session
            .notify(&Message::notification(INITIALIZED, None))
            .await?;
        Ok(session)
    }
}

/// Whether this could be a server's way to say that it has lost the session.
fn casts_doubt(answer: &Result<Outcome, RemoteError>) -> bool {
    let about_the_request = [
        ErrorCode::METHOD_NOT_FOUND,
        ErrorCode::INVALID_PARAMS,
        ErrorCode::RESOURCE_NOT_FOUND,
    ];
    match answer {
        Ok(Ok(_)) | Err(RemoteError::Busy { .. }) => false,
        Ok(Err(error)) => !about_the_request.into_iter().any(|code| error.is(code)),
        Err(_) => true,
    }
}

/// `type` says which transport is tried first. The other is tried too, as entries often name the wrong one.
async fn handshake(
    endpoint: &Arc<Endpoint>,
    queues: &Queues,
    initialize: &Call,
) -> Result<(Session, Outcome), RemoteError> {
    let attempt = |sse: bool| async move {
        let session = match sse {
            true => Session::sse(endpoint.clone(), queues.clone()).await?,
            false => Session::streamable(endpoint.clone(), queues.clone()),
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
