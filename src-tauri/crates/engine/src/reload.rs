//! Puts a changed config, or a replaced secret, into force, and disturbs only the backends concerned.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use mcp_router_config::{Config, ConfigError, ConfigFile, Loaded, Problem};
use mcp_router_telemetry as telemetry;
use parking_lot::Mutex;

use crate::backend::Backend;
use crate::services::Settings;
use crate::{Engine, logging};

/// For each secret in the keyring, a mark that changes when it is set.
type Stamps = BTreeMap<String, String>;

pub(crate) struct Source {
    /// `None` for a fixed config.
    pub file: Option<ConfigFile>,
    pub complaints: Mutex<Complaints>,
    stamps: Mutex<Option<Stamps>>,
    /// Held from reading to adopting, so that an older reading never overtakes a newer.
    reading: tokio::sync::Mutex<()>,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Complaints {
    pub refusal: Option<String>,
    pub problems: Vec<Problem>,
}

impl Source {
    pub fn new(file: Option<ConfigFile>) -> Self {
        Self {
            file,
            complaints: Mutex::default(),
            stamps: Mutex::default(),
            reading: Default::default(),
        }
    }
}

impl Engine {
    /// Reads router.json and the list of secrets now, without waiting for the watcher to see a change.
    pub async fn reload(&self) {
        let engine = self.clone();
        self.run(async move {
            let _reading = engine.0.source.reading.lock().await;
            let (file, keyring) = (
                engine.0.source.file.clone(),
                engine.services().keyring.clone(),
            );
            let read = move || {
                (
                    file.map_or(Ok(None), |file| file.reload()),
                    keyring.stamps(),
                )
            };
            let (loaded, stamps) = engine.services().blocking(read).await;
            engine.adopt(loaded, stamps);
        })
        .await;
    }

    /// Without a new config, the last good one stays.
    pub(crate) fn adopt(&self, loaded: Result<Option<Loaded>, ConfigError>, stamps: Stamps) {
        let config = match loaded {
            Ok(Some(Loaded { config, problems })) => {
                self.complain(Complaints {
                    refusal: None,
                    problems,
                });
                Arc::new(config)
            }
            Ok(None) => self.config(),
            Err(error) => {
                self.complain(Complaints {
                    refusal: Some(error.to_string()),
                    problems: error.problems().to_vec(),
                });
                self.config()
            }
        };
        let before = self.0.source.stamps.lock().replace(stamps.clone());
        let secrets_changed = before.as_ref() != Some(&stamps);
        if (secrets_changed || config != self.config()) && !self.0.closing.is_cancelled() {
            let before = before.unwrap_or_default();
            self.apply_settings(&config, secrets_changed);
            self.apply_backends(&config, |secret| before.get(secret) != stamps.get(secret));
            self.services().lists_changed();
            self.hosts_changed();
        }
        self.services().status_changed();
    }

    fn complain(&self, complaints: Complaints) {
        let before = std::mem::replace(&mut *self.0.source.complaints.lock(), complaints.clone());
        match &complaints.refusal {
            _ if before == complaints => {}
            Some(refusal) => tracing::warn!("{refusal}\nThe last good config stays in force."),
            None => complaints.problems.iter().for_each(|problem| {
                tracing::warn!("{}: {problem}", self.paths().config_file.display())
            }),
        }
    }

    fn apply_settings(&self, config: &Arc<Config>, secrets_changed: bool) {
        let (services, recorder) = (self.services(), &self.0.recorder);
        logging::follow_config(config.debug);
        recorder.configure(telemetry::Settings {
            enabled: config.telemetry.enabled,
            store_queries: config.telemetry.store_queries,
            retention_days: config.telemetry.retention_days,
            max_megabytes: config.telemetry.max_megabytes,
        });
        recorder.set_servers(
            config
                .backends
                .iter()
                .filter(|entry| entry.enabled)
                .map(|entry| entry.name.clone()),
        );
        let before = services.settings();
        services.settings.send_replace(Arc::new(Settings {
            config: config.clone(),
            child_environment: services.environment.withholding(config),
            plugins: before.plugins.reloaded(config),
            secrets_revision: before.secrets_revision + u64::from(secrets_changed),
            router_model_client: Default::default(),
        }));
    }

    fn apply_backends(&self, config: &Config, was_replaced: impl Fn(&str) -> bool) {
        let mut former: HashMap<_, _> = self
            .backends()
            .iter()
            .map(|backend| (backend.name.to_string(), backend.clone()))
            .collect();
        let backends = config
            .backends
            .iter()
            .filter(|entry| entry.enabled)
            .cloned()
            .map(|entry| {
                let Some(backend) = former.remove(&entry.name) else {
                    return Backend::new(self.services(), entry);
                };
                let old = backend.entry();
                let has_new_secret = entry
                    .secret_names()
                    .iter()
                    .any(|secret| was_replaced(secret));
                if has_new_secret
                    || old.launch_fingerprint() != entry.launch_fingerprint()
                    || old.shared != entry.shared
                {
                    tracing::debug!(
                        "{}: its entry or one of its secrets has changed",
                        entry.name
                    );
                    return backend.succeed_with(entry);
                }
                backend.set_entry(entry);
                backend
            });
        let backends = backends.collect();
        *self.0.backends.lock() = backends;
        former
            .into_values()
            .for_each(|removed| drop(removed.close()));
    }
}
