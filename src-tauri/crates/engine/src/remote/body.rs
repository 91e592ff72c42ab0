//! Reads the messages of a response, be it JSON or an event stream, within the size limit.

use std::collections::VecDeque;
use std::time::Duration;

use mcp_router_http::root_cause;
use reqwest::Response;
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use rmcp::transport::common::http_header::EVENT_STREAM_MIME_TYPE;

use super::RemoteError;
use super::endpoint::Endpoint;
use super::events::Events;
use crate::backoff::Backoff;
use crate::limits::MAX_MESSAGE_BYTES;
use crate::wire::salvage::{self, Owner};
use crate::wire::{LinkFailure, Message, Unreadable};

/// Room for the event's other fields, and for the rest of the last chunk.
pub(super) const MAX_EVENT_BYTES: usize = MAX_MESSAGE_BYTES + (1 << 20);
const DRAIN_TIMEOUT: Duration = Duration::from_secs(1);
const SHORTEST_RETRY: Duration = Duration::from_millis(250);

/// Where an event stream got to, for resuming it.
#[derive(Clone, Default)]
pub(super) struct Position {
    pub(super) last_event: Option<HeaderValue>,
    pub(super) retry: Option<Duration>,
}

impl Position {
    /// Waits before the stream is opened again: as long as the server asked, if it did.
    pub(super) async fn wait(&self, backoff: &mut Backoff) {
        match self.retry {
            Some(asked) => tokio::time::sleep(asked.max(SHORTEST_RETRY)).await,
            None => backoff.wait().await,
        }
    }
}

pub(super) enum Received {
    Message(Message),
    /// The error to send back for a request of the server's that cannot be read.
    Refusal(Message),
}

pub(super) struct Body {
    source: Source,
    ready: VecDeque<Received>,
    pub(super) position: Position,
}

enum Source {
    Events(Events),
    Json(Box<JsonText>),
}

pub(super) enum ReadError {
    Connection(String),
    Content(String),
}

impl From<Unreadable> for ReadError {
    fn from(cause: Unreadable) -> Self {
        Self::Content(cause.to_string())
    }
}

impl ReadError {
    fn at(self, endpoint: &Endpoint) -> RemoteError {
        match self {
            Self::Connection(cause) => endpoint.interrupted(cause),
            Self::Content(cause) => endpoint.unusable(cause),
        }
    }
}

impl Body {
    pub(super) fn new(response: Response) -> Self {
        let kind = response.headers().get(CONTENT_TYPE);
        let kind = kind.and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        let source = if kind.to_lowercase().starts_with(EVENT_STREAM_MIME_TYPE) {
            Source::Events(Events::new(response))
        } else {
            Source::Json(Box::new(JsonText {
                response,
                text: Vec::new(),
                searched: Some(0),
            }))
        };
        Self {
            source,
            ready: VecDeque::new(),
            position: Position::default(),
        }
    }

    pub(super) fn is_event_stream(&self) -> bool {
        matches!(self.source, Source::Events(_))
    }

    /// The event that opens an HTTP+SSE stream: the address to post to.
    pub(super) async fn post_address(&mut self) -> Option<String> {
        let Source::Events(events) = &mut self.source else {
            return None;
        };
        loop {
            let event = events.next().await.ok()??;
            if event.event.as_deref() == Some("endpoint") {
                return event.data;
            }
        }
    }

    pub(super) async fn next(
        &mut self,
        endpoint: &Endpoint,
    ) -> Result<Option<Received>, RemoteError> {
        while self.ready.is_empty() {
            match self.read().await.map_err(|error| error.at(endpoint))? {
                Some(messages) => self.ready = messages.into(),
                None => break,
            }
        }
        Ok(self.ready.pop_front())
    }

    async fn read(&mut self) -> Result<Option<Vec<Received>>, ReadError> {
        let event = match &mut self.source {
            Source::Json(json) => return json.next().await,
            Source::Events(events) => events.next().await?,
        };
        let Some(event) = event else { return Ok(None) };
        if let Some(id) = event.id {
            self.position.last_event = id.parse().ok().filter(|_| !id.is_empty());
        }
        self.position.retry = event
            .retry
            .map(Duration::from_millis)
            .or(self.position.retry);
        match (event.event.as_deref(), event.data) {
            (Some("endpoint"), _) => Err(ReadError::Content("it speaks HTTP+SSE".into())),
            (None | Some("" | "message"), Some(data)) => Ok(Some(parse_event(&data)?)),
            _ => Ok(Some(Vec::new())),
        }
    }

    /// Only a response that was read to its end leaves its connection for the next request.
    pub(super) fn drain(mut self) {
        tokio::spawn(tokio::time::timeout(DRAIN_TIMEOUT, async move {
            while let Ok(Some(_)) = self.read().await {}
        }));
    }
}

/// One JSON text, or from some servers a stream of them, one on each line.
struct JsonText {
    response: Response,
    text: Vec<u8>,
    /// How far the text has no line end; `None` once it is known to span lines.
    searched: Option<usize>,
}

impl JsonText {
    async fn next(&mut self) -> Result<Option<Vec<Received>>, ReadError> {
        loop {
            if let Some(messages) = self.first_line() {
                return Ok(Some(messages));
            }
            let chunk = self.response.chunk().await;
            match chunk.map_err(|error| ReadError::Connection(root_cause(&error.without_url())))? {
                Some(chunk) if self.text.len() + chunk.len() > MAX_EVENT_BYTES => {
                    return Err(Unreadable::TooLarge.into());
                }
                Some(chunk) => self.text.extend_from_slice(&chunk),
                None if self.text.trim_ascii().is_empty() => return Ok(None),
                None => {
                    self.searched = None;
                    return Ok(Some(parse(&std::mem::take(&mut self.text))?));
                }
            }
        }
    }

    fn first_line(&mut self) -> Option<Vec<Received>> {
        let from = self.searched?;
        let Some(found) = memchr::memchr(b'\n', &self.text[from..]) else {
            self.searched = Some(self.text.len());
            return None;
        };
        let messages = parse(&self.text[..from + found]).ok();
        self.searched = messages.as_ref().map(|_| 0);
        if messages.is_some() {
            self.text.drain(..=from + found);
        }
        messages
    }
}

fn parse(text: &[u8]) -> Result<Vec<Received>, Unreadable> {
    parse_text(String::from_utf8_lossy(text).trim_start_matches('\u{feff}'))
}

fn parse_text(text: &str) -> Result<Vec<Received>, Unreadable> {
    let messages = Message::parse(text)?.into_iter();
    Ok(messages.map(Received::Message).collect())
}

/// An event that cannot be read fails the request that it belongs to, and nothing else.
fn parse_event(data: &str) -> Result<Vec<Received>, Unreadable> {
    parse_text(data).or_else(|cause| match salvage::owner_of(data.as_bytes()) {
        Some(Owner::Response(id) | Owner::Empty(id)) => {
            let failure = Err(LinkFailure::unreadable_answer(&cause).into());
            Ok(vec![Received::Message(Message::response(id, failure))])
        }
        Some(Owner::Request(id)) => {
            let refusal = Message::response(id, Err((&cause).into()));
            Ok(vec![Received::Refusal(refusal)])
        }
        None if matches!(cause, Unreadable::NotJson(_) | Unreadable::NotJsonRpc) => Ok(Vec::new()),
        None => Err(cause),
    })
}
