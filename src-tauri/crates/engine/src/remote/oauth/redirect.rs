//! The loopback page to which the browser returns with the authorization code.

use std::net::Ipv4Addr;
use std::time::Duration;

use axum::Router;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use serde::Deserialize;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::AbortOnDropHandle;

use crate::remote::RemoteError;

/// An application that was registered by hand has a fixed address. This one is Cursor's, so that
/// a registration made for Cursor works here too.
const REGISTERED_PORT: u16 = 8787;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
pub(super) struct Answer {
    state: Option<String>,
    pub(super) code: Option<String>,
    pub(super) iss: Option<String>,
    pub(super) error: Option<String>,
    pub(super) error_description: Option<String>,
}

/// An answer, and where to say whether the sign-in worked.
type Visit = (Answer, oneshot::Sender<bool>);

pub(super) struct Redirect {
    pub(super) uri: String,
    visits: mpsc::Receiver<Visit>,
    stop: DropGuard,
    server: AbortOnDropHandle<std::io::Result<()>>,
}

impl Redirect {
    pub(super) async fn listen(is_registered: bool) -> Result<Self, RemoteError> {
        let (host, port) = match is_registered {
            true => ("localhost", REGISTERED_PORT),
            false => ("127.0.0.1", 0),
        };
        let unusable = |error| {
            RemoteError::SignIn(format!(
                "cannot wait for the browser on {host}:{port}: {error}. Is another sign-in under way?"
            ))
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .await
            .map_err(unusable)?;
        let port = listener.local_addr().map_err(unusable)?.port();
        let (sender, visits) = mpsc::channel(1);
        let routes = Router::new()
            .route("/callback", get(visit))
            .with_state(sender);
        let stop = CancellationToken::new();
        let server =
            axum::serve(listener, routes).with_graceful_shutdown(stop.clone().cancelled_owned());
        Ok(Self {
            uri: format!("http://{host}:{port}/callback"),
            visits,
            stop: stop.drop_guard(),
            server: AbortOnDropHandle::new(tokio::spawn(server.into_future())),
        })
    }

    /// Any page may send a browser here, so a visit without the right `state` changes nothing.
    pub(super) async fn answer_to(&mut self, state: &str) -> Visit {
        while let Some(visit) = self.visits.recv().await {
            if visit.0.state.as_deref() == Some(state) {
                return visit;
            }
        }
        std::future::pending().await
    }

    /// Lets the last page reach the browser.
    pub(super) async fn close(self) {
        drop((self.visits, self.stop));
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, self.server).await;
    }
}

async fn visit(
    State(visits): State<mpsc::Sender<Visit>>,
    Query(answer): Query<Answer>,
) -> impl IntoResponse {
    let (report, reported) = oneshot::channel();
    let _ = visits.send((answer, report)).await;
    let (status, title, text) = match reported.await {
        Ok(true) => (StatusCode::OK, "Signed in", "You can close this tab."),
        Ok(false) => (
            StatusCode::BAD_REQUEST,
            "Not signed in",
            "MCP Router shows the reason where you started.",
        ),
        Err(_) => (
            StatusCode::BAD_REQUEST,
            "Not signed in",
            "This link is out of date. Start again from MCP Router.",
        ),
    };
    let page = format!(
        "<!doctype html><meta name=color-scheme content='light dark'><title>{title} · MCP Router</title>\
         <body style='font:16px system-ui;text-align:center;margin-top:20vh'><h1>{title}</h1><p>{text}"
    );
    (status, Html(page))
}
