//! The MCP hosts on this computer: detect, connect, import, disconnect, prompt hooks.
//!
//! Everything here blocks on the disk, and imports on the keyring too.

mod connection;
mod details;
mod dialect;
mod entry;
mod error;
mod file;
pub mod hook;
mod import;
mod rules;
mod shape;
mod table;

use std::path::PathBuf;

use mcp_router_config::{ConfigFile, Environment, Keyring, Paths, lock_file, transaction};

pub use connection::{Connection, Disconnected, ENTRY_NAME, HostState};
pub use details::HostDetails;
pub use error::HostError;
pub use import::{
    HostChange, ImportAction, ImportCheck, ImportOutcome, ImportPlan, ImportReport, ImportRequest,
    ImportedServer, PlannedServer, StagedImport, Verdict,
};
pub use table::{HOSTS, Host};

/// This user's hosts, as they relate to one router.json.
#[derive(Clone, Debug)]
pub struct Hosts {
    config: ConfigFile,
    data_dir: PathBuf,
    environment: Environment,
    keyring: Keyring,
    binary: PathBuf,
}

impl Hosts {
    /// `binary` is the absolute path of the `mcp-router` that hosts are to launch.
    pub fn new(
        paths: &Paths,
        environment: &Environment,
        keyring: &Keyring,
        binary: PathBuf,
    ) -> Self {
        Self {
            config: ConfigFile::new(&paths.config_file),
            data_dir: paths.data_dir.clone(),
            environment: environment.clone(),
            keyring: keyring.clone(),
            binary,
        }
    }

    /// Of several files that a host has: the one with the router's entry, else with any server.
    fn file_of(&self, host: &Host) -> PathBuf {
        let mut files = file::candidates(host.files, &self.environment);
        files.retain(|path| path.exists());
        let holding = |wanted: fn(&str) -> bool| {
            files.iter().filter(|_| files.len() > 1).find(|path| {
                let servers = file::HostFile::open(path).and_then(|file| file.servers(host, None));
                servers.is_ok_and(|servers| servers.iter().any(|(name, _)| wanted(name)))
            })
        };
        let chosen = holding(|name| name == ENTRY_NAME).or_else(|| holding(|_| true));
        chosen
            .cloned()
            .unwrap_or_else(|| file::locate(host.files, &self.environment))
    }

    /// All of `work` happens or none. A lock keeps the app and the command line from changing hosts
    /// at the same moment.
    fn transaction<T>(&self, work: impl FnOnce() -> Result<T, HostError>) -> Result<T, HostError> {
        let path = self.origins_file();
        let _lock = lock_file(&path).map_err(|source| HostError::Write { path, source })?;
        transaction(work)
    }
}

/// The `mcp-router` program beside the running one, which is either it or the tray app.
pub fn router_binary() -> Result<PathBuf, HostError> {
    let name = format!("{}{}", connection::PROGRAM, std::env::consts::EXE_SUFFIX);
    let path = std::env::current_exe()
        .unwrap_or_default()
        .with_file_name(name);
    if path.is_absolute() && path.is_file() {
        Ok(path)
    } else {
        Err(HostError::NoBinary { path })
    }
}
