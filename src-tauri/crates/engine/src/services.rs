//! What all parts of one engine share.

use std::sync::Arc;

use mcp_router_config::{Config, Environment, Keyring, Paths, Redactor};
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::{OnceCell, Semaphore, watch};
use tokio::time::Instant;
use tokio_util::task::TaskTracker;

use crate::host::{Connection, Tasks};
use crate::pipeline::router_model;
use crate::plugins::{Chain, Plugin};
use crate::remote::Remotes;
use crate::workspace::Viewer;

/// Backends that may be starting at once without a call waiting for them.
const BACKGROUND_STARTS: usize = 12;

/// The config in force, and what follows from it alone.
pub(crate) struct Settings {
    pub config: Arc<Config>,
    /// Without the variables that entries name, so that no backend inherits another's token.
    pub child_environment: Environment,
    pub plugins: Chain,
    /// Goes up whenever a secret in the keyring is set or removed.
    pub secrets_revision: u64,
    pub router_model_client: OnceCell<router_model::Client>,
}

pub(crate) struct Services {
    pub paths: Paths,
    pub environment: Environment,
    pub keyring: Keyring,
    pub redactor: Redactor,
    pub remotes: Remotes,
    pub runtime: Handle,
    /// The backends' tasks, which a shutdown waits for.
    pub supervisors: TaskTracker,
    pub start_gate: Arc<Semaphore>,
    pub hosts: Mutex<Vec<Arc<Connection>>>,
    pub tasks: Tasks,
    pub settings: watch::Sender<Arc<Settings>>,
    /// Counts the changes to what hosts can list.
    pub generation: watch::Sender<u64>,
    pub changes: watch::Sender<()>,
}

impl Services {
    pub fn new(paths: Paths, environment: Environment, plugins: Vec<Arc<dyn Plugin>>) -> Self {
        let (keyring, redactor, config) =
            (Keyring::new(&paths), Redactor::default(), Config::default());
        let settings = Settings {
            plugins: Chain::new(plugins, &config, &paths.log_dir),
            child_environment: environment.clone(),
            config: Arc::new(config),
            secrets_revision: 0,
            router_model_client: OnceCell::new(),
        };
        Self {
            remotes: Remotes::new(&paths, &environment, &keyring, &redactor),
            runtime: Handle::current(),
            supervisors: TaskTracker::new(),
            start_gate: Arc::new(Semaphore::new(BACKGROUND_STARTS)),
            hosts: Mutex::default(),
            tasks: Tasks::default(),
            settings: watch::Sender::new(Arc::new(settings)),
            generation: watch::Sender::new(0),
            changes: watch::Sender::new(()),
            paths,
            environment,
            keyring,
            redactor,
        }
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.settings.borrow().clone()
    }

    pub fn status_changed(&self) {
        self.changes.send_replace(());
    }

    pub fn lists_changed(&self) {
        self.generation.send_modify(|generation| *generation += 1);
        self.status_changed();
    }

    /// The attached hosts that have said who and where they are.
    pub fn viewers(&self) -> Vec<Viewer> {
        self.hosts
            .lock()
            .iter()
            .filter_map(|host| host.settled_viewer())
            .collect()
    }

    pub fn host(&self, id: u64) -> Option<Arc<Connection>> {
        self.hosts.lock().iter().find(|host| host.id == id).cloned()
    }

    /// Looks again after each change of status, and gives up at the deadline.
    pub async fn wait_until(&self, deadline: Instant, condition: impl Fn() -> bool) {
        let mut changes = self.changes.subscribe();
        while !condition()
            && tokio::time::timeout_at(deadline, changes.changed())
                .await
                .is_ok()
        {}
    }

    /// Runs work that may wait for the disk or the keyring, off the thread that relays calls.
    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> T {
        finished(self.runtime.spawn_blocking(work).await).await
    }
}

/// A task's value. Its panic goes on in the caller; if its runtime is shutting down, so is the caller.
pub(crate) async fn finished<T>(joined: Result<T, tokio::task::JoinError>) -> T {
    match joined.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        Err(Err(_cancelled)) => std::future::pending().await,
    }
}
