//! The local socket through which shims and commands reach a shared engine.
//!
//! It carries JSON-RPC lines. The first request is a [`Command`]; after [`Command::Attach`] the rest is MCP.

mod accept;
mod client;
mod lock;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
#[cfg_attr(unix, path = "unix/private.rs")]
#[cfg_attr(windows, path = "no_private.rs")]
mod private;
mod server;

use std::io;
use std::path::{Path, PathBuf};

pub use client::{ask, attach, attach_host, send};
pub use lock::EngineLock;
/// Another name for [`EngineLock`].
pub use lock::EngineLock as Seat;
pub use private::ask_private_engines;
pub(crate) use private::serve_logs;
pub use server::Listening;

use crate::config_path::{PARENT_VARIABLE, name_for};
pub use crate::control::command::Command;
pub use crate::control::request::{CallLog, LogTail, Request};

/// The method of the first request. A release that changes a command's meaning changes this number,
/// and an older shim that is refused runs a private engine.
const METHOD: &str = "mcp-router/1";
/// The same for attaching with a [`HostContext`](crate::HostContext). A release that adds a guard to
/// router.json raises this number, so that its shims never attach to an engine which would ignore that.
const ATTACH_METHOD: &str = "mcp-router/2";
/// The method of a [`Request`].
const REQUEST_METHOD: &str = "mcp-router/request";

#[derive(Debug, thiserror::Error)]
pub enum SocketError {
    #[error("another engine is already serving {}", .0.display())]
    Taken(PathBuf),
    #[error("no engine is serving this config file")]
    NoEngine,
    #[error(
        "the engine that is running refused the request, and may be of another version; restart it ({0})"
    )]
    Refused(String),
    #[error("the engine that is running does not answer")]
    Silent,
    #[error("cannot use the engine's socket: {0}")]
    Io(#[from] io::Error),
}

impl SocketError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Taken(_) => "engine_running",
            Self::NoEngine => "no_engine",
            Self::Refused(_) => "engine_refused",
            Self::Silent => "engine_silent",
            Self::Io(_) => "socket_failed",
        }
    }
}

/// Whether this process descends from a backend of this very file, as when a host's config is
/// pasted with its `router` entry. Serving then would start routers without end.
pub fn is_own_backend(config_file: &Path) -> bool {
    std::env::var(PARENT_VARIABLE).is_ok_and(|parent| parent == name_for(config_file))
}
