//! Sets an engine up and starts it.

use std::sync::Arc;

use mcp_router_config::{
    Config, ConfigError, ConfigFile, Environment, LoadedSettings, Paths, Settings,
};
use mcp_router_routing::Encoder;
use mcp_router_telemetry::{Recorder, RoutingEvent, database_in};
use tokio::sync::watch;

use super::Engine;
use crate::backend::Backends;
use crate::catalogue::Catalogue;
use crate::control::Control;
use crate::host::Hosts;
use crate::learning::Lessons;
use crate::plugins::{Plugin, Plugins};
use crate::reload::{Reloader, follow_files};
use crate::search::{RoutingCallback, Search, Semantic};
use crate::services::Services;
use crate::tools::{self, Confirmations, Dispatcher};
use crate::usage::Usage;

/// From [`Engine::builder`].
#[must_use]
pub struct EngineBuilder {
    paths: Paths,
    settings: Option<Settings>,
    environment: Option<Environment>,
    allows_missing_file: bool,
    asks_user: bool,
    discovers: bool,
    wants_encoder: bool,
    plugins: Vec<Arc<dyn Plugin>>,
    encoder: Option<Arc<dyn Encoder>>,
    on_routing: Option<RoutingCallback>,
}

impl EngineBuilder {
    pub(super) fn new(paths: Paths) -> Self {
        Self {
            paths,
            settings: None,
            environment: None,
            allows_missing_file: false,
            asks_user: false,
            discovers: true,
            wants_encoder: true,
            plugins: Vec::new(),
            encoder: None,
            on_routing: None,
        }
    }

    /// Fixed settings. The file is then neither read nor watched.
    pub fn settings(self, settings: Settings) -> Self {
        Self {
            settings: Some(settings),
            ..self
        }
    }

    /// Like [`settings`](Self::settings), for a config without later keys.
    pub fn config(self, config: Config) -> Self {
        self.settings(config.into())
    }

    /// Where `PATH` and `${env:…}` come from, in place of this process.
    pub fn environment(self, environment: Environment) -> Self {
        Self {
            environment: Some(environment),
            ..self
        }
    }

    /// Starts with no backends if the file is missing or broken. [`Engine::status`] says what is wrong with it.
    pub fn allow_missing_file(self) -> Self {
        Self {
            allows_missing_file: true,
            ..self
        }
    }

    /// The program shows [`Status::confirmations`](crate::Status::confirmations) to the user.
    pub fn asks_user(self) -> Self {
        Self {
            asks_user: true,
            ..self
        }
    }

    /// Starts only the backends that are called or checked, and not those whose lists are unknown.
    pub fn on_demand_only(self) -> Self {
        Self {
            discovers: false,
            ..self
        }
    }

    /// Loads and downloads no encoder, whatever the config says.
    pub fn without_encoder(self) -> Self {
        Self {
            wants_encoder: false,
            ..self
        }
    }

    pub fn plugin(mut self, plugin: impl Plugin + 'static) -> Self {
        self.plugins.push(Arc::new(plugin));
        self
    }

    /// Takes the place of the configured encoder.
    pub fn encoder(self, encoder: impl Encoder + 'static) -> Self {
        Self {
            encoder: Some(Arc::new(encoder)),
            ..self
        }
    }

    /// Called with every routing decision, whether or not it is stored. It must not block.
    pub fn on_routing(self, callback: impl Fn(&RoutingEvent) + Send + Sync + 'static) -> Self {
        Self {
            on_routing: Some(Box::new(callback)),
            ..self
        }
    }

    /// Returns at once: backends start, and the encoder loads, in the background.
    pub async fn start(mut self) -> Result<Engine, ConfigError> {
        let environment = self
            .environment
            .take()
            .unwrap_or_else(Environment::from_process);
        let services = Arc::new(Services::new(self.paths.clone(), environment));
        let (fixed, allows_missing_file) = (self.settings.take(), self.allows_missing_file);
        let file = fixed
            .is_none()
            .then(|| ConfigFile::new(&self.paths.config_file));
        let (source, data_dir) = (file.clone(), self.paths.data_dir.clone());
        let read = move || {
            let loaded = match source {
                Some(file) if allows_missing_file => file.load_settings_or_default(),
                Some(file) => Ok(file.load_settings()?),
                None => Ok(LoadedSettings::from(fixed.unwrap_or_default())),
            };
            Ok::<_, ConfigError>((loaded, Usage::load(&data_dir)))
        };
        let (loaded, usage) = services.blocking(read).await?;
        let engine = self.assemble(services, file, usage);
        engine.control.reloader.load(|| loaded.map(Some)).await;
        let control = engine.control.clone();
        engine.control.services.spawn(async move {
            tokio::join!(
                follow_files(&control.reloader),
                control.search.semantic.keep_ready(),
                control.search.keep_lessons_ready(),
                control.search.usage.keep_saved(&control.services),
            );
        });
        Ok(engine)
    }

    /// Builds the parts from the bottom up.
    fn assemble(self, services: Arc<Services>, file: Option<ConfigFile>, usage: Usage) -> Engine {
        let recorder = Arc::new(Recorder::new(
            database_in(&self.paths.data_dir),
            Default::default(),
        ));
        let telemetry_written = watch::Sender::new(());
        let written = telemetry_written.clone();
        recorder.on_written(move || written.send_replace(()));
        let backends = Arc::new(Backends::new(&services, self.discovers));
        let catalogue = Arc::new(Catalogue::new(backends.clone(), tools::own_names));
        let plugins = Arc::new(Plugins::new(self.plugins, &self.paths.log_dir));
        let search = Search {
            services: services.clone(),
            semantic: Arc::new(Semantic::new(
                catalogue.clone(),
                self.encoder,
                self.wants_encoder,
            )),
            catalogue,
            plugins: plugins.clone(),
            usage: Arc::new(usage),
            lessons: Lessons::in_folder(&self.paths.data_dir),
            recorder: recorder.clone(),
            on_routing: self.on_routing,
            size_of_list: tools::size_of_list,
            router_model: Default::default(),
        };
        let hosts = Hosts::new(Dispatcher {
            search: Arc::new(search),
            results: Arc::default(),
            recent: tools::RecentCalls::new(&services),
            confirmations: self.asks_user.then(|| Confirmations::new(&services)),
        });
        let reloader = Reloader {
            services,
            backends,
            plugins,
            recorder,
            file,
            stamps: Default::default(),
            last_good_text: Default::default(),
        };
        Engine {
            control: Arc::new(Control::new(Arc::new(hosts), Arc::new(reloader))),
            telemetry_written,
        }
    }
}
