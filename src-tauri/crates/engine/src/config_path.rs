//! The config file's real path, by which an engine is known to shims and to its own backends.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

/// Set for every backend, to the name of the engine that started it.
pub(crate) const PARENT_VARIABLE: &str = "MCP_ROUTER_PARENT";

/// A path without links, as far as it exists. It reads the disk.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => real_path(folder).join(name),
        _ => path.to_owned(),
    })
}

/// Holds the locks and sockets of this user's engines.
#[cfg(unix)]
pub(crate) fn socket_folder() -> PathBuf {
    format!("/tmp/mcp-router-{}", rustix::process::geteuid().as_raw()).into()
}

/// Hosts strip the environment, so an engine's name follows from its file alone.
pub(crate) fn name_for(config_file: &Path) -> String {
    hex::encode(&Sha256::digest(real_path(config_file).as_os_str().as_encoded_bytes())[..12])
}
