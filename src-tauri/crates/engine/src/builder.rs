//! Sets an engine up and starts it.

use std::sync::Arc;

use mcp_router_config::{Config, ConfigError, ConfigFile, Environment, Loaded, Paths};
use mcp_router_routing::Encoder;
use mcp_router_telemetry::{Recorder, RoutingEvent, database_in};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::Engine;
use crate::engine::{Inner, RoutingCallback};
use crate::host::Confirmations;
use crate::pipeline::Semantic;
use crate::plugins::Plugin;
use crate::reload::Source;
use crate::services::Services;
use crate::usage::Usage;

/// From [`Engine::builder`].
#[must_use]
pub struct EngineBuilder {
    paths: Paths,
    config: Option<Config>,
    environment: Option<Environment>,
    allows_missing_file: bool,
    asks_user: bool,
    discovers: bool,
    wants_encoder: bool,
    plugins: Vec<Arc<dyn Plugin>>,
    encoder: Option<Arc<dyn Encoder>>,
    on_routing: Option<RoutingCallback>,
}

impl Engine {
    /// An engine that follows `paths.config_file`, and keeps its caches and history in the other paths.
    pub fn builder(paths: Paths) -> EngineBuilder {
        EngineBuilder {
            paths,
            config: None,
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
}

impl EngineBuilder {
    /// A fixed config. The file is then neither read nor watched.
    pub fn config(self, config: Config) -> Self {
        Self {
            config: Some(config),
            ..self
        }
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
    pub async fn start(self) -> Result<Engine, ConfigError> {
        let file = self
            .config
            .is_none()
            .then(|| ConfigFile::new(&self.paths.config_file));
        let loaded = match (&file, self.config) {
            (Some(file), _) if self.allows_missing_file => file.load_or_default(),
            (Some(file), _) => Ok(file.load()?),
            (None, config) => Ok(Loaded {
                config: config.unwrap_or_default(),
                problems: Vec::new(),
            }),
        };
        let usage = Arc::new(Usage::load(&self.paths.data_dir));
        let recorder = Recorder::new(database_in(&self.paths.data_dir), Default::default());
        let telemetry_written = watch::Sender::new(());
        let written = telemetry_written.clone();
        recorder.on_written(move || written.send_replace(()));
        let environment = self.environment.unwrap_or_else(Environment::from_process);
        let engine = Engine(Arc::new(Inner {
            services: Arc::new(Services::new(self.paths, environment, self.plugins)),
            source: Source::new(file),
            backends: Mutex::default(),
            catalogue: Mutex::default(),
            discovers: self.discovers,
            semantic: Semantic::new(self.encoder, self.wants_encoder),
            most_used_at_start: usage.most_used(),
            usage,
            recorder,
            telemetry_written,
            on_routing: self.on_routing,
            parked: Default::default(),
            confirmations: self.asks_user.then(Confirmations::default),
            recent_prompts: Default::default(),
            closing: CancellationToken::new(),
        }));
        engine.adopt(loaded.map(Some), engine.services().keyring.stamps());
        let background = engine.clone();
        engine.spawn(async move {
            let saving = background.0.usage.keep_saved(background.services());
            tokio::join!(
                background.watch_files(),
                background.keep_semantic_index(),
                saving
            );
        });
        Ok(engine)
    }
}
