//! Opens and closes the way to a backend: a child process, or a URL.

use std::sync::Arc;
use std::time::Duration;

use mcp_router_config::Target;
use tokio::time::timeout;

use super::log::Log;
use super::pace::OutputCount;
use super::process::{Child, Start};
use super::sandbox::{Sandbox, hint};
use super::scope::Scope;
use super::session::Session;
use super::{Backend, launch, pause};
use crate::BackendError;
use crate::remote::LinkEnd;
use crate::wire::{Frame, Link};

/// Programs that fetch the server before they run it.
const PACKAGE_RUNNERS: [&str; 9] = [
    "npx", "pnpx", "pnpm", "bunx", "uvx", "uv", "pipx", "docker", "podman",
];
/// For a remote server to be told that its session is over.
const CLOSE_WAIT: Duration = Duration::from_secs(2);

pub(super) struct Transport {
    pub session: Arc<Session>,
    pub is_package_runner: bool,
    link: Link,
    far_end: FarEnd,
}

enum FarEnd {
    Child(Box<Child>),
    Remote(LinkEnd),
}

impl Transport {
    /// `on_install` is called if a package has to be fetched before the server can start.
    pub async fn open(
        backend: &Backend,
        scope: Scope,
        on_install: impl FnOnce(),
    ) -> Result<Self, BackendError> {
        let (services, entry) = (backend.services.clone(), backend.entry());
        let resolve = move || launch::resolve(&services, &entry, scope);
        let (launch, sandbox) = backend.services.blocking(resolve).await?;
        backend.services.redactor.add_all(&launch.secrets);
        let output = OutputCount::default();
        let (link, far_end, is_package_runner) = match launch.target {
            Target::Process(process) => {
                let program = process.program.file_stem().unwrap_or_default();
                let is_package_runner = PACKAGE_RUNNERS.iter().any(|runner| program == *runner);
                let (log, output) = (backend.log.clone(), output.clone());
                let sandbox = sandbox.map(Arc::new);
                if let Some(sandbox) = &sandbox {
                    sandbox.fill_cache(&log, on_install).await?;
                }
                // Starting a program reads it from the disk.
                let spawn = move || {
                    let confined = sandbox.as_deref().map(Sandbox::start).transpose()?;
                    Child::spawn(confined.unwrap_or_else(|| Start::of(process)), &log, output)
                };
                let (link, child) = backend.services.blocking(spawn).await?;
                (link, FarEnd::Child(Box::new(child)), is_package_runner)
            }
            Target::Remote(remote) => {
                let (link, end) = backend.common.remotes.connect(&backend.name, remote);
                (link, FarEnd::Remote(end), false)
            }
        };
        let session = Session::new(
            link.outgoing.downgrade(),
            matches!(far_end, FarEnd::Remote(_)),
            output,
        );
        Ok(Self {
            session: Arc::new(session),
            is_package_runner,
            link,
            far_end,
        })
    }

    /// Hands over each message, until the backend is gone.
    pub async fn receive(&mut self, handle: impl Fn(Frame)) {
        let Link { incoming, outgoing } = &mut self.link;
        let messages = async {
            while let Some(mut frame) = incoming.recv().await {
                pause::until_host_has_room(&self.session, &mut frame).await;
                handle(frame);
            }
        };
        match &mut self.far_end {
            // A grandchild can hold the pipe open after the server has died.
            FarEnd::Child(child) => tokio::select! {
                () = messages => {}
                () = child.exited(outgoing.closed()) => {}
            },
            FarEnd::Remote(_) => messages.await,
        }
    }

    /// The cause behind a failed start, or without a symptom, behind the backend's going away.
    pub async fn explain(&mut self, symptom: Option<BackendError>, log: &Log) -> BackendError {
        let mut error = match (&mut self.far_end, symptom) {
            (FarEnd::Remote(end), symptom) => {
                let closed = || BackendError::new("exited", "the connection was closed");
                return end
                    .cause()
                    .map(Into::into)
                    .or(symptom)
                    .unwrap_or_else(closed);
            }
            (FarEnd::Child(_), Some(symptom)) => symptom,
            (FarEnd::Child(child), None) => BackendError::new("exited", child.fate().await),
        };
        if let Some(last_words) = log.last_words() {
            error.message += &format!("\nIts last output:\n{last_words}");
        }
        if matches!(&self.far_end, FarEnd::Child(child) if child.is_sandboxed()) {
            hint::explain(&mut error);
        }
        error
    }

    /// Fails the requests in flight, and returns once nothing of the backend is left.
    pub async fn close(self, cause: BackendError) -> Option<LinkEnd> {
        self.session.close(cause);
        let Link {
            outgoing,
            mut incoming,
        } = self.link;
        drop(outgoing);
        let drain = async { while incoming.recv().await.is_some() {} };
        match self.far_end {
            FarEnd::Child(child) => {
                let (_, ()) = tokio::join!(timeout(CLOSE_WAIT, drain), child.stop());
                None
            }
            FarEnd::Remote(end) => {
                let _ = timeout(CLOSE_WAIT, drain).await;
                Some(end)
            }
        }
    }
}
