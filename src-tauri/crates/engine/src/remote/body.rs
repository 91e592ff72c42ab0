//! Reads the messages of a response, be it JSON or an event stream, within the size limit.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::StreamExt;
use futures::stream::BoxStream;
use reqwest::Response;
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use rmcp::transport::common::http_header::EVENT_STREAM_MIME_TYPE;
use sse_stream::{Sse, SseByteStream};

use super::RemoteError;
use super::endpoint::Endpoint;
use super::error::root_cause;
use crate::limits::MAX_MESSAGE_BYTES;
use crate::wire::{Message, Unreadable};

/// Room for the event's other fields, and for the rest of the last chunk.
const MAX_EVENT_BYTES: usize = MAX_MESSAGE_BYTES + (1 << 20);
const DRAIN_TIMEOUT: Duration = Duration::from_secs(1);

/// Where an event stream got to, for resuming it.
#[derive(Clone, Default)]
pub(super) struct Cursor {
    pub(super) last_event: Option<HeaderValue>,
    pub(super) retry: Option<Duration>,
}

pub(super) struct Body {
    source: Source,
    ready: VecDeque<Message>,
    pub(super) cursor: Cursor,
}

enum Source {
    Events(Events),
    Json(Box<JsonText>),
}

enum Broken {
    Connection(String),
    Content(String),
}

impl From<Unreadable> for Broken {
    fn from(cause: Unreadable) -> Self {
        Self::Content(cause.to_string())
    }
}

impl Broken {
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
            cursor: Cursor::default(),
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
    ) -> Result<Option<Message>, RemoteError> {
        while self.ready.is_empty() {
            match self.read().await.map_err(|broken| broken.at(endpoint))? {
                Some(messages) => self.ready = messages.into(),
                None => break,
            }
        }
        Ok(self.ready.pop_front())
    }

    async fn read(&mut self) -> Result<Option<Vec<Message>>, Broken> {
        let event = match &mut self.source {
            Source::Json(json) => return json.next().await,
            Source::Events(events) => events.next().await?,
        };
        let Some(event) = event else { return Ok(None) };
        if let Some(id) = event.id {
            self.cursor.last_event = id.parse().ok().filter(|_| !id.is_empty());
        }
        self.cursor.retry = event.retry.map(Duration::from_millis).or(self.cursor.retry);
        match (event.event.as_deref(), event.data) {
            (Some("endpoint"), _) => Err(Broken::Content("it speaks HTTP+SSE".into())),
            (None | Some("" | "message"), Some(data)) => match Message::parse(&data) {
                Err(Unreadable::NotJson(_) | Unreadable::NotJsonRpc) => Ok(Some(Vec::new())),
                parsed => Ok(Some(parsed?)),
            },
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

struct Events {
    stream: BoxStream<'static, Result<Sse, sse_stream::Error>>,
    /// The parser buffers an event however long it is.
    unparsed: Arc<AtomicUsize>,
}

impl Events {
    fn new(response: Response) -> Self {
        let unparsed = Arc::new(AtomicUsize::new(0));
        let count = unparsed.clone();
        let chunks = response.bytes_stream().take_while(move |chunk| {
            let length = chunk.as_ref().map_or(0, |chunk| chunk.len());
            std::future::ready(
                count.fetch_add(length, Ordering::Relaxed) + length <= MAX_EVENT_BYTES,
            )
        });
        let chunks = chunks.map(|chunk| chunk.map_err(reqwest::Error::without_url));
        Self {
            stream: SseByteStream::new(chunks).boxed(),
            unparsed,
        }
    }

    async fn next(&mut self) -> Result<Option<Sse>, Broken> {
        let event = self.stream.next().await.transpose();
        if self.unparsed.swap(0, Ordering::Relaxed) > MAX_EVENT_BYTES {
            return Err(Unreadable::TooLarge.into());
        }
        event.map_err(|error| Broken::Connection(root_cause(&error)))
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
    async fn next(&mut self) -> Result<Option<Vec<Message>>, Broken> {
        loop {
            if let Some(messages) = self.first_line() {
                return Ok(Some(messages));
            }
            let chunk = self.response.chunk().await;
            match chunk.map_err(|error| Broken::Connection(root_cause(&error.without_url())))? {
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

    fn first_line(&mut self) -> Option<Vec<Message>> {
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

fn parse(text: &[u8]) -> Result<Vec<Message>, Unreadable> {
    Message::parse(&String::from_utf8_lossy(text))
}
