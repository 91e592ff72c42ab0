//! Turns an HTTP error response into an error that quotes the server's reason.

use std::time::Duration;

use reqwest::{Response, StatusCode};
use rmcp::model::ErrorCode;

use super::RemoteError;
use super::pause::retry_after;
use crate::wire::{Id, Message, RpcError};

const MAX_BODY_BYTES: usize = 1 << 20;
const BODY_TIMEOUT: Duration = Duration::from_secs(5);
const QUOTED_CHARS: usize = 300;

pub(super) async fn explain(
    origin: String,
    request: Option<&Id>,
    mut response: Response,
    mask: impl Fn(&str) -> String,
) -> RemoteError {
    let mut body = Vec::new();
    let read = async {
        while let Ok(Some(chunk)) = response.chunk().await
            && body.len() < MAX_BODY_BYTES
        {
            body.extend_from_slice(&chunk);
        }
    };
    let _ = tokio::time::timeout(BODY_TIMEOUT, read).await;
    let body = String::from_utf8_lossy(&body);
    let answer = rpc_error(&body).map(|(id, mut answer)| {
        answer.message = mask(&answer.message);
        (id, answer)
    });
    let reason = match &answer {
        Some((_, answer)) => answer.message.clone(),
        None if body.trim_start().starts_with('<') => String::new(),
        None => mask(&body),
    };
    let reason = reason.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut detail: String = reason.chars().take(QUOTED_CHARS).collect();
    if !detail.is_empty() {
        detail.insert_str(0, ": ");
    }
    if let Some(pause) = retry_after(response.headers()) {
        detail += &format!(". It asks to try again in {} s", pause.as_secs());
    }
    let is_own = |(id, error): &(Option<Id>, RpcError)| {
        let id = id.clone().map(|id| id.number().map_or(id, Id::from));
        is_the_servers_own(
            response.status(),
            id.is_some() && id.as_ref() == request,
            error,
        )
    };
    let answer = answer.filter(is_own).map(|(_, error)| Box::new(error));
    RemoteError::Status {
        origin,
        status: response.status(),
        detail,
        answer,
    }
}

/// Gateways and transports word their refusals as JSON-RPC errors too.
fn is_the_servers_own(status: StatusCode, has_the_requests_id: bool, error: &RpcError) -> bool {
    let of_the_protocol = [
        ErrorCode::HEADER_MISMATCH,
        ErrorCode::MISSING_REQUIRED_CLIENT_CAPABILITY,
        ErrorCode::UNSUPPORTED_PROTOCOL_VERSION,
    ];
    matches!(status.as_u16(), 400 | 404 | 422 | 500)
        && (has_the_requests_id || of_the_protocol.into_iter().any(|code| error.is(code)))
}

fn rpc_error(body: &str) -> Option<(Option<Id>, RpcError)> {
    match Message::parse(body).ok()?.pop()? {
        Message::Response { id, outcome } => Some((id, outcome.err()?)),
        _ => None,
    }
}
