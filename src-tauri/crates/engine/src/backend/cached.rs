//! A backend's lists on disk, which spare later engines a start.

use std::path::PathBuf;
use std::sync::Arc;

use mcp_router_config::Entry;

use super::{Backend, Common, State};
use crate::cache_file::CacheFile;
use crate::services::Services;

pub(super) fn cache_for(services: &Services, entry: &Entry) -> CacheFile {
    CacheFile::new(
        &services.paths,
        "lists",
        &entry.name,
        &entry.launch_fingerprint(),
    )
}

impl State {
    /// Whether its lists are unknown, and not on their way.
    pub(super) fn lacks_lists(&self) -> bool {
        self.instances.is_empty() && (self.inherited || self.known.latest().is_none())
    }
}

impl Backend {
    /// Knows what the disk cache knows, and starts nothing. It reads the disk.
    pub(super) fn from_cache(common: &Arc<Common>, entry: Entry) -> Arc<Self> {
        let cache = cache_for(&common.services, &entry);
        let backend = Self::new(common, entry, Some(cache));
        backend.read_cache();
        backend
    }

    /// Returns whether that gave it lists that it lacked. It reads the disk.
    pub(super) fn read_cache(&self) -> bool {
        let read = |cache: &CacheFile| Some((cache.read()?, cache.written_at()));
        let cached = self.cache.as_ref().and_then(read);
        let mut state = self.state.lock();
        let Some(cached) = cached.filter(|_| state.lacks_lists()) else {
            return false;
        };
        ((state.known, state.listed_at), state.inherited) = (cached, false);
        true
    }

    pub(super) fn save_lists(self: &Arc<Self>) {
        let backend = self.clone();
        let save = move || backend.cache.iter().for_each(|it| backend.write_to(it));
        (self.services.background).spawn_blocking_on(save, &self.services.runtime);
    }

    /// For the backend that an entry on trial becomes once it is saved. It writes to the disk.
    pub fn keep_trials_lists(&self) {
        self.write_to(&cache_for(&self.services, &self.entry()));
    }

    fn write_to(&self, cache: &CacheFile) {
        cache.write(|| self.state.lock().known.clone(), &self.services.redactor);
    }

    /// The folder in which it was last listed.
    pub fn last_folder(&self) -> Option<PathBuf> {
        self.state.lock().known.last_folder()
    }
}
