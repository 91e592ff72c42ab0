//! Puts a changed config, or a replaced secret, into force.

mod otlp;
mod watch;

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use mcp_router_config::{Allowances, ConfigError, ConfigFile, LoadedSettings, Project, Settings};
use mcp_router_telemetry::{self as telemetry, Recorder};
use tokio::sync::Mutex;

pub(crate) use watch::follow_files;

use crate::backend::{Backends, Newcomers};
use crate::logging;
use crate::plugins::Plugins;
use crate::services::{Applied, ConfigProblems, Services};

/// An editor may leave the file missing or empty for this long while it saves.
const SAVING_TIME: Duration = Duration::from_millis(300);

/// For each secret in the keyring, a mark that changes when it is set.
type Stamps = BTreeMap<String, String>;

/// `None` if there is nothing new, as before the file is made.
pub(crate) type Reading = Result<Option<LoadedSettings>, ConfigError>;

pub(crate) struct Reloader {
    pub services: Arc<Services>,
    pub backends: Arc<Backends>,
    pub plugins: Arc<Plugins>,
    pub recorder: Arc<Recorder>,
    /// `None` for a fixed config.
    pub file: Option<ConfigFile>,
    /// Held from reading to applying, so that an older reading never overtakes a newer.
    pub stamps: Mutex<Option<Stamps>>,
    /// What the settings in force were read from.
    pub last_good_text: parking_lot::Mutex<Option<String>>,
}

/// All that a reload needs from the disk.
struct Prepared {
    /// Without a new config, the last good one stays.
    applied: Applied,
    problems: Option<ConfigProblems>,
    newcomers: Newcomers,
    /// The user has accepted a tool, or another engine has seen one change.
    records_changed: bool,
    stamps: Stamps,
}

impl Reloader {
    pub async fn reload(self: &Arc<Self>) {
        let (reloader, reader) = (self.clone(), self.clone());
        let read = move || reader.file.as_ref().map_or(Ok(None), |it| reader.read(it));
        (self.services.run(async move { reloader.load(read).await })).await;
    }

    fn read(&self, file: &ConfigFile) -> Reading {
        let had_text = self.last_good_text.lock().is_some();
        let mut text = file.filled_text()?;
        if text.is_none() && had_text && self.services.config_problems.lock().refusal.is_none() {
            std::thread::sleep(SAVING_TIME);
            text = file.filled_text()?;
        }
        let Some(text) = text else {
            let source = io::Error::new(io::ErrorKind::NotFound, "it is gone or empty");
            let path = file.path().to_owned();
            return (!had_text)
                .then_some(None)
                .ok_or(ConfigError::Read { path, source });
        };
        let loaded = file.parse(&text)?;
        *self.last_good_text.lock() = Some(text);
        Ok(Some(loaded))
    }

    /// `read` may wait for the disk.
    pub async fn load(self: &Arc<Self>, read: impl FnOnce() -> Reading + Send + 'static) {
        let (mut known_stamps, reloader) = (self.stamps.lock().await, self.clone());
        let folders = &self.services.open_folders;
        let request = folders.begin_reading(&self.backends.hosts_folders());
        let prepared = (self.services.blocking(move || reloader.prepare(read()))).await;
        let stamps_before = known_stamps.replace(prepared.stamps.clone());
        self.apply(prepared, stamps_before);
        folders.finish(request);
    }

    fn prepare(&self, reading: Reading) -> Prepared {
        let services = &self.services;
        let (config, problems) = match reading {
            Ok(Some(loaded)) => {
                services.keyring.follow(&loaded.settings);
                let config = loaded.settings.with_real_folders(&services.environment);
                let (refusal, problems) = (None, loaded.problems);
                (
                    Some(Arc::new(config)),
                    Some(ConfigProblems { refusal, problems }),
                )
            }
            Ok(None) => (None, None),
            Err(error) => {
                let (refusal, problems) = (Some(error.to_string()), error.problems().to_vec());
                (None, Some(ConfigProblems { refusal, problems }))
            }
        };
        let config = config.unwrap_or_else(|| services.applied().config.clone());
        let applied = self.with_projects(config);
        Prepared {
            newcomers: self.backends.prepare(&applied),
            records_changed: self.backends.common.changes.sync(),
            stamps: services.keyring.stamps(),
            applied,
            problems,
        }
    }

    fn with_projects(&self, config: Arc<Settings>) -> Applied {
        let (services, environment) = (&self.services, &self.services.environment);
        let allowances = Allowances::read(&services.paths);
        let read = |folder: PathBuf| Project::read(&folder, &config, &allowances, environment);
        // A program that fixes the config decides alone what runs.
        let folders = self.file.iter().flat_map(|_| services.open_folders.all());
        let projects: Vec<_> = folders.filter_map(read).map(Arc::new).collect();
        Applied {
            child_environment: environment.withholding_all(&config),
            has_projects: allowances.folders().next().is_some(),
            secrets_revision: services.applied().secrets_revision,
            projects,
            config,
        }
    }

    fn apply(&self, prepared: Prepared, stamps_before: Option<Stamps>) {
        let Prepared {
            mut applied,
            problems,
            newcomers,
            records_changed,
            stamps,
        } = prepared;
        let (services, before) = (&self.services, self.services.applied());
        if let Some(problems) = problems {
            self.report(problems);
        }
        let store_changed = applied.config.secret_store() != before.config.secret_store();
        let secrets_changed = store_changed || stamps_before.as_ref() != Some(&stamps);
        let is_same = applied.config == before.config
            && applied.projects == before.projects
            && applied.has_projects == before.has_projects;
        if (secrets_changed || !is_same) && !services.closing.is_cancelled() {
            applied.secrets_revision += u64::from(secrets_changed);
            let applied = Arc::new(applied);
            logging::follow_config(applied.config.debug);
            configure(&self.recorder, &applied);
            self.plugins.apply(&applied);
            services.applied.send_replace(applied.clone());
            let stamps_before = stamps_before.unwrap_or_default();
            let was_replaced =
                |secret: &str| store_changed || stamps_before.get(secret) != stamps.get(secret);
            otlp::apply(services, &before.config, &applied.config, was_replaced);
            self.backends.apply(&applied, newcomers, was_replaced);
            services.lists_changed();
            self.backends.reconcile();
        } else if records_changed {
            services.lists_changed();
        }
        services.status_changed();
    }

    fn report(&self, now: ConfigProblems) {
        let services = &self.services;
        let before = std::mem::replace(&mut *services.config_problems.lock(), now.clone());
        match &now.refusal {
            _ if before == now => {}
            Some(refusal) => tracing::warn!("{refusal}\nThe last good config stays in force."),
            None => now.problems.iter().for_each(|problem| {
                tracing::warn!("{}: {problem}", services.paths.config_file.display())
            }),
        }
        // The model is told of a refusal.
        if before.refusal != now.refusal {
            services.lists_changed();
        }
    }
}

fn configure(recorder: &Recorder, applied: &Applied) {
    let config = &applied.config;
    recorder.configure(telemetry::Settings {
        enabled: config.telemetry.enabled,
        store_queries: config.telemetry.store_queries,
        retention_days: config.telemetry.retention_days,
        max_megabytes: config.telemetry.max_megabytes,
    });
    let enabled = applied.entries().filter(|entry| entry.enabled);
    recorder.set_servers(enabled.map(|entry| entry.name.clone()));
}
