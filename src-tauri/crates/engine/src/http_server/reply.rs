//! The three kinds of HTTP response: a refusal, JSON, and a stream of events.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures::{Stream, StreamExt, stream};
use rmcp::model::ErrorCode;
use rmcp::transport::common::http_header::{EVENT_STREAM_MIME_TYPE, JSON_MIME_TYPE};
use serde::Serialize;

use crate::wire::{Id, Message, Object, RpcError};

/// Clients give up on a response that stays silent for minutes.
pub(super) const KEEP_ALIVE: Duration = Duration::from_secs(15);
pub(super) const COMMENT: Bytes = Bytes::from_static(b":\n\n");

/// An HTTP error whose body is a JSON-RPC error.
pub(super) struct Refusal {
    pub(super) status: StatusCode,
    pub(super) id: Option<Id>,
    pub(super) error: RpcError,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, reason: impl ToString) -> Self {
        Self {
            status,
            id: None,
            error: RpcError::new(ErrorCode::INVALID_REQUEST, reason),
        }
    }

    pub(super) fn bad_request(id: Option<Id>, error: RpcError) -> Self {
        Self {
            status: StatusCode::BAD_REQUEST,
            id,
            error,
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut body = Object::default().with("jsonrpc", "2.0");
        if let Some(id) = &self.id {
            body.set("id", id);
        }
        json(self.status, &body.with("error", &self.error))
    }
}

pub(super) fn json(status: StatusCode, body: &impl Serialize) -> Response {
    let body = String::from(Box::<str>::from(crate::wire::json(body)));
    (status, [(CONTENT_TYPE, JSON_MIME_TYPE)], body).into_response()
}

/// `fields` are whole lines. axum's own events cannot have the empty data that primes a stream.
pub(super) fn event(fields: String, message: Option<&Message>) -> Bytes {
    let mut event = fields.into_bytes();
    event.extend_from_slice(b"data: ");
    if let Some(message) = message {
        message.write_to(&mut event);
    }
    event.extend_from_slice(b"\n\n");
    event.into()
}

pub(super) fn events(events: impl Stream<Item = Bytes> + Send + 'static) -> Response {
    let kept_alive = stream::unfold(Box::pin(events), |mut events| async {
        let event = tokio::time::timeout(KEEP_ALIVE, events.next()).await;
        Some((Ok::<_, Infallible>(event.unwrap_or(Some(COMMENT))?), events))
    });
    let headers = [
        (CONTENT_TYPE, EVENT_STREAM_MIME_TYPE),
        (CACHE_CONTROL, "no-cache"),
    ];
    (
        headers,
        [("x-accel-buffering", "no")],
        Body::from_stream(kept_alive),
    )
        .into_response()
}
