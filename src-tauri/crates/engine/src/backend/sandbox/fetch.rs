//! Fills the cache of a server that has no network, once, before it first runs.
//!
//! An install runs the package's scripts, so it has a sandbox too: with the network, but without the
//! server's folders and tokens. It never sees a cache that the server has written to.

use std::fs::{self, File, TryLockError};
use std::io;
use std::sync::Arc;
use std::time::Duration;

use mcp_router_config::Process;
use tokio::time::{sleep, timeout};

use super::grants::Grants;
use super::{Sandbox, cannot_prepare};
use crate::BackendError;
use crate::backend::log::Log;
use crate::backend::pace::OutputCount;
use crate::backend::process::{Child, Start};

const FETCH_TIMEOUT: Duration = Duration::from_secs(600);
const LOCK_RETRY: Duration = Duration::from_millis(100);
const DONE_FILE: &str = "fetched";
/// The beginnings of the names of the variables that say how to run a runner and reach its index.
#[rustfmt::skip]
const NEEDED_VARIABLES: &[&str] = &[
    "ALL_PROXY", "ASDF_", "HOME", "HTTPS_PROXY", "HTTP_PROXY", "LANG", "MISE_", "NODE_EXTRA_CA_CERTS",
    "NO_PROXY", "NPM_CONFIG_", "PATH", "PIP_", "PYENV_", "SSL_CERT_", "UV_", "VOLTA_", "XDG_CONFIG_HOME",
];
/// Those of the listed files that an install needs.
const RUNNER_SETTINGS: [&str; 2] = [".npmrc", "uv.toml"];

impl Sandbox {
    /// Blocks on the disk.
    fn is_filled(&self) -> bool {
        self.own_folder.join(DONE_FILE).exists() && self.cache().exists()
    }

    pub async fn fill_cache(
        self: &Arc<Self>,
        log: &Arc<Log>,
        on_install: impl FnOnce(),
    ) -> Result<(), BackendError> {
        if self.fetch_arguments.is_none() || self.on_disk(|it| Ok(it.is_filled())).await? {
            return Ok(());
        }
        on_install();
        let fetching = async {
            // Another copy, or another router, may be at it.
            let _lock = loop {
                match self.on_disk(Self::try_lock).await? {
                    Some(lock) => break lock,
                    None => sleep(LOCK_RETRY).await,
                }
            };
            let (sandbox, child_log) = (self.clone(), log.clone());
            let spawn = move || match sandbox.is_filled() {
                false => Child::spawn(sandbox.fetch_start()?, &child_log, OutputCount::default())
                    .map(Some),
                true => Ok(None),
            };
            if let Some((link, child)) = self.services.blocking(spawn).await? {
                child
                    .run_to_end(link)
                    .await
                    .map_err(|fate| failed(&fate, log))?;
                let done = |it: &Self| fs::write(it.own_folder.join(DONE_FILE), "");
                self.on_disk(done).await?;
            }
            Ok(())
        };
        let late = |_| Err(failed(&format!("it took over {FETCH_TIMEOUT:?}"), log));
        timeout(FETCH_TIMEOUT, fetching).await.unwrap_or_else(late)
    }

    async fn on_disk<T: Send + 'static>(
        self: &Arc<Self>,
        work: fn(&Self) -> io::Result<T>,
    ) -> Result<T, BackendError> {
        let sandbox = self.clone();
        let done = self.services.blocking(move || work(&sandbox)).await;
        done.map_err(|error| cannot_prepare(&self.own_folder, &error))
    }

    fn try_lock(&self) -> io::Result<Option<File>> {
        fs::create_dir_all(&self.own_folder)?;
        let file = File::create(self.own_folder.join("lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn fetch_start(&self) -> Result<Start, BackendError> {
        let done = fs::remove_file(self.own_folder.join(DONE_FILE));
        for removed in [done, fs::remove_dir_all(self.cache())] {
            match removed {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(cannot_prepare(&self.own_folder, &error));
                }
                _ => {}
            }
        }
        let mut process = Process {
            args: self.fetch_arguments.clone().unwrap_or_default(),
            cwd: self.cache(),
            ..self.process.clone()
        };
        process.env.retain(|name, _| {
            let name = name.to_uppercase();
            NEEDED_VARIABLES.iter().any(|it| name.starts_with(it))
        });
        let mut settings = self.confinement.folders.clone();
        settings.retain(|it| {
            !it.writable && RUNNER_SETTINGS.iter().any(|name| it.path.ends_with(name))
        });
        let mut grants = Grants::none(&self.services, true);
        grants.add_listed(&settings, self.workspace.as_deref())?;
        self.confined(process, grants)
    }
}

fn failed(why: &str, log: &Log) -> BackendError {
    let mut message = format!("its package could not be fetched before the network is cut: {why}");
    if let Some(last_words) = log.last_words() {
        message += &format!("\nIts last output:\n{last_words}");
    }
    let mut error = BackendError::new("exited", message);
    super::hint::explain(&mut error);
    error
}
