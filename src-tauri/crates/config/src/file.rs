//! router.json on disk.

use std::path::{Path, PathBuf};

use crate::{ConfigError, Loaded, jsonc, parse, read_text};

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
    pub fn load(&self) -> Result<Loaded, ConfigError> {
        let path = self.path.clone();
        self.parse(&self.read()?.ok_or(ConfigError::Missing { path })?)
    }

    /// Reads the file, and takes a missing one for `{}`.
    pub fn load_or_default(&self) -> Result<Loaded, ConfigError> {
        self.parse(&self.read()?.unwrap_or_default())
    }

    /// Reads the file again. `None` means that it is missing or empty, as it is while an editor
    /// saves it, so the last config should stay in force.
    pub fn reload(&self) -> Result<Option<Loaded>, ConfigError> {
        let text = self
            .read()?
            .filter(|text| !jsonc::without_bom(text).trim().is_empty());
        text.map(|text| self.parse(&text)).transpose()
    }

    pub(crate) fn read(&self) -> Result<Option<String>, ConfigError> {
        read_text(&self.path, MAX_CONFIG_BYTES).map_err(|source| ConfigError::Read {
            path: self.path.clone(),
            source,
        })
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Loaded, ConfigError> {
        parse(text).map_err(|error| match error {
            ConfigError::Invalid { problem, .. } => ConfigError::Invalid {
                path: self.path.clone(),
                problem,
            },
            other => other,
        })
    }
}
