//! A request of 2026-07-28: it is a host connection of its own, and hanging up cancels it.

use std::sync::Arc;

use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};
use rmcp::model::ErrorCode;
use serde_json::json;
use tokio::sync::OwnedSemaphorePermit;

use super::Served;
use super::reply::{self, KEEP_ALIVE, Refusal};
use crate::remote::mirrored::{self, VERSION};
use crate::wire::{Link, Message, Object, RpcError, revision};

struct Exchange {
    served: Arc<Served>,
    link: Link,
    lists_tools: bool,
    _place: OwnedSemaphorePermit,
}

impl Exchange {
    async fn next(&mut self) -> Option<Message> {
        let message = self.link.incoming.recv().await?.message;
        if self.lists_tools
            && let Message::Response {
                outcome: Ok(list), ..
            } = &message
        {
            self.served.mirror.learn(list.clone());
        }
        Some(message)
    }
}

pub(super) async fn answer(
    served: Arc<Served>,
    headers: &HeaderMap,
    message: Message,
) -> Result<Response, Refusal> {
    let Message::Request { id, method, params } = &message else {
        return Ok(StatusCode::ACCEPTED.into_response());
    };
    check(&served, headers, method, &Object::of(params.as_deref()))
        .map_err(|error| Refusal::bad_request(Some(id.clone()), error))?;
    if method == "initialize" {
        let removed = Message::response(id.clone(), Err(RpcError::method_not_found(method)));
        return Ok(reply::json(status_of(&removed), &removed));
    }
    let place = served.stateless_requests.clone().try_acquire_owned();
    let mut exchange = Exchange {
        _place: place.map_err(|_| {
            Refusal::new(
                StatusCode::TOO_MANY_REQUESTS,
                "Too many requests are under way",
            )
        })?,
        link: served.attach(true),
        lists_tools: method == "tools/list",
        served,
    };
    let _ = exchange.link.outgoing.send(message.into()).await;

    // The status depends on the answer, so it is held back for as long as a client would wait.
    let first = match tokio::time::timeout(KEEP_ALIVE, exchange.next()).await {
        Ok(Some(answer @ Message::Response { .. })) => {
            return Ok(reply::json(status_of(&answer), &answer));
        }
        Ok(None) => {
            return Err(Refusal::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "The router is stopping",
            ));
        }
        Ok(notification) => notification,
        Err(_) => None,
    };
    let rest = stream::unfold(Some(exchange), |exchange| async {
        let mut exchange = exchange?;
        let message = exchange.next().await?;
        let is_last = matches!(message, Message::Response { .. });
        Some((message, (!is_last).then_some(exchange)))
    });
    let messages = stream::iter(first).chain(rest);
    Ok(reply::events(messages.map(|message| {
        reply::event(String::new(), Some(&message))
    })))
}

fn check(
    served: &Served,
    headers: &HeaderMap,
    method: &str,
    params: &Object,
) -> Result<(), RpcError> {
    let meta = Object::of(params.raw("_meta"));
    let lacks = |key: &str| RpcError::invalid_params(format!("_meta lacks {key}"));
    let version = meta
        .text(revision::VERSION_KEY)
        .ok_or_else(|| lacks(revision::VERSION_KEY))?;
    if !meta.has(revision::CAPABILITIES_KEY) {
        return Err(lacks(revision::CAPABILITIES_KEY));
    }
    compare(headers, &VERSION, Some(&version))?;
    if version != revision::MODERN {
        let error = RpcError::new(
            ErrorCode::UNSUPPORTED_PROTOCOL_VERSION,
            "Unsupported protocol version",
        );
        return Err(
            error.with_data(&json!({ "supported": revision::supported(), "requested": version }))
        );
    }
    let mirrored = served.mirror.headers(method, params);
    mirrored
        .iter()
        .try_for_each(|(name, text)| compare(headers, name, text.as_deref()))
}

fn compare(headers: &HeaderMap, name: &HeaderName, in_body: Option<&str>) -> Result<(), RpcError> {
    let mut values = headers.get_all(name).iter();
    let fault = match (values.next().map(mirrored::decode), in_body, values.next()) {
        (None, None, _) => return Ok(()),
        (Some(Some(sent)), Some(in_body), None) if sent == in_body => return Ok(()),
        (None, ..) => "is missing",
        _ => "does not match the body",
    };
    Err(RpcError::new(
        ErrorCode::HEADER_MISMATCH,
        format!("The header {name} {fault}"),
    ))
}

fn status_of(answer: &Message) -> StatusCode {
    match answer {
        Message::Response {
            outcome: Err(error),
            ..
        } if error.is(ErrorCode::METHOD_NOT_FOUND) => StatusCode::NOT_FOUND,
        Message::Response {
            outcome: Err(error),
            ..
        } if error.is(ErrorCode::MISSING_REQUIRED_CLIENT_CAPABILITY) => StatusCode::BAD_REQUEST,
        _ => StatusCode::OK,
    }
}
