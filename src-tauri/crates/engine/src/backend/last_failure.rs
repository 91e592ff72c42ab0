//! How a backend last failed, kept on disk so that `status` knows it when no engine is shared.

use std::sync::Arc;

use mcp_router_config::Entry;
use parking_lot::Mutex;

use super::Backend;
use crate::BackendError;
use crate::cache_file::CacheFile;
use crate::remote::SavedSignIn;
use crate::services::Services;

/// The outcome of one copy's latest start, on its way to the disk.
#[derive(Default)]
pub(crate) struct LastFailure {
    latest: Mutex<Option<BackendError>>,
    /// Held from reading `latest` to writing it, so that the disk ends with the newest.
    writing: Mutex<()>,
}

impl LastFailure {
    /// Blocks on the disk.
    pub fn read(services: &Services, name: &str) -> Option<BackendError> {
        let config = services.applied().config.clone();
        let entry = config.entry(name)?;
        let file = file_for(services, entry);
        let error: BackendError = file.read()?;
        let has_signed_in_since = || {
            let (paths, keyring) = (&services.paths, &services.keyring);
            let sign_in = SavedSignIn::of(entry, paths, &services.environment, keyring);
            sign_in.and_then(|it| it.made_at()) >= file.written_at()
        };
        (!(error.needs_sign_in && has_signed_in_since())).then_some(error)
    }

    /// `None` after a start that succeeded. An entry on trial counts only if it is the saved one.
    pub(super) fn note(self: &Arc<Self>, backend: &Backend, error: Option<&BackendError>) {
        *self.latest.lock() = error.map(|error| BackendError {
            // Later lines quote the server's output, which may hold a call's arguments.
            message: error.message.lines().next().unwrap_or_default().to_owned(),
            ..error.clone()
        });
        let (this, services, entry) = (self.clone(), backend.services.clone(), backend.entry());
        let save = move || {
            let config = services.applied().config.clone();
            let saved = config.entry(&entry.name);
            if saved.is_none_or(|it| it.launch_fingerprint() != entry.launch_fingerprint()) {
                return;
            }
            let (file, _writing) = (file_for(&services, &entry), this.writing.lock());
            let latest = this.latest.lock().clone();
            match latest {
                Some(error) => file.write(|| error, &services.redactor),
                None => file.remove(),
            }
        };
        (backend.services.background).spawn_blocking_on(save, &backend.services.runtime);
    }
}

/// A failure says nothing of an entry whose command, secrets or store have changed since.
fn file_for(services: &Services, entry: &Entry) -> CacheFile {
    let mut source = entry.launch_fingerprint();
    let names = entry.secret_names();
    if !names.is_empty() {
        let (stamps, applied) = (services.keyring.stamps(), services.applied());
        let stamps: Vec<_> = names.iter().map(|name| stamps.get(name)).collect();
        source += crate::wire::json(&(stamps, applied.config.secret_store())).get();
    }
    CacheFile::new(&services.paths, "failures", &entry.name, &source)
}
