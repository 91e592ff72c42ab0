//! Turns an HTTP error response into an error that quotes the server's reason.

use std::time::Duration;

use reqwest::Response;

use super::RemoteError;
use super::pause::retry_after;
use crate::wire::{Message, RpcError};

const MAX_BODY_BYTES: usize = 1 << 20;
const BODY_TIMEOUT: Duration = Duration::from_secs(5);
const QUOTED_CHARS: usize = 300;

pub(super) async fn explain(
    origin: String,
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
    let answer = rpc_error(&body).map(|mut answer| {
        answer.message = mask(&answer.message);
        Box::new(answer)
    });
    let reason = match &answer {
        Some(answer) => answer.message.clone(),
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
    RemoteError::Status {
        origin,
        status: response.status(),
        detail,
        answer,
    }
}

fn rpc_error(body: &str) -> Option<RpcError> {
    match Message::parse(body).ok()?.pop()? {
        Message::Response { outcome, .. } => outcome.err(),
        _ => None,
    }
}
