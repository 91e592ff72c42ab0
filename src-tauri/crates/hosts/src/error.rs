//! Why a host could not be read or changed.

use std::io;
use std::path::PathBuf;

use mcp_router_config::jsonc::SyntaxError;
use mcp_router_config::{ALL_HOST_IDS, ConfigError, EditError, ResolveError};

#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error("unknown host {id:?}; the known hosts are: {}", ALL_HOST_IDS.join(", "))]
    UnknownHost { id: String },
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}; the file is unchanged", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("{}, {source}; the file was left alone, so correct it and try again", path.display())]
    Syntax { path: PathBuf, source: SyntaxError },
    #[error("in {}, \"{key}\" is not {expected}; the file was left alone, so correct it and try again", path.display())]
    Shape {
        path: PathBuf,
        key: String,
        expected: &'static str,
    },
    #[error("{} has another server called \"router\"; rename that one and try again", path.display())]
    NameTaken { path: PathBuf },
    #[error("{host} has no prompt hook; Cursor, Claude Code, Codex and Gemini CLI have")]
    NoHook { host: &'static str },
    #[error("the mcp-router program is not at {}; install the app again", path.display())]
    NoBinary { path: PathBuf },
    #[error("cannot put {name:?} back, so nothing was changed: {source}")]
    PutBack { name: String, source: ResolveError },
    #[error(transparent)]
    Config(#[from] EditError),
}

impl From<ConfigError> for HostError {
    fn from(error: ConfigError) -> Self {
        Self::Config(error.into())
    }
}

impl HostError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::UnknownHost { .. } => "unknown_host",
            Self::Read { .. } => "host_file_unreadable",
            Self::Write { .. } => "host_file_unwritable",
            Self::Syntax { .. } | Self::Shape { .. } => "host_file_invalid",
            Self::NameTaken { .. } => "host_entry_taken",
            Self::NoHook { .. } => "host_has_no_hook",
            Self::NoBinary { .. } => "router_binary_missing",
            Self::PutBack { source, .. } => source.code(),
            Self::Config(error) => error.code(),
        }
    }
}
