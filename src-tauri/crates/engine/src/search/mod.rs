//! Ranks the tools for a request, whichever door it came by, and records what was decided.

mod decide;
mod encoders;
mod filters;
mod lessons;
mod pick;
mod report;
pub(crate) mod router_model;
mod semantic;
mod size;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use mcp_router_telemetry::{Recorder, RoutingEvent};

pub(crate) use decide::{Decision, Request, decide};
pub use encoders::model_hub;
pub(crate) use pick::Picker;
pub(crate) use semantic::Semantic;
pub(crate) use size::{ListSize, SizeOfList};

use crate::backend::Kind;
use crate::catalogue::{Catalogue, View};
use crate::learning::Lessons;
use crate::plugins::Plugins;
use crate::services::Services;
use crate::usage::Usage;

pub(crate) type RoutingCallback = Box<dyn Fn(&RoutingEvent) + Send + Sync>;

pub(crate) struct Search {
    pub services: Arc<Services>,
    pub catalogue: Arc<Catalogue>,
    pub plugins: Arc<Plugins>,
    pub semantic: Arc<Semantic>,
    pub usage: Arc<Usage>,
    pub lessons: Lessons,
    pub recorder: Arc<Recorder>,
    pub on_routing: Option<RoutingCallback>,
    pub size_of_list: SizeOfList,
    pub router_model: router_model::Clients,
}

impl Search {
    /// Decides and records. If the caller goes away, the router model is given up on and the event is still recorded.
    pub async fn route(self: &Arc<Self>, mut request: Request) -> Decision {
        request.cancel = request.cancel.child_token();
        let _abandoned = request.cancel.clone().drop_guard();
        let search = self.clone();
        let routing = async move {
            let decision = decide(&search, request).await;
            search.record(&decision.view, decision.event.clone());
            decision
        };
        self.services.run(routing).await
    }

    pub fn record(&self, view: &View, event: RoutingEvent) {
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
        if let Some(callback) = &self.on_routing {
            let _ = catch_unwind(AssertUnwindSafe(|| callback(&event)));
        }
        (self.recorder).record_under(view.policy.profile_names.clone(), event);
    }

    /// What is still loading, so that a search may be incomplete.
    pub fn pending(&self, view: &View) -> Vec<String> {
        // A list that has arrived since the view was made is missing from it just the same.
        let arrived = (view.backends.iter())
            .filter(|it| it.listing.is_none() && it.backend.listing(&view.viewer).is_some())
            .map(|it| &it.backend);
        let backends = view.loading(Kind::Tools).chain(arrived);
        let mut pending: Vec<_> = backends.map(|backend| backend.name.to_string()).collect();
        if self.semantic.is_pending(&view.snapshot) {
            pending.push("semantic index".to_owned());
        }
        pending
    }
}
