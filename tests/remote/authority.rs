//! A scripted MCP server with its own authorization server, whose refresh tokens work only once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use mcp_router_testkit::{Value, json};
use reqwest::Url;

use crate::scripted::{Scripted, Seen, classic};

/// Every token begins with this.
pub const TOKEN_MARK: &str = "planted-3fa9d1";

#[derive(Default)]
pub struct State {
    issued: usize,
    granted: String,
    pub access_is_revoked: bool,
    pub refresh_is_revoked: bool,
    pub is_down: bool,
    pub denies: bool,
    pub refuses_probes: bool,
    /// Seconds; `None` is a token that never expires.
    pub lifetime: Option<u64>,
    pub calls_need: Option<&'static str>,
    /// Moves the authorization server to another issuer.
    pub tenant: &'static str,
    pub page: Option<&'static str>,
}

pub struct Authority {
    pub server: Scripted,
    state: Arc<Mutex<State>>,
}

impl Authority {
    pub fn start() -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        let server = Scripted::start(move |seen| shared.lock().unwrap().answer(seen));
        Self { server, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn requests_to(&self, path: &str) -> Vec<Seen> {
        let all = self.server.all().into_iter();
        all.filter(|seen| seen.uri.path() == path).collect()
    }

    pub fn refreshes(&self) -> usize {
        let forms = self
            .requests_to("/token")
            .into_iter()
            .map(|seen| fields(&seen.text));
        forms
            .filter(|form| form["grant_type"] == "refresh_token")
            .count()
    }
}

pub fn fields(form: &str) -> HashMap<String, String> {
    let url = Url::parse(&format!("form:?{form}")).unwrap();
    url.query_pairs().into_owned().collect()
}

impl State {
    /// Longer than one entry of the Windows keyring, as real tokens can be.
    fn token(&self, kind: &str) -> String {
        format!("{TOKEN_MARK}-{kind}-{}-{}", self.issued, "x".repeat(3000))
    }

    fn answer(&mut self, seen: &Seen) -> Response {
        let origin = seen.origin();
        let issuer = format!("{origin}{}", self.tenant);
        let document = |value: Value| Json(value).into_response();
        match seen.uri.path() {
            "/mcp" => self.guard(seen),
            _ if self.is_down => StatusCode::BAD_GATEWAY.into_response(),
            "/about" => document(
                json!({"resource": format!("{origin}/mcp"), "authorization_servers": [issuer]}),
            ),
            path if path.starts_with("/.well-known/oauth-authorization-server") => {
                document(json!({
                    "issuer": issuer,
                    "authorization_endpoint": self.page.map_or(format!("{origin}/authorize"), str::to_owned),
                    "token_endpoint": format!("{origin}/token"),
                    "registration_endpoint": format!("{origin}/register"),
                    "code_challenge_methods_supported": ["S256"],
                }))
            }
            "/register" => document(
                json!({"client_id": "registered", "redirect_uris": seen.message["redirect_uris"]}),
            ),
            "/authorize" => {
                let asked = fields(seen.uri.query().unwrap());
                self.granted = asked["scope"].clone();
                let verdict = if self.denies {
                    ("error", "access_denied")
                } else {
                    ("code", TOKEN_MARK)
                };
                let back = Url::parse_with_params(
                    &asked["redirect_uri"],
                    [verdict, ("state", &asked["state"])],
                );
                Redirect::to(back.unwrap().as_str()).into_response()
            }
            "/token" => self.issue(&fields(&seen.text)),
            _ => StatusCode::NOT_FOUND.into_response(),
        }
    }

    fn issue(&mut self, form: &HashMap<String, String>) -> Response {
        if let Some(token) = form.get("refresh_token")
            && (self.refresh_is_revoked || *token != self.token("refresh"))
        {
            self.refresh_is_revoked = true;
            return (
                StatusCode::BAD_REQUEST,
                Json(json!({"error": "invalid_grant"})),
            )
                .into_response();
        }
        (self.access_is_revoked, self.refresh_is_revoked) = (false, false);
        self.issued += 1;
        let tokens = json!({"token_type": "Bearer", "access_token": self.token("access"),
            "refresh_token": self.token("refresh"), "expires_in": self.lifetime.take()});
        Json(tokens).into_response()
    }

    fn guard(&self, seen: &Seen) -> Response {
        let challenge = |status, rest: &str| {
            let header = format!(
                "Bearer resource_metadata=\"{}/about\", {rest}",
                seen.origin()
            );
            (status, [("www-authenticate", header)]).into_response()
        };
        if self.access_is_revoked
            || self.refuses_probes && seen.method() == "server/discover"
            || seen.header("authorization") != Some(&format!("Bearer {}", self.token("access")))
        {
            return challenge(StatusCode::UNAUTHORIZED, "scope=\"read\"");
        }
        match self.calls_need {
            Some(scope) if seen.method() == "tools/call" && !self.granted.contains(scope) => {
                challenge(
                    StatusCode::FORBIDDEN,
                    &format!("error=\"insufficient_scope\", scope=\"{scope}\""),
                )
            }
            _ => classic(seen),
        }
    }
}
