//! router.json on disk.

use std::path::{Path, PathBuf};

use crate::model::parse::parse_config;
use crate::{ConfigError, Loaded, LoadedSettings, Settings, jsonc, read_text};

/// The largest router.json that is read.
pub const MAX_CONFIG_BYTES: usize = 4 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigFile {
    path: PathBuf,
}

impl ConfigFile {
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self {
            path: crate::paths::absolute(path.as_ref()),
        }
    }

    /// Always absolute.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads a file that must exist, as one named with `-c` must.
    pub fn load_settings(&self) -> Result<LoadedSettings, ConfigError> {
        self.parse(&self.required_text()?)
    }

    /// Reads the file, and takes a missing one for `{}`.
    pub fn load_settings_or_default(&self) -> Result<LoadedSettings, ConfigError> {
        self.parse(&self.text()?)
    }

    /// Reads the file again. `None` means that it is missing or empty, as it is while an editor
    /// saves it, so the last settings should stay in force.
    pub fn reload_settings(&self) -> Result<Option<LoadedSettings>, ConfigError> {
        self.filled_text()?
            .map(|text| self.parse(&text))
            .transpose()
    }

    /// Like [`Self::load_settings`], but refuses what [`parse`](crate::parse) refuses.
    pub fn load(&self) -> Result<Loaded, ConfigError> {
        self.parse_config(&self.required_text()?, "ConfigFile::load_settings")
    }

    /// Like [`Self::load_settings_or_default`], but refuses what [`parse`](crate::parse) refuses.
    pub fn load_or_default(&self) -> Result<Loaded, ConfigError> {
        self.parse_config(&self.text()?, "ConfigFile::load_settings_or_default")
    }

    /// Like [`Self::reload_settings`], but refuses what [`parse`](crate::parse) refuses.
    pub fn reload(&self) -> Result<Option<Loaded>, ConfigError> {
        let parse = |text: String| self.parse_config(&text, "ConfigFile::reload_settings");
        self.filled_text()?.map(parse).transpose()
    }

    fn required_text(&self) -> Result<String, ConfigError> {
        let path = self.path.clone();
        self.read()?.ok_or(ConfigError::Missing { path })
    }

    /// `None` if the file is missing or empty.
    pub fn filled_text(&self) -> Result<Option<String>, ConfigError> {
        let is_filled = |text: &String| !jsonc::without_bom(text).trim().is_empty();
        Ok(self.read()?.filter(is_filled))
    }

    pub(crate) fn read(&self) -> Result<Option<String>, ConfigError> {
        read_text(&self.path, MAX_CONFIG_BYTES).map_err(|source| ConfigError::Read {
            path: self.path.clone(),
            source,
        })
    }

    /// Reads a text as this file's, so that an error names it.
    pub fn parse(&self, text: &str) -> Result<LoadedSettings, ConfigError> {
        Settings::parse(text).map_err(|error| self.with_path(error))
    }

    pub(crate) fn parse_config(&self, text: &str, instead: &str) -> Result<Loaded, ConfigError> {
        parse_config(text, instead).map_err(|error| self.with_path(error))
    }

    fn with_path(&self, error: ConfigError) -> ConfigError {
        match error {
            ConfigError::Invalid { problem, .. } => ConfigError::Invalid {
                path: self.path.clone(),
                problem,
            },
            other => other,
        }
    }
}
