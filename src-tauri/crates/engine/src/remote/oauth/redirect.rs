//! The loopback page to which the browser returns with the authorization code.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use axum::Router;
use axum::extract::{Query, State};
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use serde::Deserialize;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tokio_util::sync::{CancellationToken, DropGuard};
use url::{Host, Url};

use crate::remote::RemoteError;

/// An application that was registered by hand has a fixed address. Unless the entry names one, it
/// is Cursor's, so that a registration made for Cursor works here too.
pub(super) const REGISTERED_ADDRESS: &str = "http://localhost:8787/callback";
const ANY_PORT: &str = "http://127.0.0.1:0/callback";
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
    visitor: mpsc::Sender<Visit>,
    stop: DropGuard,
    servers: JoinSet<std::io::Result<()>>,
}

impl Redirect {
    /// Without a fixed address, any free port will do.
    pub(super) async fn listen(fixed: Option<&str>) -> Result<Self, RemoteError> {
        let mut url = Url::parse(fixed.unwrap_or(ANY_PORT)).map_err(|error| {
            RemoteError::SignIn(format!("\"redirectUri\" is not a URL: {error}"))
        })?;
        let listeners = bind(&url).await.map_err(|error| {
            let advice = match error.kind() {
                ErrorKind::AddrInUse => "the port is taken, by another sign-in or another program. End that, and try again".into(),
                _ => error.to_string(),
            };
            RemoteError::SignIn(format!("cannot wait for the browser at {url}: {advice}"))
        })?;
        let (sender, visits) = mpsc::channel(1);
        let visitor = sender.clone();
        // No route, whose syntax would give some characters of the path a meaning.
        let routes = Router::new().fallback(get(visit).with_state((url.path().to_owned(), sender)));
        let (stop, mut servers) = (CancellationToken::new(), JoinSet::new());
        for listener in listeners {
            let _ = url.set_port(listener.local_addr().ok().map(|address| address.port()));
            let server = axum::serve(listener, routes.clone());
            servers.spawn(
                server
                    .with_graceful_shutdown(stop.clone().cancelled_owned())
                    .into_future(),
            );
        }
        Ok(Self {
            // Providers compare it with the registered address letter by letter.
            uri: fixed.map_or(url.into(), str::to_owned),
            visits,
            visitor,
            stop: stop.drop_guard(),
            servers,
        })
    }

    /// Takes an address as if the browser had come with it.
    pub(super) fn by_address(&self, state: String) -> impl Fn(&str) -> bool + Send + use<> {
        let visitor = self.visitor.clone();
        move |address| {
            let uri = address.trim().parse::<Uri>().ok();
            let answer = uri.and_then(|uri| Query::<Answer>::try_from_uri(&uri).ok());
            let own = answer.filter(|answer| answer.state.as_ref() == Some(&state));
            own.is_some_and(|own| visitor.try_send((own.0, oneshot::channel().0)).is_ok())
        }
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
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, self.servers.join_all()).await;
    }
}

/// A browser may take `localhost` for either family. A program that held just one of the two would
/// get the code, so that is an error too. A family that the computer lacks is not.
async fn bind(url: &Url) -> std::io::Result<Vec<TcpListener>> {
    let addresses: Vec<IpAddr> = match url.host() {
        Some(Host::Ipv4(address)) => vec![address.into()],
        Some(Host::Ipv6(address)) => vec![address.into()],
        _ => vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
    };
    let port = url.port_or_known_default().unwrap_or_default();
    let mut listeners = Vec::new();
    for address in addresses {
        match TcpListener::bind((address, port)).await {
            Err(error) if !listeners.is_empty() && error.kind() != ErrorKind::AddrInUse => {}
            bound => listeners.push(bound?),
        }
    }
    Ok(listeners)
}

async fn visit(
    State((path, visits)): State<(String, mpsc::Sender<Visit>)>,
    uri: Uri,
    Query(answer): Query<Answer>,
) -> Response {
    if uri.path() != path {
        return StatusCode::NOT_FOUND.into_response();
    }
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
    (status, Html(page)).into_response()
}
