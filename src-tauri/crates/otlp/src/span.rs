//! One request while it runs, and the record that it leaves.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::TraceContextExt;
use opentelemetry::{Context, SpanId, TraceId};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::{IdGenerator, RandomIdGenerator};

use crate::conventions::known_method;
use crate::queue::{Queue, Record};

/// For text that a host or a server chose.
const MAX_TEXT_BYTES: usize = 128;

/// The other end of a request or a session.
#[derive(Clone, Debug)]
pub struct Peer {
    pub(crate) is_host: bool,
    pub(crate) name: Arc<str>,
    pub(crate) over_http: bool,
}

impl Peer {
    /// One that sends requests to the router, by its client name.
    pub fn host(name: Arc<str>, over_http: bool) -> Self {
        Self {
            is_host: true,
            name,
            over_http,
        }
    }

    /// One that the router sends requests to, by its name in router.json.
    pub fn server(name: Arc<str>, over_http: bool) -> Self {
        Self {
            is_host: false,
            name,
            over_http,
        }
    }
}

/// A JSON-RPC id.
#[derive(Debug)]
#[non_exhaustive]
pub enum RequestId {
    /// The usual kind, which needs no allocation.
    Number(u64),
    /// Any other.
    Text(String),
}

/// All that is told of a request. It has no room for arguments or results.
#[derive(Debug)]
#[non_exhaustive]
pub struct Request {
    pub(crate) peer: Peer,
    pub(crate) method: &'static str,
    /// The tool or the prompt. It labels metrics, so it must be one that exists.
    pub name: Option<String>,
    /// Its id on this hop.
    pub id: Option<RequestId>,
    /// The protocol's version.
    pub revision: Option<&'static str>,
    /// The number of the host's connection.
    pub session: Option<u64>,
}

impl Request {
    /// A method that the protocol does not have is told as `_OTHER`.
    pub fn new(peer: Peer, method: &str) -> Self {
        Self {
            peer,
            method: known_method(method),
            name: None,
            id: None,
            revision: None,
            session: None,
        }
    }

    /// Whether its method has a [`name`](Self::name).
    pub fn is_by_name(&self) -> bool {
        matches!(self.method, "tools/call" | "prompts/get")
    }

    fn clip(&mut self) {
        let id = match &mut self.id {
            Some(RequestId::Text(id)) => Some(id),
            _ => None,
        };
        for text in id
            .into_iter()
            .chain(&mut self.name)
            .filter(|it| it.len() > MAX_TEXT_BYTES)
        {
            *text = text[..text.floor_char_boundary(MAX_TEXT_BYTES)].to_owned();
        }
    }
}

/// How a request ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// With a result.
    Ok,
    /// With a result that has `isError`.
    ToolError,
    /// With a JSON-RPC error of this code.
    Error(i64),
    /// The server did not answer in time.
    Timeout,
    /// The server went away, or was not reached.
    Unavailable,
    /// Nobody waits for the answer any more.
    Cancelled,
}

/// A W3C `traceparent`, which `Display` writes.
#[derive(Clone, Copy, Debug)]
pub struct TraceParent {
    pub(crate) trace: TraceId,
    pub(crate) span: SpanId,
    pub(crate) is_sampled: bool,
    pub(crate) is_remote: bool,
}

impl TraceParent {
    /// `None` if it is not valid.
    pub fn parse(text: String) -> Option<Self> {
        if text.len() > MAX_TEXT_BYTES {
            return None;
        }
        let carrier = HashMap::from([("traceparent".to_owned(), text)]);
        let context = TraceContextPropagator::new().extract_with_context(&Context::new(), &carrier);
        let span = context.span();
        let found = span.span_context();
        found.is_valid().then(|| Self {
            trace: found.trace_id(),
            span: found.span_id(),
            is_sampled: found.is_sampled(),
            is_remote: true,
        })
    }
}

impl fmt::Display for TraceParent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "00-{}-{}-0{}",
            self.trace,
            self.span,
            u8::from(self.is_sampled)
        )
    }
}

/// A request that has ended.
pub(crate) struct Operation {
    pub request: Request,
    pub context: TraceParent,
    pub parent: Option<TraceParent>,
    pub began_at: SystemTime,
    pub duration: Duration,
    pub ending: Ending,
}

/// A request that is running. Dropping it records it.
pub struct Span {
    /// Boxed, so that a task has no room set aside for it while nothing is exported.
    operation: Option<Box<Operation>>,
    began: Instant,
    queue: Arc<Queue>,
}

impl Span {
    pub(crate) fn begin(queue: Arc<Queue>, request: Request, parent: Option<TraceParent>) -> Self {
        let ids = RandomIdGenerator::default();
        let context = TraceParent {
            trace: parent.map_or_else(|| ids.new_trace_id(), |parent| parent.trace),
            span: ids.new_span_id(),
            is_sampled: parent.is_none_or(|parent| parent.is_sampled),
            is_remote: false,
        };
        let operation = Operation {
            request,
            context,
            parent,
            began_at: SystemTime::now(),
            duration: Duration::ZERO,
            ending: Ending::Cancelled,
        };
        Self {
            operation: Some(Box::new(operation)),
            began: Instant::now(),
            queue,
        }
    }

    fn operation(&mut self) -> &mut Operation {
        self.operation
            .as_mut()
            .expect("it is there until the span is dropped")
    }

    /// What its children are given.
    pub fn context(&mut self) -> TraceParent {
        self.operation().context
    }

    /// For what is learned only while it runs.
    pub fn request(&mut self) -> &mut Request {
        &mut self.operation().request
    }

    /// [`Ending::Cancelled`] until it is set.
    pub fn ending(&mut self) -> &mut Ending {
        &mut self.operation().ending
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        if let Some(mut operation) = self.operation.take() {
            operation.duration = self.began.elapsed();
            operation.request.clip();
            self.queue.push(Record::Operation(operation));
        }
    }
}
