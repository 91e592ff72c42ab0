//! The tools of all backends under the names that hosts see, and what each viewer may do with them.

mod index;
mod names;
mod policy;
mod presented;
mod snapshot;
mod uris;
mod view;

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::time::Instant;

pub use names::ToolRef;
pub(crate) use names::free_name;
pub(crate) use policy::{Access, Policy, Reach, Rule, is_read_only};
pub(crate) use snapshot::{BYTES_PER_TOKEN, ListedTool, Server, Snapshot};
pub(crate) use uris::{Links, Owners};
pub(crate) use view::View;

use crate::backend::{Backends, Kind};
use crate::services::{Applied, Services};
use crate::workspace::Viewer;

pub(crate) struct Catalogue {
    pub services: Arc<Services>,
    pub backends: Arc<Backends>,
    /// The names of the router's own tools, which no backend's tool may take.
    reserved_names: fn(&Applied) -> Vec<&'static str>,
    latest: Mutex<Option<Arc<Snapshot>>>,
}

impl Catalogue {
    pub fn new(backends: Arc<Backends>, reserved_names: fn(&Applied) -> Vec<&'static str>) -> Self {
        Self {
            services: backends.common.services.clone(),
            backends,
            reserved_names,
            latest: Mutex::default(),
        }
    }

    /// Made again only after a change.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        let mut latest = self.latest.lock();
        let generation = *self.services.generation.borrow();
        if let Some(current) = latest.as_ref().filter(|it| it.generation == generation) {
            return current.clone();
        }
        let applied = self.services.applied();
        let snapshot = Snapshot::new(
            generation,
            applied.clone(),
            self.backends.enabled().to_vec(),
            &(self.reserved_names)(&applied),
            latest.as_deref(),
        );
        latest.insert(Arc::new(snapshot)).clone()
    }

    pub fn view(&self, viewer: Viewer) -> Arc<View> {
        Arc::new(View::new(self.snapshot(), viewer, &self.services))
    }

    /// Under the config in force, without a snapshot.
    pub fn policy(&self, viewer: &Viewer) -> Policy {
        let applied = self.services.applied();
        Policy::new(
            &applied.config,
            &applied.projects,
            viewer,
            &self.services.environment,
        )
    }

    /// Waits until none of the viewer's lists of this kind is on its way, or until the deadline.
    pub async fn wait_for_lists(&self, viewer: &Viewer, kind: Kind, deadline: Instant) {
        if Instant::now() >= deadline {
            return;
        }
        let policy = self.policy(viewer);
        let is_loaded = || {
            !(self.backends.enabled().iter()).any(|backend| {
                backend.is_loading(viewer, kind) && policy.hides_server(&backend.entry()).is_none()
            })
        };
        self.services.wait_until(deadline, is_loaded).await;
    }
}
