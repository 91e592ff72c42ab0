//! One session with a server of 2025-11-25 or earlier, over Streamable HTTP or HTTP+SSE.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, HeaderValue};
use rmcp::model::ErrorCode;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::RemoteError;
use super::body::{Body, Position};
use super::call::{Call, encode};
use super::endpoint::Endpoint;
use super::inbox::{Inbox, Queues};
use super::mirrored::{LAST_EVENT, SESSION, VERSION};
use super::outgoing::Outgoing;
use crate::backoff::Backoff;
use crate::wire::{Message, Object, Outcome};

/// Attempts in a row to resume a request's stream that bring nothing new.
const MAX_FRUITLESS_RESUMES: usize = 5;
const CHECK_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(super) enum Health {
    Good,
    /// Something has failed, and nothing has been checked since.
    InDoubt,
    Ended(RemoteError),
}

pub(super) struct Session {
    endpoint: Arc<Endpoint>,
    inbox: Arc<Inbox>,
    post_url: Url,
    id: OnceLock<HeaderValue>,
    version: OnceLock<HeaderValue>,
    health: watch::Sender<Health>,
    /// Reads the one stream of HTTP+SSE, with which such a session lives and dies.
    sse_reader: Option<AbortOnDropHandle<()>>,
}

impl Session {
    pub(super) fn streamable(endpoint: Arc<Endpoint>, queues: Queues) -> Self {
        Self {
            post_url: endpoint.url.clone(),
            endpoint,
            inbox: Arc::new(Inbox::new(queues)),
            id: OnceLock::new(),
            version: OnceLock::new(),
            health: watch::Sender::new(Health::Good),
            sse_reader: None,
        }
    }

    pub(super) async fn sse(endpoint: Arc<Endpoint>, queues: Queues) -> Result<Self, RemoteError> {
        let open = Outgoing::get(&endpoint.url, HeaderMap::new());
        let response = endpoint.send(&open).await?;
        let base = response.url().clone();
        let mut body = Body::new(response);
        let address = body.post_address().await;
        let post_url = address.and_then(|address| base.join(address.trim()).ok());
        let post_url = post_url.ok_or_else(|| endpoint.unusable("it opened no event stream"))?;
        if post_url.origin() != base.origin() {
            return Err(RemoteError::Redirected {
                origin: endpoint.origin(),
                target: post_url.origin().ascii_serialization(),
            });
        }
        let mut session = Self::streamable(endpoint.clone(), queues);
        let (inbox, health) = (session.inbox.clone(), session.health.clone());
        session.post_url = post_url;
        session.sse_reader = Some(AbortOnDropHandle::new(tokio::spawn(async move {
            let broken = inbox.read(&endpoint, &mut body, None).await.err();
            let closed = || endpoint.interrupted("the server closed it");
            health.send_replace(Health::Ended(broken.unwrap_or_else(closed)));
        })));
        Ok(session)
    }

    pub(super) async fn initialize(&self, call: &Call) -> Result<Outcome, RemoteError> {
        let outcome = self.request(call).await?;
        let agreed = outcome.as_deref().ok().and_then(Object::parse);
        let version = agreed.and_then(|agreed| agreed.text("protocolVersion")?.parse().ok());
        if let Some(version) = version {
            let _ = self.version.set(version);
        }
        Ok(outcome)
    }

    pub(super) async fn request(&self, call: &Call) -> Result<Outcome, RemoteError> {
        let mut pending = self.inbox.expect(&call.id);
        let post = Outgoing::call(&self.post_url, self.headers(), call);
        let response = self.endpoint.send(&post).await?;
        if let Some(id) = response.headers().get(SESSION) {
            let _ = self.id.set(id.clone());
        }
        let on_own_stream = async {
            if self.sse_reader.is_some() || response.status() == StatusCode::ACCEPTED {
                return Err(self.ended().await);
            }
            self.follow(call, Body::new(response)).await
        };
        tokio::select! {
            biased;
            Ok(outcome) = &mut pending.answer => Ok(outcome),
            answer = on_own_stream => answer,
        }
    }

    /// Reads a request's stream up to its answer, resuming it where the server allows that.
    async fn follow(&self, call: &Call, mut body: Body) -> Result<Outcome, RemoteError> {
        let mut backoff = Backoff::for_reopening();
        let mut fruitless = 0;
        loop {
            let resumed_at = body.position.last_event.clone();
            let broken = match self
                .inbox
                .read(&self.endpoint, &mut body, Some(&call.id))
                .await
            {
                Ok(Some(outcome)) => {
                    body.drain();
                    return Ok(outcome);
                }
                Ok(None) => self.endpoint.interrupted("the server closed it"),
                Err(error) => error,
            };
            let position = body.position;
            if position.last_event.is_none() || !broken.is_temporary() {
                return Err(broken);
            }
            // A server that sets `retry` closes idle streams on purpose, for as long as the call runs.
            if position.last_event != resumed_at || position.retry.is_some() {
                fruitless = 0;
            }
            // Whatever goes wrong now, the request may have run: the first error stands.
            body = loop {
                fruitless += 1;
                position.wait(&mut backoff).await;
                match self.open_stream(&position).await {
                    _ if fruitless > MAX_FRUITLESS_RESUMES => return Err(broken),
                    Ok(body) => break body,
                    Err(error) if error.is_temporary() => {}
                    Err(_) => return Err(broken),
                }
            };
        }
    }

    /// Sends a notification or an answer.
    pub(super) async fn notify(&self, message: &Message) -> Result<(), RemoteError> {
        let post = Outgoing::post(&self.post_url, self.headers(), encode(message));
        self.endpoint.send(&post).await.map(drop)
    }

    /// Receives what the server says outside of any request. Returns if it has no stream for that.
    pub(super) async fn listen(&self) {
        if self.sse_reader.is_some() {
            return;
        }
        let (mut position, mut backoff) = (Position::default(), Backoff::for_reopening());
        let mut was_open = false;
        loop {
            match self.open_stream(&position).await {
                Ok(mut body) => {
                    was_open = true;
                    let read = self.inbox.read(&self.endpoint, &mut body, None).await;
                    let may_resume = read.err().is_none_or(|error| error.is_temporary());
                    position = if may_resume {
                        body.position
                    } else {
                        Position::default()
                    };
                }
                Err(error) if error.is_temporary() => {
                    position.retry = None;
                    if was_open {
                        self.doubt();
                    }
                }
                Err(error) if was_open && !error.has_status(&[405]) => {
                    position = Position::default();
                    self.doubt();
                }
                Err(_) => return,
            }
            position.wait(&mut backoff).await;
        }
    }

    async fn open_stream(&self, position: &Position) -> Result<Body, RemoteError> {
        let mut headers = self.headers();
        headers.extend(position.last_event.clone().map(|id| (LAST_EVENT, id)));
        let open = Outgoing::get(&self.post_url, headers);
        let mut body = Body::new(self.endpoint.send(&open).await?);
        if !body.is_event_stream() {
            return Err(self.endpoint.unusable("it opened no event stream"));
        }
        body.position = position.clone();
        Ok(body)
    }

    pub(super) fn health(&self) -> Health {
        self.health.borrow().clone()
    }

    pub(super) async fn unhealthy(&self) {
        let mut health = self.health.subscribe();
        let _ = health
            .wait_for(|health| !matches!(health, Health::Good))
            .await;
    }

    /// Has the session checked before its next request, unless the server keeps none.
    pub(super) fn doubt(&self) {
        if self.id.get().is_some() || self.sse_reader.is_some() {
            self.set_health_unless_ended(Health::InDoubt);
        }
    }

    /// Whether anything works in the session. Some servers fail every ping, so a list is tried too.
    pub(super) async fn still_works(&self) -> bool {
        for method in ["ping", "tools/list"] {
            let check = Call {
                is_probe: true,
                ..Call::own(method, None)
            };
            let works = match tokio::time::timeout(CHECK_TIMEOUT, self.request(&check)).await {
                // A server that is only busy keeps its session, and what it holds in it.
                Ok(Ok(Ok(_))) | Err(_) => true,
                Ok(Ok(Err(error))) => error.is(ErrorCode::METHOD_NOT_FOUND),
                Ok(Err(_)) => false,
            };
            if works {
                return self.set_health_unless_ended(Health::Good);
            }
        }
        false
    }

    pub(super) fn end(&self, cause: RemoteError) {
        self.set_health_unless_ended(Health::Ended(cause));
    }

    fn set_health_unless_ended(&self, new: Health) -> bool {
        self.health.send_if_modified(|health| {
            let is_open = !matches!(health, Health::Ended(_));
            if is_open {
                *health = new;
            }
            is_open
        })
    }

    /// What a request that was accepted, and is still unanswered, fails with.
    async fn ended(&self) -> RemoteError {
        let mut health = self.health.subscribe();
        loop {
            if let Health::Ended(cause) = self.health() {
                return cause;
            }
            let _ = health.changed().await;
        }
    }

    /// Lets the server free what it holds for the session.
    pub(super) async fn close(&self) {
        if self.id.get().is_some() && !matches!(self.health(), Health::Ended(_)) {
            let delete = Outgoing::delete(&self.post_url, self.headers());
            let _ = self.endpoint.send(&delete).await;
        }
    }

    fn headers(&self) -> HeaderMap {
        [(SESSION, &self.id), (VERSION, &self.version)]
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.get()?.clone())))
            .collect()
    }
}
