//! What can be wrong with router.json.

use std::path::PathBuf;
use std::{fmt, io};

use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    /// The entry or file is not used.
    Error,
    /// It is used, but probably not as intended.
    Warning,
}

/// One finding, with its place in the file. It never quotes a value, which may be a token.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub severity: Severity,
    pub backend: Option<String>,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: ", self.line, self.column)?;
        if let Some(backend) = &self.backend {
            write!(f, "server {backend:?}: ")?;
        }
        f.write_str(&self.message)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("cannot find your home folder; set HOME")]
    NoHome,
    #[error("{} does not exist; create it, or name another file with -c", path.display())]
    Missing { path: PathBuf },
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}; the file is unchanged", path.display())]
    Write { path: PathBuf, source: io::Error },
    /// A syntax error or a wrong setting, for which the whole file is refused.
    #[error("{}, {problem}", path.display())]
    Invalid { path: PathBuf, problem: Problem },
}

impl ConfigError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::NoHome => "no_home",
            Self::Missing { .. } => "config_missing",
            Self::Read { .. } => "config_unreadable",
            Self::Write { .. } => "config_unwritable",
            Self::Invalid { .. } => "config_invalid",
        }
    }

    /// The place in the file, if the error has one.
    pub fn problems(&self) -> &[Problem] {
        match self {
            Self::Invalid { problem, .. } => std::slice::from_ref(problem),
            _ => &[],
        }
    }
}

/// Why a value in an entry cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct EntryError {
    /// The keys that lead from the entry to the value at fault.
    pub at: Vec<String>,
    pub message: String,
}

impl EntryError {
    pub(crate) fn new(at: &[&str], message: impl Into<String>) -> Self {
        Self {
            at: at.iter().map(|&key| key.to_owned()).collect(),
            message: message.into(),
        }
    }

    /// The same, placed from further out.
    pub(crate) fn within(mut self, base: &[&str]) -> Self {
        self.at
            .splice(0..0, base.iter().map(|&step| step.to_owned()));
        self
    }

    pub fn code(&self) -> &'static str {
        "entry_invalid"
    }
}
