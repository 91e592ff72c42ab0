//! Who may use the HTTP server: programs on this computer that have the token, and no web site.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use secrecy::{ExposeSecret, SecretString};
use subtle::ConstantTimeEq;
use url::{Host, Url};

use super::Served;
use super::reply::Refusal;

pub(super) async fn check(
    State(served): State<Arc<Served>>,
    request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    if !is_from_this_computer(headers) {
        let reason = "Host and Origin must be localhost or 127.0.0.1";
        return Refusal::new(StatusCode::FORBIDDEN, reason).into_response();
    }
    if served
        .token
        .as_ref()
        .is_some_and(|token| !presents(headers, token))
    {
        let reason = "Send the header \"Authorization: Bearer TOKEN\". `mcp-router serve` names the token's file when it starts";
        let refusal = Refusal::new(StatusCode::UNAUTHORIZED, reason);
        return ([(WWW_AUTHENTICATE, "Bearer realm=\"mcp-router\"")], refusal).into_response();
    }
    next.run(request).await
}

/// A site can point its own name at 127.0.0.1, but a browser then sends that name in both headers.
fn is_from_this_computer(headers: &HeaderMap) -> bool {
    let is_local = |scheme: &str, value: &HeaderValue| {
        let url = value
            .to_str()
            .ok()
            .and_then(|text| Url::parse(&format!("{scheme}{text}")).ok());
        url.is_some_and(|url| match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        })
    };
    headers
        .get(HOST)
        .is_some_and(|host| is_local("http://", host))
        && headers
            .get_all(ORIGIN)
            .iter()
            .all(|origin| is_local("", origin))
}

fn presents(headers: &HeaderMap, token: &SecretString) -> bool {
    let header = headers
        .get(AUTHORIZATION)
        .and_then(|value| value.to_str().ok());
    header
        .and_then(|header| header.split_once(' '))
        .is_some_and(|(scheme, given)| {
            let is_equal = given
                .trim()
                .as_bytes()
                .ct_eq(token.expose_secret().as_bytes());
            scheme.eq_ignore_ascii_case("bearer") && is_equal.into()
        })
}
