//! The engine as a Streamable HTTP server on loopback, for hosts that take only a URL.

mod access;
mod reply;
mod routes;
mod session;
mod sessions;
mod stateless;
mod stream;
mod token;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use axum::serve::ListenerExt;
use secrecy::SecretString;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

pub use token::Token;

use crate::host::{self, HostContext, Hosts};
use crate::limits::MAX_REQUESTS_IN_FLIGHT;
use crate::remote::mirrored::Mirror;
use crate::wire::Link;
use sessions::Sessions;

const PATH: &str = "/mcp";

#[derive(Debug, thiserror::Error)]
pub enum HttpError {
    #[error("cannot listen on 127.0.0.1:{port}: {source}. Choose another port")]
    Listen { port: u16, source: io::Error },
    #[error("cannot use the token in {}: {source}", .file.display())]
    Token { file: PathBuf, source: io::Error },
}

impl HttpError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Listen { .. } => "http_listen",
            Self::Token { .. } => "http_token",
        }
    }
}

pub struct HttpServer {
    listener: TcpListener,
    address: SocketAddr,
}

struct Served {
    hosts: Arc<Hosts>,
    token: Option<SecretString>,
    sessions: Sessions,
    stateless_requests: Arc<Semaphore>,
    mirror: Mirror,
}

impl HttpServer {
    /// Port 0 takes any free one.
    pub async fn bind(port: u16) -> Result<Self, HttpError> {
        let refused = |source| HttpError::Listen { port, source };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .await
            .map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;
        Ok(Self { listener, address })
    }

    pub fn url(&self) -> String {
        format!("http://{}{PATH}", self.address)
    }

    pub(crate) async fn serve_hosts(self, hosts: Arc<Hosts>, token: Option<Token>) {
        let served = Served {
            hosts,
            token: token.map(|token| token.secret),
            sessions: Sessions::default(),
            stateless_requests: Arc::new(Semaphore::new(MAX_REQUESTS_IN_FLIGHT)),
            mirror: Mirror::default(),
        };
        // An event is small, and must not wait for the acknowledgement of the one before.
        let listener = self
            .listener
            .tap_io(|socket| drop(socket.set_nodelay(true)));
        // axum retries failed accepts, so this has no error to give.
        let _ = axum::serve(listener, routes::router(Arc::new(served))).await;
    }
}

impl Served {
    /// A new host connection, which lasts until the link is dropped.
    fn attach(&self, is_one_request: bool) -> Link {
        let context = HostContext {
            is_one_request,
            over_http: true,
            ..HostContext::default()
        };
        let (near, far) = Link::pair();
        let hosts = self.hosts.clone();
        tokio::spawn(async move { host::attach(&hosts, far, context).await });
        near
    }
}
