//! What all parts of one engine share: the config in force, the machine, and notices of change.

use std::sync::Arc;

use mcp_router_config::{Entry, Environment, Keyring, Paths, Problem, Project, Redactor, Settings};
use mcp_router_otlp::Exporter;
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::open_folders::OpenFolders;

/// The config in force, and what follows from it alone.
pub(crate) struct Applied {
    pub config: Arc<Settings>,
    /// The files of the folders that hosts have open, allowed or not.
    pub projects: Vec<Arc<Project>>,
    /// Whether the user has ever allowed or denied a project's file.
    pub has_projects: bool,
    /// Without the variables that entries name, so that no backend inherits another's token.
    pub child_environment: Environment,
    /// Goes up whenever a secret in the keyring is set or removed.
    pub secrets_revision: u64,
}

impl Applied {
    /// The user's servers, and then those of the projects that are allowed.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        let projects = self.projects.iter().filter_map(|it| it.in_force());
        ([&*self.config].into_iter().chain(projects)).flat_map(Settings::entries)
    }
}

/// What is wrong with router.json as it is now.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct ConfigProblems {
    /// Why the whole file is refused.
    pub refusal: Option<String>,
    pub problems: Vec<Problem>,
}

pub(crate) struct Services {
    pub paths: Paths,
    pub environment: Environment,
    pub keyring: Keyring,
    pub redactor: Redactor,
    pub otlp: Exporter,
    pub runtime: Handle,
    /// The tasks that a shutdown waits for.
    pub background: TaskTracker,
    pub closing: CancellationToken,
    pub applied: watch::Sender<Arc<Applied>>,
    pub config_problems: Mutex<ConfigProblems>,
    pub open_folders: OpenFolders,
    /// Counts the changes to what hosts can list.
    pub generation: watch::Sender<u64>,
    pub changes: watch::Sender<()>,
}

impl Services {
    pub fn new(paths: Paths, environment: Environment) -> Self {
        let applied = Applied {
            config: Arc::default(),
            projects: Vec::new(),
            has_projects: false,
            child_environment: environment.clone(),
            secrets_revision: 0,
        };
        let changes = watch::Sender::new(());
        Self {
            keyring: Keyring::with_environment(&paths, environment.clone()),
            redactor: Redactor::default(),
            otlp: Exporter::new(changes.clone()),
            runtime: Handle::current(),
            background: TaskTracker::new(),
            closing: CancellationToken::new(),
            applied: watch::Sender::new(Arc::new(applied)),
            config_problems: Mutex::default(),
            open_folders: OpenFolders::default(),
            generation: watch::Sender::new(0),
            changes,
            paths,
            environment,
        }
    }

    pub fn applied(&self) -> Arc<Applied> {
        self.applied.borrow().clone()
    }

    pub fn status_changed(&self) {
        self.changes.send_replace(());
    }

    pub fn lists_changed(&self) {
        self.generation.send_modify(|generation| *generation += 1);
        self.status_changed();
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

    /// Runs work on the engine's runtime, and to its end even if the caller goes away.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> T {
        finished(self.runtime.spawn(work).await).await
    }

    /// Runs a task until the engine shuts down.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.runtime
            .spawn(self.closing.clone().run_until_cancelled_owned(task));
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
