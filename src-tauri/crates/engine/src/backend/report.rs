//! A backend's state, as hosts and users are told it.

use std::sync::Arc;

use mcp_router_config::Entry;

use super::instance::{Instance, Phase};
use super::{Backend, Kind, Listing};
use crate::workspace::Viewer;
use crate::{BackendError, BackendState, BackendStatus};

impl Backend {
    /// Whether a list of this viewer's is unknown or being renewed, and on its way.
    pub fn is_loading(&self, viewer: &Viewer, kind: Kind) -> bool {
        let state = self.state.lock();
        let listing = (state.listing_for(&state.scope_for(viewer))).filter(|_| !state.inherited);
        let is_unknown = !listing.is_some_and(|listing| listing.has(kind));
        let is_listing = |copy: &Arc<Instance>| is_unknown || copy.is_renewal();
        state.instances.iter().any(is_listing)
            && (state.find(viewer)).is_some_and(|copy| is_listing(copy) && copy.error().is_none())
    }

    /// Why this viewer's copy is down, or could not refresh its tools.
    pub fn trouble(&self, viewer: &Viewer) -> Option<BackendError> {
        self.state.lock().find(viewer)?.error()
    }

    /// With several copies, the one that most needs attention speaks for all.
    pub fn status(&self) -> BackendStatus {
        let state = self.state.lock();
        let listing = state.known.latest();
        let phases: Vec<_> = state
            .instances
            .iter()
            .map(|instance| instance.phase())
            .collect();
        let at_rest = if listing.is_some() {
            BackendState::Idle
        } else {
            BackendState::WaitingForHost
        };
        let shown = phases.iter().map(|phase| match phase {
            Phase::Starting { installing: false } => BackendState::Starting,
            Phase::Starting { installing: true } => BackendState::Installing,
            Phase::Running(_) => BackendState::Running,
            Phase::Failed { error, .. } if error.needs_sign_in => BackendState::NeedsSignIn,
            Phase::Failed { .. } => BackendState::Failed,
            Phase::Stopped => at_rest,
        });
        BackendStatus {
            name: self.name.to_string(),
            state: shown.max().unwrap_or(at_rest),
            tool_count: listing.map(|listing| listing.tools.valid.len() as u32),
            instances: phases
                .iter()
                .filter(|phase| matches!(phase, Phase::Running(_)))
                .count() as u32,
            error: state.instances.iter().find_map(|instance| instance.error()),
            warnings: listing
                .map(|it| warnings(&state.entry, it))
                .unwrap_or_default(),
        }
    }
}

fn warnings(entry: &Entry, listing: &Listing) -> Vec<String> {
    let is_unknown = |name: &&String| listing.tools.valid.iter().all(|it| *it.name != ***name);
    let unknown = entry.overrides().keys().filter(is_unknown).map(|name| {
        format!(
            "its \"tools\" has {name:?}, which is not the server's own name for any of its tools"
        )
    });
    listing.warnings().cloned().chain(unknown).collect()
}
