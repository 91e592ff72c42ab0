//! An entry's `sandbox` with its variables filled in.

use std::path::{Path, PathBuf};

use super::variables::Expander;
use super::{CommandLine, expand_tilde};
use crate::{Entry, Environment, Keyring, ResolveError, Transport};

/// They hand the work to a service, or to namespaces of their own, where no sandbox follows.
const CONTAINER_RUNNERS: [&str; 4] = ["docker", "docker-compose", "podman", "nerdctl"];

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Confinement {
    pub folders: Vec<SandboxFolder>,
    pub network: bool,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SandboxFolder {
    /// As in the entry, for messages.
    pub written: String,
    /// Absolute, with its links not yet followed.
    pub path: PathBuf,
    pub writable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SandboxError {
    #[error(transparent)]
    Variable(#[from] ResolveError),
    #[error(
        "its \"sandbox\" can be enforced only on Linux and macOS; remove the key to run it with all your rights"
    )]
    UnsupportedSystem,
    #[error(
        "its \"sandbox\" cannot confine what {program} runs; remove the key, and limit the container with {program}'s own options"
    )]
    Container { program: String },
    #[error(
        "its \"sandbox\" lists {folder:?}, which does not exist; create it or correct the entry"
    )]
    MissingFolder { folder: String },
    #[error(
        "its \"sandbox\" lists {folder:?}, which would open your whole home folder to it; use a folder within that"
    )]
    WholeHome { folder: String },
}

impl Entry {
    /// What a process from [`Self::resolve`] has to be confined to. Blocks on the disk.
    pub fn confinement(
        &self,
        environment: &Environment,
        workspace: Option<&Path>,
        keyring: &Keyring,
    ) -> Result<Option<Confinement>, SandboxError> {
        let Some(sandbox) = self.sandbox() else {
            return Ok(None);
        };
        if !cfg!(any(target_os = "linux", target_os = "macos")) {
            return Err(SandboxError::UnsupportedSystem);
        }
        if let Some(program) = self.container_runner() {
            return Err(SandboxError::Container { program });
        }
        let (home, workspace) = (environment.home(), self.project_folder().or(workspace));
        let base = workspace.filter(|_| self.in_workspace()).unwrap_or(home);
        let real_home = home.canonicalize().unwrap_or_else(|_| home.to_owned());
        let mut expander = Expander::new(environment, workspace, Some(keyring));
        let mut folders = Vec::new();
        for (list, writable) in [(&sandbox.write, true), (&sandbox.read, false)] {
            for folder in list.iter().cloned() {
                let expanded = expander.expand(&folder)?;
                let path = base.join(expand_tilde(Path::new(&expanded), home));
                match path.canonicalize().ok().filter(|_| !expanded.is_empty()) {
                    None => return Err(SandboxError::MissingFolder { folder }),
                    Some(real) if real_home.starts_with(&real) => {
                        return Err(SandboxError::WholeHome { folder });
                    }
                    Some(_) => folders.push(SandboxFolder {
                        written: folder,
                        path,
                        writable,
                    }),
                }
            }
        }
        let network = sandbox.network;
        Ok(Some(Confinement { folders, network }))
    }

    /// What is wrong with its `sandbox`, as far as that shows without an open folder.
    pub(crate) fn diagnose_sandbox(
        &self,
        environment: &Environment,
        keyring: &Keyring,
    ) -> Option<SandboxError> {
        let error = self.confinement(environment, None, keyring).err()?;
        let depends_on_workspace = match &error {
            SandboxError::Variable(error) => *error == ResolveError::NeedsWorkspace,
            SandboxError::MissingFolder { folder } | SandboxError::WholeHome { folder } => {
                self.in_workspace() && !folder.starts_with(['/', '~', '$'])
            }
            _ => false,
        };
        (!depends_on_workspace).then_some(error)
    }

    fn container_runner(&self) -> Option<String> {
        let Transport::Stdio { command, .. } = &self.transport else {
            return None;
        };
        let first_word = CommandLine::split(command).map(|line| line.program);
        let programs = first_word.iter().chain([command]);
        let mut names = programs.filter_map(|program| Path::new(program).file_name()?.to_str());
        (names.find(|name| CONTAINER_RUNNERS.contains(name))).map(str::to_owned)
    }
}
