//! The config file that a command works on.

use std::path::Path;

use mcp_router_config::{ConfigError, ConfigFile, LoadedSettings, Paths};
use mcp_router_engine::{Engine, EngineBuilder, limits, logging};

pub struct Context {
    pub paths: Paths,
    pub file: ConfigFile,
    /// A file named with `-c` must exist. The default one need not.
    is_named: bool,
}

impl Context {
    pub fn new(config: Option<&Path>, debug: bool) -> Result<Self, ConfigError> {
        let paths = Paths::discover(config)?;
        logging::start(&paths, debug);
        Ok(Self {
            file: ConfigFile::new(&paths.config_file),
            paths,
            is_named: config.is_some(),
        })
    }

    pub fn load(&self) -> Result<LoadedSettings, ConfigError> {
        if self.is_named {
            self.file.load_settings()
        } else {
            self.file.load_settings_or_default()
        }
    }

    /// Whether `-c` names a file that does not exist, which is a mistake in the command line.
    pub fn names_missing_file(&self) -> bool {
        self.is_named && matches!(self.paths.config_file.try_exists(), Ok(false))
    }

    /// For an engine in this process.
    pub fn engine(&self) -> EngineBuilder {
        limits::raise_open_file_limit();
        let builder = Engine::builder(self.paths.clone());
        if self.is_named || self.paths.config_file.exists() {
            builder
        } else {
            builder.allow_missing_file()
        }
    }
}
