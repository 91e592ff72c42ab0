//! The three HTTP requests of MCP, before credentials are added.

use axum::body::Bytes;
use reqwest::Method;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderValue};
use rmcp::transport::common::http_header::{EVENT_STREAM_MIME_TYPE, JSON_MIME_TYPE};
use url::Url;

use super::call::Call;
use crate::wire::Id;

pub(super) struct Outgoing {
    pub(super) method: Method,
    pub(super) url: Url,
    pub(super) headers: HeaderMap,
    pub(super) body: Option<Bytes>,
    /// Whether it may be sent again even though it may have run.
    pub(super) repeatable: bool,
    /// It is sent once, and a refusal starts no pause, no renewal of the token and no sign-in.
    pub(super) is_probe: bool,
    /// Of the JSON-RPC request in the body.
    pub(super) id: Option<Id>,
}

impl Outgoing {
    pub(super) fn call(url: &Url, headers: HeaderMap, call: &Call) -> Self {
        Self {
            repeatable: call.is_repeatable(),
            is_probe: call.is_probe,
            id: Some(call.id.clone()),
            ..Self::post(url, headers, call.body())
        }
    }

    pub(super) fn post(url: &Url, mut headers: HeaderMap, body: Bytes) -> Self {
        let either = HeaderValue::from_static("application/json, text/event-stream");
        headers.insert(ACCEPT, either);
        headers.insert(CONTENT_TYPE, HeaderValue::from_static(JSON_MIME_TYPE));
        Self {
            body: Some(body),
            repeatable: false,
            ..Self::without_body(Method::POST, url, headers)
        }
    }

    pub(super) fn get(url: &Url, mut headers: HeaderMap) -> Self {
        headers.insert(ACCEPT, HeaderValue::from_static(EVENT_STREAM_MIME_TYPE));
        Self::without_body(Method::GET, url, headers)
    }

    pub(super) fn delete(url: &Url, headers: HeaderMap) -> Self {
        Self::without_body(Method::DELETE, url, headers)
    }

    fn without_body(method: Method, url: &Url, headers: HeaderMap) -> Self {
        Self {
            method,
            url: url.clone(),
            headers,
            body: None,
            repeatable: true,
            is_probe: false,
            id: None,
        }
    }
}
