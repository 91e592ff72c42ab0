//! From the text of router.json to [`Settings`] and a list of problems.

use super::reader::read;
use crate::jsonc::SyntaxError;
use crate::{Config, ConfigError, Problem, Settings, Severity};

pub const MAX_BACKENDS: usize = 1000;

/// A usable config, and what was wrong with the parts that it leaves out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loaded {
    pub config: Config,
    pub problems: Vec<Problem>,
}

/// Usable settings, and what was wrong with the parts that they leave out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LoadedSettings {
    pub settings: Settings,
    pub problems: Vec<Problem>,
}

impl From<Settings> for LoadedSettings {
    fn from(settings: Settings) -> Self {
        let problems = Vec::new();
        Self { settings, problems }
    }
}

impl Settings {
    /// Reads the text of a router.json.
    ///
    /// A bad server or plugin is left out and reported. A syntax error or a wrong setting refuses the
    /// whole text, since a default in the place of `disabledTools` would allow what the user forbade.
    ///
    /// ```
    /// let loaded = mcp_router_config::Settings::parse(r#"{"mcpServers": {
    ///     "memory": {"command": "npx -y @modelcontextprotocol/server-memory"}, // comments are fine
    ///     "typo": {"comand": "npx"},
    /// }}"#)?;
    /// assert_eq!(loaded.settings.entries().len(), 1);
    /// assert_eq!(loaded.problems[0].backend.as_deref(), Some("typo"));
    /// # Ok::<(), mcp_router_config::ConfigError>(())
    /// ```
    pub fn parse(text: &str) -> Result<LoadedSettings, ConfigError> {
        read(text, None, None).map_err(invalid)
    }
}

/// Like [`Settings::parse`], but refuses a text with a key that a [`Config`] cannot hold, if its
/// loss would lift a guard or change what runs.
pub fn parse(text: &str) -> Result<Loaded, ConfigError> {
    parse_config(text, "Settings::parse")
}

/// `instead` names the function that would lose no key.
pub(crate) fn parse_config(text: &str, instead: &str) -> Result<Loaded, ConfigError> {
    let LoadedSettings { settings, problems } = read(text, Some(instead), None).map_err(invalid)?;
    let config = settings.config().clone();
    Ok(Loaded { config, problems })
}

/// For a project's file, which may have only these top-level keys.
pub(crate) fn parse_project(text: &str, keys: &[&str]) -> Result<LoadedSettings, Problem> {
    read(text, None, Some(keys))
}

fn invalid(problem: Problem) -> ConfigError {
    let path = "router.json".into();
    ConfigError::Invalid { path, problem }
}

impl From<SyntaxError> for Problem {
    fn from(
        SyntaxError {
            line,
            column,
            message,
        }: SyntaxError,
    ) -> Self {
        Self {
            severity: Severity::Error,
            backend: None,
            line,
            column,
            message,
        }
    }
}
