//! The local socket through which shims and commands reach a shared engine.
//!
//! It carries JSON-RPC lines. The first request is a [`Command`]; after [`Command::Attach`] the rest is MCP.

mod client;
mod command;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod server;

use std::io;
use std::path::{Path, PathBuf};

pub use client::{attach, send};
pub use command::Command;
pub use server::Seat;
use sha2::{Digest, Sha256};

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

/// Set for every backend, to the socket's name of the engine that started it.
pub(crate) const PARENT_VARIABLE: &str = "MCP_ROUTER_PARENT";

/// Whether this process descends from a backend of this very file, as when a host's config is
/// pasted with its `router` entry. Serving then would start routers without end.
pub fn is_own_backend(config_file: &Path) -> bool {
    std::env::var(PARENT_VARIABLE).is_ok_and(|parent| parent == name_for(config_file))
}

/// A path without links, as far as it exists.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    path.canonicalize()
        .unwrap_or_else(|_| match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => real_path(folder).join(name),
            _ => path.to_owned(),
        })
}

/// Hosts strip the environment, so the socket's name follows from the file alone.
pub(crate) fn name_for(config_file: &Path) -> String {
    hex::encode(&Sha256::digest(real_path(config_file).as_os_str().as_encoded_bytes())[..12])
}
