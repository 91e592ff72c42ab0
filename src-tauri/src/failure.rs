//! The one shape in which every error reaches a window.

use mcp_router_config::{ConfigError, EditError, EntryError, KeyringError, PasteError};
use mcp_router_engine::BackendError;
use mcp_router_engine::remote::RemoteError;
use mcp_router_engine::socket::SocketError;
use mcp_router_hosts::HostError;
use mcp_router_registry::RegistryError;
use mcp_router_telemetry::TelemetryError;
use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Serialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// Stable, so that the window never matches on a message.
    pub code: String,
    pub message: String,
}

impl Failure {
    pub fn new(code: &str, message: impl ToString) -> Self {
        Self {
            code: code.to_owned(),
            message: message.to_string(),
        }
    }
}

macro_rules! from_errors {
    ($($kind:ty),+ => |$error:ident| $code:expr) => {$(
        impl From<$kind> for Failure {
            fn from($error: $kind) -> Self {
                Self::new($code, &$error)
            }
        }
    )+};
}

from_errors!(ConfigError, EditError, EntryError, KeyringError, PasteError => |error| error.code());
from_errors!(HostError, RemoteError, SocketError, TelemetryError => |error| error.code());
from_errors!(RegistryError => |error| error.code());
from_errors!(BackendError => |error| &error.code);
from_errors!(std::io::Error, tauri::Error, auto_launch::Error => |error| "system");
