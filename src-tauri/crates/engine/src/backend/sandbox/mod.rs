//! Confines a server's process to what its `sandbox` allows, or refuses to start it.

mod fetch;
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
mod grants;
pub(super) mod hint;
mod links;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(target_os = "macos", test))]
mod macos;
mod packages;
mod runtime;
mod variables;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use mcp_router_config::{Confinement, Entry, Process, SandboxError, Transport};
use sha2::{Digest, Sha256};

use super::process::Start;
use crate::BackendError;
use crate::config_path::name_for;
use crate::services::Services;
use grants::Grants;
#[cfg(target_os = "linux")]
use linux::confine;
#[cfg(target_os = "macos")]
use macos::confine;

pub(super) struct Sandbox {
    services: Arc<Services>,
    process: Process,
    confinement: Confinement,
    workspace: Option<PathBuf>,
    /// Holds the server's cache, and beside it what the server must not be able to change.
    own_folder: PathBuf,
    /// The arguments that make its runner fetch the package, if it cannot do so itself.
    fetch_arguments: Option<Vec<String>>,
}

impl Sandbox {
    /// Blocks on the disk.
    pub fn of(
        services: &Arc<Services>,
        entry: &Entry,
        process: &Process,
        confinement: Confinement,
        workspace: Option<&Path>,
    ) -> Result<Self, BackendError> {
        let fetch_arguments = (!confinement.network)
            .then(|| packages::fetch_arguments(process))
            .flatten();
        // A cache that was written without a network is never run with one, where it could tell what it saw.
        let owner = (name_for(&services.paths.config_file), &entry.name);
        let identity = format!("{:?}", (owner, confinement.network, &fetch_arguments));
        let plain_name = entry
            .name
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let digest = hex::encode(&Sha256::digest(identity)[..12]);
        let name = format!("sandboxes/{plain_name:.24}-{digest}");
        let mut sandbox = Self {
            services: services.clone(),
            process: process.clone(),
            workspace: entry.project_folder().or(workspace).map(Path::to_owned),
            own_folder: services.paths.cache_dir.join(name),
            confinement,
            fetch_arguments,
        };
        let has_cwd = matches!(entry.transport, Transport::Stdio { cwd: Some(_), .. });
        if !has_cwd && process.cwd == services.environment.home() {
            sandbox.process.cwd = sandbox.cache();
        }
        // Before anything is fetched for a server that would be refused.
        sandbox.listed_grants()?;
        Ok(sandbox)
    }

    /// Blocks on the disk.
    pub fn start(&self) -> Result<Start, BackendError> {
        self.confined(self.process.clone(), self.listed_grants()?)
    }

    fn cache(&self) -> PathBuf {
        self.own_folder.join("cache")
    }

    fn listed_grants(&self) -> Result<Grants, BackendError> {
        let mut grants = Grants::none(&self.services, self.confinement.network);
        grants.add_listed(&self.confinement.folders, self.workspace.as_deref())?;
        Ok(grants)
    }

    fn confined(&self, mut process: Process, mut grants: Grants) -> Result<Start, BackendError> {
        let (cache, environment) = (self.cache(), &self.services.environment);
        fs::create_dir_all(&cache).map_err(|error| cannot_prepare(&cache, &error))?;
        // npm takes the nearest folder with one of these for the project, and could not read one further up.
        let _ = fs::create_dir(cache.join("node_modules"));
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = (builder.prefix("mcp-sandbox-").tempdir())
            .map_err(|error| cannot_prepare(&std::env::temp_dir(), &error))?;
        for folder in [&cache, scratch.path()] {
            (grants.add_own(folder)).map_err(|error| cannot_prepare(folder, &error))?;
        }
        runtime::grant(&mut grants, &process, environment);
        packages::keep_indexes(&mut process, &mut grants, environment.home())?;
        let home = environment.home();
        variables::redirect(&mut process, &grants, home, &cache, scratch.path());
        Ok(Start {
            command: confine(&process, &grants, environment)?,
            sandbox_scratch: Some(scratch),
            process,
        })
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn confine(
    _: &Process,
    _: &Grants,
    _: &mcp_router_config::Environment,
) -> Result<tokio::process::Command, BackendError> {
    Err(SandboxError::UnsupportedSystem.into())
}

/// For what the user mends in the entry.
fn refused(message: impl ToString) -> BackendError {
    BackendError::new("sandbox_refused", message)
}

/// For what the user mends on the computer.
fn unavailable(reason: impl std::fmt::Display) -> BackendError {
    let message = format!("its \"sandbox\" cannot be enforced: {reason}");
    BackendError::new("sandbox_unavailable", message)
}

fn cannot_prepare(folder: &Path, error: &io::Error) -> BackendError {
    unavailable(format_args!("cannot use {}: {error}", folder.display()))
}

impl From<SandboxError> for BackendError {
    fn from(error: SandboxError) -> Self {
        match error {
            SandboxError::Variable(error) => error.into(),
            other => refused(other),
        }
    }
}
