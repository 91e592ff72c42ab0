//! The endpoint's POST, GET and DELETE, and which era a request belongs to.

use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::State;
use axum::http::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use rmcp::transport::common::http_header::{EVENT_STREAM_MIME_TYPE, JSON_MIME_TYPE};

use super::reply::{self, Refusal};
use super::session::Session;
use super::{PATH, Served, access, stateless};
use crate::limits::MAX_MESSAGE_BYTES;
use crate::remote::mirrored::{LAST_EVENT, SESSION, VERSION};
use crate::wire::{Message, Object, Unreadable, revision};

/// Clients of earlier revisions fail on an event without data.
const FIRST_WITH_PRIMING: &str = "2025-11-25";

pub(super) fn router(served: Arc<Served>) -> Router {
    let elsewhere =
        || async { Refusal::new(StatusCode::NOT_FOUND, format!("MCP is served at {PATH}")) };
    Router::new()
        .route(PATH, post(receive).get(listen).delete(close))
        .fallback(elsewhere)
        .layer(axum::middleware::from_fn_with_state(
            served.clone(),
            access::check,
        ))
        .with_state(served)
}

async fn receive(
    State(served): State<Arc<Served>>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    let (messages, is_batch) = read(&headers, body).await?;
    if !headers.contains_key(SESSION) || text(&headers, VERSION) == Some(revision::MODERN) {
        return match <[Message; 1]>::try_from(messages) {
            Ok([message]) if is_stateless(&headers, &message) => {
                stateless::answer(served, &headers, message).await
            }
            Ok([message]) if matches!(&message, Message::Request { method, .. } if method == "initialize") => {
                initialize(&served, message).await
            }
            _ => Err(Refusal::new(
                StatusCode::BAD_REQUEST,
                "Mcp-Session-Id is missing: begin with initialize",
            )),
        };
    }
    let Some(answers) = session(&served, &headers)?.send(messages).await? else {
        return Ok(StatusCode::ACCEPTED.into_response());
    };
    if text(&headers, ACCEPT).is_some_and(|accepted| accepted.contains(EVENT_STREAM_MIME_TYPE)) {
        let is_primed =
            text(&headers, VERSION).is_some_and(|version| version >= FIRST_WITH_PRIMING);
        return Ok(reply::events(answers.into_events(is_primed)));
    }
    Ok(match answers.into_responses().await.as_slice() {
        [only] if !is_batch => reply::json(StatusCode::OK, only),
        all => reply::json(StatusCode::OK, &all),
    })
}

async fn initialize(served: &Served, message: Message) -> Result<Response, Refusal> {
    let (id, session) = served.sessions.open(|| served.attach(false))?;
    let mut answer = match session.send(vec![message]).await? {
        Some(answers) => answers.into_responses().await,
        None => Vec::new(),
    };
    let answer = answer
        .pop()
        .ok_or_else(|| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "The router is stopping"))?;
    let response = reply::json(StatusCode::OK, &answer);
    if matches!(
        answer,
        Message::Response {
            outcome: Err(_),
            ..
        }
    ) {
        session.close();
        return Ok(response);
    }
    Ok(([(SESSION, id)], response).into_response())
}

async fn listen(
    State(served): State<Arc<Served>>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    Ok(
        match session(&served, &headers)?.resume(text(&headers, LAST_EVENT)) {
            Some(stream) => reply::events(stream.into_events(false)),
            // Tells an event source that there is no more to come.
            None => StatusCode::NO_CONTENT.into_response(),
        },
    )
}

async fn close(
    State(served): State<Arc<Served>>,
    headers: HeaderMap,
) -> Result<StatusCode, Refusal> {
    session(&served, &headers)?.close();
    Ok(StatusCode::OK)
}

/// Also says whether the body is an array.
async fn read(headers: &HeaderMap, body: Body) -> Result<(Vec<Message>, bool), Refusal> {
    // A web page can post other types without asking first.
    if !text(headers, CONTENT_TYPE)
        .is_some_and(|kind| kind.to_lowercase().starts_with(JSON_MIME_TYPE))
    {
        let reason = format!("Content-Type must be {JSON_MIME_TYPE}");
        return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, reason));
    }
    let too_large = || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, Unreadable::TooLarge);
    let announced = text(headers, CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok());
    if announced.is_some_and(|length| length > MAX_MESSAGE_BYTES as u64) {
        return Err(too_large());
    }
    let body = to_bytes(body, MAX_MESSAGE_BYTES)
        .await
        .map_err(|_| too_large())?;
    let body = std::str::from_utf8(&body)
        .map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "The body is not UTF-8"))?;
    let messages =
        Message::parse(body).map_err(|cause| Refusal::bad_request(None, (&cause).into()))?;
    Ok((messages, body.trim_start().starts_with('[')))
}

fn is_stateless(headers: &HeaderMap, message: &Message) -> bool {
    let names_its_version = match message {
        Message::Request { params, .. } => {
            Object::of(Object::of(params.as_deref()).raw("_meta")).has(revision::VERSION_KEY)
        }
        _ => false,
    };
    names_its_version || text(headers, VERSION) == Some(revision::MODERN)
}

fn session(served: &Served, headers: &HeaderMap) -> Result<Arc<Session>, Refusal> {
    let Some(id) = text(headers, SESSION) else {
        let reason = "Without Mcp-Session-Id, only POST is served";
        return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, reason));
    };
    if let Some(version) =
        text(headers, VERSION).filter(|version| !revision::LEGACY.contains(version))
    {
        let reason = format!(
            "MCP-Protocol-Version {version} is not one of {}",
            revision::LEGACY.join(", ")
        );
        return Err(Refusal::new(StatusCode::BAD_REQUEST, reason));
    }
    served.sessions.find(id)
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}
