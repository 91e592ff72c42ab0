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
mod program;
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
#[cfg(target_os = "linux")]
pub use program::copy_out_of_app_image;
pub use program::router_binary;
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

    /// The files that [`details`](Self::details) are read from, whether or not they exist.
    pub fn files(&self) -> Vec<PathBuf> {
        let of_host = |host: &Host| {
            (file::candidates(host.files, &self.environment).into_iter())
                .chain(self.hook_file(host))
        };
        let own = [
            self.config.path().to_owned(),
            self.origins_file(),
            self.carried_file(),
        ];
        Host::all().flat_map(of_host).chain(own).collect()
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
