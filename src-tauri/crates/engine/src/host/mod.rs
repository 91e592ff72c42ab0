//! The MCP server that hosts talk to. It knows the protocol, and no rule.

mod announce;
mod caller;
mod connection;
mod context;
mod greeting;
mod prompts;
mod request_bytes;
mod requests;
mod resources;
mod results;
mod roots;
mod rounds;
mod serve;
mod span;
mod subscriptions;
mod variables;

use std::sync::Arc;

use parking_lot::Mutex;

pub(crate) use connection::Connection;
pub use context::{Attachment, HostContext};
pub(crate) use serve::attach;

use crate::backend::Backends;
use crate::services::Services;
use crate::tools::Dispatcher;
use rounds::Rounds;

/// The attached hosts, and what serves them.
pub(crate) struct Hosts {
    pub services: Arc<Services>,
    pub backends: Arc<Backends>,
    pub dispatcher: Dispatcher,
    connections: Mutex<Vec<Arc<Connection>>>,
    rounds: Rounds,
}

impl Hosts {
    pub fn new(dispatcher: Dispatcher) -> Self {
        Self {
            services: dispatcher.search.services.clone(),
            backends: dispatcher.search.catalogue.backends.clone(),
            dispatcher,
            connections: Mutex::default(),
            rounds: Rounds::default(),
        }
    }

    pub fn connections(&self) -> Vec<Arc<Connection>> {
        self.connections.lock().clone()
    }
}
