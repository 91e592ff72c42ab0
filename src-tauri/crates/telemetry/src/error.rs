//! What can go wrong with the history file.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub enum TelemetryError {
    #[error(
        "the history in {} is damaged. Clear the history (`mcp-router telemetry --clear`) to set it aside and start a new one",
        path.display()
    )]
    Damaged { path: PathBuf },
    #[error(
        "the history in {} was written by a newer MCP Router (schema {version}). Upgrade, or move that file away",
        path.display()
    )]
    NewerSchema { path: PathBuf, version: u32 },
    #[error("could not use the history in {}: {cause}. Check the folder's permissions and free space", path.display())]
    Database {
        path: PathBuf,
        cause: rusqlite::Error,
    },
    #[error("could not use {}: {cause}. Check the folder's permissions and free space", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("could not write the events out: {0}")]
    Export(io::Error),
}

impl TelemetryError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Damaged { .. } => "telemetry_damaged",
            Self::NewerSchema { .. } => "telemetry_newer_schema",
            Self::Database { .. } => "telemetry_database",
            Self::File { .. } => "telemetry_file",
            Self::Export(_) => "telemetry_export",
        }
    }

    pub(crate) fn database(path: &Path, cause: rusqlite::Error) -> Self {
        let path = path.to_owned();
        match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged { path },
            _ => Self::Database { path, cause },
        }
    }

    pub(crate) fn file(path: &Path, cause: io::Error) -> Self {
        Self::File {
            path: path.to_owned(),
            cause,
        }
    }
}
