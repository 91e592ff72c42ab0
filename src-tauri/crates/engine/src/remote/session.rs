//! One session with a server of 2025-11-25 or earlier, over Streamable HTTP or HTTP+SSE.

use std::sync::{Arc, OnceLock};

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, HeaderValue};
use tokio::sync::{mpsc, watch};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::RemoteError;
use super::backoff::Backoff;
use super::body::{Body, Cursor};
use super::call::{Call, encode};
use super::endpoint::Endpoint;
use super::inbox::Inbox;
use super::mirrored::{LAST_EVENT, SESSION, VERSION};
use super::outgoing::Outgoing;
use crate::wire::{Frame, Message, Object, Outcome};

/// Attempts in a row to resume a request's stream that bring nothing new.
const MAX_FRUITLESS_RESUMES: usize = 5;

pub(super) struct Session {
    endpoint: Arc<Endpoint>,
    inbox: Arc<Inbox>,
    post_url: Url,
    id: OnceLock<HeaderValue>,
    version: OnceLock<HeaderValue>,
    /// Why the session is over, once it is.
    end: watch::Sender<Option<RemoteError>>,
    /// Reads the one stream of HTTP+SSE, with which such a session lives and dies.
    sse_reader: Option<AbortOnDropHandle<()>>,
}

impl Session {
    pub(super) fn streamable(endpoint: Arc<Endpoint>, deliver: mpsc::Sender<Frame>) -> Self {
        Self {
            post_url: endpoint.url.clone(),
            endpoint,
            inbox: Arc::new(Inbox::new(deliver)),
            id: OnceLock::new(),
            version: OnceLock::new(),
            end: watch::Sender::new(None),
            sse_reader: None,
        }
    }

    pub(super) async fn sse(
        endpoint: Arc<Endpoint>,
        deliver: mpsc::Sender<Frame>,
    ) -> Result<Self, RemoteError> {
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
        let mut session = Self::streamable(endpoint.clone(), deliver);
        let (inbox, end) = (session.inbox.clone(), session.end.clone());
        session.post_url = post_url;
        session.sse_reader = Some(AbortOnDropHandle::new(tokio::spawn(async move {
            let broken = inbox.read(&endpoint, &mut body, None).await.err();
            let closed = || endpoint.interrupted("the server closed it");
            end.send_replace(Some(broken.unwrap_or_else(closed)));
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
        let mut awaited = self.inbox.expect(&call.id);
        let url = &self.post_url;
        let post = Outgoing::post(url, self.headers(), call.body(), call.is_repeatable());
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
            Ok(outcome) = &mut awaited.answer => Ok(outcome),
            answer = on_own_stream => answer,
        }
    }

    /// Reads a request's stream up to its answer, resuming it where the server allows that.
    async fn follow(&self, call: &Call, mut body: Body) -> Result<Outcome, RemoteError> {
        let mut backoff = Backoff::new();
        let mut fruitless = 0;
        loop {
            let resumed_at = body.cursor.last_event.clone();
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
            let cursor = body.cursor;
            if cursor.last_event.is_none() || !broken.is_passing() {
                return Err(broken);
            }
            // A server that sets `retry` closes idle streams on purpose, for as long as the call runs.
            if cursor.last_event != resumed_at || cursor.retry.is_some() {
                fruitless = 0;
            }
            // Whatever goes wrong now, the request may have run: the first error stands.
            body = loop {
                fruitless += 1;
                backoff.wait(cursor.retry).await;
                match self.open_stream(&cursor).await {
                    _ if fruitless > MAX_FRUITLESS_RESUMES => return Err(broken),
                    Ok(body) => break body,
                    Err(error) if error.is_passing() => {}
                    Err(_) => return Err(broken),
                }
            };
        }
    }

    /// Sends a notification or an answer.
    pub(super) async fn notify(&self, message: &Message) -> Result<(), RemoteError> {
        let post = Outgoing::post(&self.post_url, self.headers(), encode(message), false);
        self.endpoint.send(&post).await.map(drop)
    }

    /// Receives what the server says outside of any request, until the session is over.
    pub(super) async fn listen(&self) {
        tokio::select! {
            _ = self.ended() => {}
            Some(cause) = self.keep_stream_open(), if self.sse_reader.is_none() => self.end(cause),
        }
    }

    /// `None` if the server offers no such stream; else the sign that it has dropped the session.
    async fn keep_stream_open(&self) -> Option<RemoteError> {
        let (mut cursor, mut backoff) = (Cursor::default(), Backoff::new());
        let mut was_open = false;
        loop {
            match self.open_stream(&cursor).await {
                Ok(mut body) => {
                    was_open = true;
                    let read = self.inbox.read(&self.endpoint, &mut body, None).await;
                    let may_resume = read.err().is_none_or(|error| error.is_passing());
                    cursor = if may_resume {
                        body.cursor
                    } else {
                        Cursor::default()
                    };
                }
                Err(error) if error.is_passing() => cursor.retry = None,
                Err(error) if was_open && self.is_forgotten(&error).await => return Some(error),
                Err(_) if cursor.last_event.is_some() => cursor = Cursor::default(),
                Err(_) => return None,
            }
            backoff.wait(cursor.retry).await;
        }
    }

    async fn open_stream(&self, cursor: &Cursor) -> Result<Body, RemoteError> {
        let mut headers = self.headers();
        headers.extend(cursor.last_event.clone().map(|id| (LAST_EVENT, id)));
        let open = Outgoing::get(&self.post_url, headers);
        let mut body = Body::new(self.endpoint.send(&open).await?);
        if !body.is_event_stream() {
            return Err(self.endpoint.unusable("it opened no event stream"));
        }
        body.cursor = cursor.clone();
        Ok(body)
    }

    /// Whether `refusal` means that the server no longer knows this session.
    ///
    /// The specification asks for 404, but many servers say 400, as they do for a bad request.
    /// A ping that is refused too tells the two apart.
    pub(super) async fn is_forgotten(&self, refusal: &RemoteError) -> bool {
        let has_state = self.id.get().is_some() || self.sse_reader.is_some();
        let is_refusal = |error: &RemoteError| error.has_status(&[400, 404, 410]);
        if !has_state || !is_refusal(refusal) {
            return false;
        }
        let ping = self.request(&Call::own("ping", None)).await;
        ping.is_err_and(|error| is_refusal(&error))
    }

    pub(super) fn end(&self, cause: RemoteError) {
        self.end.send_replace(Some(cause));
    }

    pub(super) fn has_ended(&self) -> bool {
        self.end.borrow().is_some()
    }

    /// What a request that was accepted, and is still unanswered, fails with.
    async fn ended(&self) -> RemoteError {
        let mut end = self.end.subscribe();
        let cause = end
            .wait_for(Option::is_some)
            .await
            .map(|cause| cause.clone());
        match cause {
            Ok(Some(cause @ (RemoteError::Interrupted { .. } | RemoteError::Unusable { .. }))) => {
                cause
            }
            _ => self.endpoint.interrupted("the session ended"),
        }
    }

    /// Lets the server free what it holds for the session.
    pub(super) async fn close(&self) {
        if self.id.get().is_some() && !self.has_ended() {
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
