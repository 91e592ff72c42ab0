//! Why a store of secrets cannot be opened, told apart by what mends it.

use std::path::PathBuf;

use crate::KeyringError;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StoreFault {
    #[error(
        "{} cannot be opened, since the variable {variable} is not set; export the passphrase in it from your shell's profile, and start the router again", path.display()
    )]
    NoPassphrase { path: PathBuf, variable: String },
    #[error(
        "the passphrase in {variable} does not open {}; the file was left alone, so correct the variable and start the router again", path.display()
    )]
    WrongPassphrase { path: PathBuf, variable: String },
    #[error(
        "{} is damaged or is no file of secrets: {reason}; it was left alone, so restore it, or move it away to start anew", path.display()
    )]
    Damaged { path: PathBuf, reason: String },
    #[error(transparent)]
    Other(#[from] KeyringError),
}

impl From<StoreFault> for KeyringError {
    fn from(fault: StoreFault) -> Self {
        match fault {
            StoreFault::Other(error) => error,
            fault => failed(fault),
        }
    }
}

pub(super) fn failed(reason: impl ToString) -> KeyringError {
    let reason = reason.to_string();
    KeyringError::Failed { reason }
}
