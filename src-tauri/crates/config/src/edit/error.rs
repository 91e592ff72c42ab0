//! Why an edit was not made.

use crate::{ConfigError, EntryError, KeyringError};

/// After any of these, router.json is as it was.
#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Entry(#[from] EntryError),
    #[error(transparent)]
    Keyring(#[from] KeyringError),
    #[error("router.json has no server called {name:?}")]
    NoSuchBackend { name: String },
    #[error("there is already a server called {name:?}; choose another name")]
    NameTaken { name: String },
    #[error("router.json was changed elsewhere since this was opened; look at that change first")]
    Conflict,
}

impl EditError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Config(error) => error.code(),
            Self::Entry(error) => error.code(),
            Self::Keyring(error) => error.code(),
            Self::NoSuchBackend { .. } => "no_such_backend",
            Self::NameTaken { .. } => "name_taken",
            Self::Conflict => "conflict",
        }
    }
}
