//! Asks a stopped backend for its lists again when those from the disk may be out of date.

use std::sync::Arc;
use std::time::Duration;

use super::{Backend, Kind};
use crate::BackendError;
use crate::workspace::Viewer;

impl Backend {
    /// How long ago it last listed its tools, if that was not for this engine.
    pub fn age_of_cached_list(&self) -> Option<Duration> {
        let state = self.state.lock();
        let listed_at = state.listed_at.filter(|_| !state.has_listed)?;
        Some(listed_at.elapsed().unwrap_or(Duration::MAX))
    }

    /// How long ago it last listed its tools, for any engine.
    pub fn age_of_list(&self) -> Option<Duration> {
        let listed_at = self.state.lock().listed_at?;
        Some(listed_at.elapsed().unwrap_or(Duration::MAX))
    }

    /// Starts the viewer's copy only to list it, unless there is one. Returns whether a list is on its way.
    pub fn renew_lists(self: &Arc<Self>, viewer: &Viewer) -> bool {
        let mut state = self.state.lock();
        let scope = state.scope_for(viewer);
        if let Some(instance) = state.find(viewer) {
            return instance.is_renewal() && instance.error().is_none();
        }
        let started = (!state.lacks_folder(&scope)).then(|| self.instance(&mut state, scope));
        (started.flatten())
            .inspect(|instance| instance.mark_as_renewal())
            .is_some()
    }

    /// Returns once the tools are as the viewer's copy has them now. It is started if need be.
    pub async fn list_tools_now(self: &Arc<Self>, viewer: &Viewer) -> Result<(), BackendError> {
        match self.running(viewer) {
            Some(lease) => self.refresh(&lease, Kind::Tools).await,
            None => drop(self.acquire(viewer).await?),
        }
        Ok(())
    }
}
