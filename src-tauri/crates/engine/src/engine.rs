//! The running engine, and its end.

use std::sync::Arc;
use std::time::Duration;

use mcp_router_config::{Config, Paths};
use mcp_router_telemetry::{Recorder, RoutingEvent};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::BackendError;
use crate::backend::Backend;
use crate::catalogue::{Catalogue, View};
use crate::control::RecentPrompts;
use crate::host::{Confirmations, Parked};
use crate::pipeline::Semantic;
use crate::reload::Source;
use crate::services::{Services, finished};
use crate::usage::Usage;
use crate::workspace::Viewer;

/// Longer than it takes to kill a backend that ignores every request to stop.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(6);

pub(crate) type RoutingCallback = Box<dyn Fn(&RoutingEvent) + Send + Sync>;

/// A running router. Clones share it, and it runs until [`shutdown`](Self::shutdown).
///
/// Its tasks run on the Tokio runtime that started it. Its methods may be awaited on any.
#[derive(Clone)]
pub struct Engine(pub(crate) Arc<Inner>);

pub(crate) struct Inner {
    pub services: Arc<Services>,
    pub source: Source,
    /// The enabled backends, in the config's order.
    pub backends: Mutex<Arc<[Arc<Backend>]>>,
    pub catalogue: Mutex<Option<Arc<Catalogue>>>,
    /// Whether a backend whose list is unknown starts without being asked for.
    pub discovers: bool,
    pub semantic: Semantic,
    pub usage: Arc<Usage>,
    pub most_used_at_start: Arc<[Arc<str>]>,
    pub recorder: Recorder,
    pub telemetry_written: watch::Sender<()>,
    pub on_routing: Option<RoutingCallback>,
    pub parked: Parked,
    /// `None` without an app to ask in.
    pub confirmations: Option<Confirmations>,
    pub recent_prompts: RecentPrompts,
    pub closing: CancellationToken,
}

impl Engine {
    /// The config in force.
    pub fn config(&self) -> Arc<Config> {
        self.services().settings().config.clone()
    }

    pub fn paths(&self) -> &Paths {
        &self.services().paths
    }

    /// Detaches the hosts, stops the backends, and saves what is not yet saved.
    pub async fn shutdown(&self) {
        let engine = self.clone();
        self.run(async move {
            engine.0.closing.cancel();
            let backends = std::mem::take(&mut *engine.0.backends.lock());
            backends.iter().for_each(|backend| drop(backend.close()));
            let (services, inner) = (engine.services(), engine.0.clone());
            services.supervisors.close();
            let _ = tokio::time::timeout(SHUTDOWN_WAIT, services.supervisors.wait()).await;
            let save = move || {
                inner.usage.save();
                inner.recorder.flush();
            };
            services.blocking(save).await;
        })
        .await;
    }

    pub(crate) fn services(&self) -> &Arc<Services> {
        &self.0.services
    }

    /// Runs work on the engine's runtime, and to its end even if the caller goes away.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> T {
        finished(self.services().runtime.spawn(work).await).await
    }

    /// Runs a task until the engine shuts down.
    pub(crate) fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.services()
            .runtime
            .spawn(self.0.closing.clone().run_until_cancelled_owned(task));
    }

    pub(crate) fn backends(&self) -> Arc<[Arc<Backend>]> {
        self.0.backends.lock().clone()
    }

    pub(crate) fn backend(&self, name: &str) -> Result<Arc<Backend>, BackendError> {
        self.backends()
            .iter()
            .find(|backend| &*backend.name == name)
            .cloned()
            .ok_or_else(|| match self.config().backend(name) {
                Some(_) => BackendError::new(
                    "backend_disabled",
                    format!("the server {name:?} is switched off"),
                ),
                None => BackendError::new(
                    "unknown_backend",
                    format!("router.json has no usable server named {name:?}"),
                ),
            })
    }

    pub(crate) fn catalogue(&self) -> Arc<Catalogue> {
        let mut latest = self.0.catalogue.lock();
        let generation = *self.services().generation.borrow();
        if let Some(current) = latest
            .as_ref()
            .filter(|latest| latest.generation == generation)
        {
            return current.clone();
        }
        let catalogue = Catalogue::new(
            generation,
            self.services().settings(),
            self.backends().to_vec(),
            latest.as_deref(),
        );
        latest.insert(Arc::new(catalogue)).clone()
    }

    pub(crate) fn view_as(&self, viewer: Viewer) -> Arc<View> {
        Arc::new(View::new(self.catalogue(), viewer))
    }

    /// A host came, went or moved, or the config changed: other copies of backends may be needed.
    pub(crate) fn hosts_changed(&self) {
        if self.0.discovers {
            self.backends().iter().for_each(Backend::reconcile);
        }
        self.services().status_changed();
    }

    pub(crate) fn record_routing(&self, event: RoutingEvent) {
        let RoutingEvent {
            door,
            tools_shown,
            tools_available,
            total_latency_ms,
            ..
        } = &event;
        tracing::debug!(
            "routed at {door:?}: {tools_shown} of {tools_available} tools in {total_latency_ms:.1} ms"
        );
        if let Some(callback) = &self.0.on_routing {
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| callback(&event)));
        }
        self.0.recorder.record(event);
    }
}
