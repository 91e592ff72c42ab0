//! The enabled backends of one engine, kept in step with the config.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use mcp_router_config::Entry;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::{AttachedHost, Backend, Tasks};
use crate::BackendError;
use crate::changes::ChangeWatch;
use crate::remote::Remotes;
use crate::services::{Applied, Services};

/// Backends that may be starting at once without a call waiting for them.
const BACKGROUND_STARTS: usize = 12;

pub(crate) struct Backends {
    pub common: Arc<Common>,
    /// In the config's order.
    enabled: Mutex<Arc<[Arc<Backend>]>>,
    /// Whether a backend whose list is unknown starts without being asked for.
    discovers: bool,
}

/// What they have in common.
pub(crate) struct Common {
    pub services: Arc<Services>,
    pub remotes: Remotes,
    pub tasks: Tasks,
    pub changes: Arc<ChangeWatch>,
    pub(super) start_gate: Arc<Semaphore>,
    pub(super) hosts: Mutex<Vec<Arc<dyn AttachedHost>>>,
}

impl Common {
    pub(super) fn host(&self, id: u64) -> Option<Arc<dyn AttachedHost>> {
        let hosts = self.hosts.lock();
        hosts.iter().find(|host| host.id() == id).cloned()
    }
}

/// Backends for the entries that are new in a config, by name.
pub(crate) struct Newcomers(HashMap<String, Arc<Backend>>);

impl Backends {
    pub fn new(services: &Arc<Services>, discovers: bool) -> Self {
        let Services {
            paths,
            environment,
            keyring,
            redactor,
            ..
        } = &**services;
        let common = Common {
            services: services.clone(),
            remotes: Remotes::new(paths, environment, keyring, redactor),
            tasks: Tasks::default(),
            changes: ChangeWatch::new(services),
            start_gate: Arc::new(Semaphore::new(BACKGROUND_STARTS)),
            hosts: Mutex::default(),
        };
        Self {
            common: Arc::new(common),
            enabled: Mutex::default(),
            discovers,
        }
    }

    pub fn enabled(&self) -> Arc<[Arc<Backend>]> {
        self.enabled.lock().clone()
    }

    pub fn get(&self, name: &str) -> Result<Arc<Backend>, BackendError> {
        let enabled = self.enabled();
        let found = enabled.iter().find(|backend| &*backend.name == name);
        found.cloned().ok_or_else(
            || match self.common.services.applied().config.backend(name) {
                Some(_) => BackendError::new(
                    "backend_disabled",
                    format!("the server {name:?} is switched off"),
                ),
                None => BackendError::new(
                    "unknown_backend",
                    format!("router.json has no usable server named {name:?}"),
                ),
            },
        )
    }

    pub fn restart(&self, name: &str) -> Result<(), BackendError> {
        self.get(name).map(|backend| backend.restart())
    }

    /// The part of [`apply`](Self::apply) that reads the disk.
    pub fn prepare(&self, config: &Applied) -> Newcomers {
        let new = enabled_entries(config).filter(|entry| self.get(&entry.name).is_err());
        let named = new.map(|entry| (entry.name.clone(), Backend::from_cache(&self.common, entry)));
        Newcomers(named.collect())
    }

    /// Disturbs only the backends whose entry has changed, or one of whose secrets `was_replaced`.
    pub fn apply(
        &self,
        config: &Applied,
        Newcomers(mut newcomers): Newcomers,
        was_replaced: impl Fn(&str) -> bool,
    ) {
        let mut former: HashMap<_, _> = (self.enabled().iter())
            .map(|backend| (backend.name.to_string(), backend.clone()))
            .collect();
        let backend_for = |entry: Entry| {
            let Some(backend) = former.remove(&entry.name) else {
                return newcomers.remove(&entry.name);
            };
            let has_new_secret = (entry.secret_names().iter()).any(|secret| was_replaced(secret));
            if has_new_secret || backend.entry().launch_fingerprint() != entry.launch_fingerprint()
            {
                tracing::debug!(
                    "{}: its entry or one of its secrets has changed",
                    entry.name
                );
                return Some(backend.succeed_with(entry));
            }
            backend.set_entry(entry);
            Some(backend)
        };
        let enabled = enabled_entries(config).filter_map(backend_for).collect();
        *self.enabled.lock() = enabled;
        former.values().for_each(|removed| drop(removed.close()));
    }

    pub fn close(&self) {
        let enabled = std::mem::take(&mut *self.enabled.lock());
        enabled.iter().for_each(|backend| drop(backend.close()));
    }

    /// Another process, such as an import, may have listed a server since its entry was read.
    pub async fn read_missing_lists(&self) {
        let mut lacking = self.enabled().to_vec();
        lacking.retain(|backend| backend.state.lock().lacks_lists());
        let services = &self.common.services;
        if !lacking.is_empty() {
            let read = move || lacking.iter().filter(|it| it.read_cache()).count();
            if services.blocking(read).await > 0 {
                services.lists_changed();
            }
        }
    }

    pub fn hosts_folders(&self) -> Vec<PathBuf> {
        let hosts = self.common.hosts.lock().clone();
        hosts.iter().flat_map(|host| host.folders()).collect()
    }

    pub fn attach(&self, host: Arc<dyn AttachedHost>) {
        self.common.hosts.lock().push(host);
    }

    pub fn detach(&self, id: u64) {
        self.common.hosts.lock().retain(|host| host.id() != id);
        self.reconcile();
    }

    /// A host came, went or moved, or the config changed: other copies may be needed.
    pub fn reconcile(&self) {
        if self.discovers {
            self.enabled().iter().for_each(Backend::reconcile);
        }
        self.common.services.status_changed();
    }
}

fn enabled_entries(config: &Applied) -> impl Iterator<Item = Entry> {
    config.entries().filter(|entry| entry.enabled).cloned()
}
