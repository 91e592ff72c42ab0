//! The config file that a command works on.

use std::path::Path;

use mcp_router_config::{
    Allowances, ConfigError, ConfigFile, Environment, LoadedSettings, Paths, Project,
};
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

    /// The `.mcp-router.json` of a real folder.
    pub fn project_in(&self, folder: &Path) -> Option<Project> {
        let user = self
            .file
            .load_settings_or_default()
            .unwrap_or_default()
            .settings;
        let allowances = Allowances::read(&self.paths);
        Project::read(folder, &user, &allowances, &Environment::from_process())
    }

    /// That of the current folder.
    pub fn project(&self) -> Option<Project> {
        self.project_in(&dunce::canonicalize(".").ok()?)
    }

    /// Whether `-c` names a file that does not exist, which is a mistake in the command line.
    pub fn names_missing_file(&self) -> bool {
        self.is_named && matches!(self.paths.config_file.try_exists(), Ok(false))
    }

    /// A command line for the user to run, on the same config file.
    pub fn command_line(&self, words: &[&str]) -> String {
        let file = self.paths.config_file.to_string_lossy();
        let named = ["-c", &file].into_iter().filter(|_| self.is_named);
        crate::output::shell_line(
            ["mcp-router"]
                .into_iter()
                .chain(named)
                .chain(words.iter().copied()),
        )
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
