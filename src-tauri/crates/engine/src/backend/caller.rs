//! Whom a backend works for: the caller of one request, and the hosts that are attached.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use mcp_router_config::Entry;
use mcp_router_otlp::TraceParent;

use crate::wire::identity::{Identity, LogLevel};
use crate::wire::{Object, Outbox, Outcome, RpcError};
use crate::workspace::Viewer;

/// Whoever makes a request: a host, or the user through the window or the command line.
#[async_trait]
pub(crate) trait Caller: Send + Sync {
    /// Who it is, and where it works now.
    fn viewer(&self) -> Viewer;

    fn envelope(&self) -> &Envelope;

    /// Puts a request to it.
    async fn ask(&self, method: &str, params: Object) -> Outcome;

    /// Takes the request's progress, logs and other notifications. It never waits.
    fn notify(&self, method: &str, params: Object);
}

/// What came with a request besides its params.
#[derive(Default)]
pub(crate) struct Envelope {
    pub identity: Arc<Identity>,
    /// `None` for the user.
    pub connection: Option<u64>,
    /// Where its answer will wait for the host to read it.
    pub outbox: Option<Arc<Outbox>>,
    /// The request's `_meta`, without the keys that belong to this hop.
    pub meta: Object,
    /// The span of the host's request, while spans are exported.
    pub trace: Option<TraceParent>,
    pub wants_progress: bool,
    /// The least severe log message that it asked for.
    pub log_level: Option<LogLevel>,
    pub cancel_reason: Arc<OnceLock<String>>,
}

/// The window, the command line or an embedding program, which a backend can ask nothing.
#[derive(Default)]
pub(crate) struct User(Envelope);

#[async_trait]
impl Caller for User {
    fn viewer(&self) -> Viewer {
        Viewer::default()
    }

    fn envelope(&self) -> &Envelope {
        &self.0
    }

    async fn ask(&self, method: &str, _: Object) -> Outcome {
        Err(RpcError::method_not_found(method))
    }

    fn notify(&self, _: &str, _: Object) {}
}

/// A host, apart from any request of its own.
pub(crate) trait AttachedHost: Send + Sync {
    fn id(&self) -> u64;

    fn viewer(&self) -> Viewer;

    /// Every real folder that is its workspace, or may become it.
    fn folders(&self) -> Vec<PathBuf>;

    /// Its viewer, once it has said where it works, and only if it may use this backend.
    fn viewer_of(&self, entry: &Entry) -> Option<Viewer>;

    /// Takes a notification that belongs to no request. It never waits.
    fn notify(&self, method: &str, params: &Object);

    /// `None` if its revision lets it be asked only within a request.
    fn between_requests(self: Arc<Self>) -> Option<Arc<dyn Caller>>;
}
