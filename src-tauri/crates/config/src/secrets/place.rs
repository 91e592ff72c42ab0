//! Reading and writing one value, in whichever store.

use std::sync::Arc;

use keyring_core::CredentialStore;
use secrecy::{ExposeSecret, SecretString};

use super::age_file::AgeFile;
use super::command::SecretCommand;
use super::store::Store;
use crate::{Keyring, KeyringError};

#[derive(Clone, Default)]
pub(super) enum Place {
    #[default]
    Platform,
    Memory(Arc<CredentialStore>),
    File(Arc<AgeFile>),
    Command(Arc<SecretCommand>),
}

impl Place {
    pub fn get(&self, key: &str) -> Result<Option<SecretString>, KeyringError> {
        match self {
            Self::File(file) => Ok(file.secrets()?.get(key).cloned()),
            Self::Command(_) if is_reserved(key) => Ok(None),
            Self::Command(command) => command.get(key).map(Some),
            _ => Ok(self.credentials()?.get(key)?.map(SecretString::from)),
        }
    }

    /// Sets or removes a value, and gives the one that it had.
    pub fn replace(
        &self,
        key: &str,
        value: Option<&SecretString>,
    ) -> Result<Option<SecretString>, KeyringError> {
        let store = match self {
            Self::File(file) => return file.replace(key, value),
            // It holds no sign-in, so a server that has had one elsewhere can be removed.
            Self::Command(_) if is_reserved(key) && value.is_none() => return Ok(None),
            Self::Command(command) => return Err(command.read_only()),
            _ => self.credentials()?,
        };
        // A value that cannot be read can still be replaced.
        let before = store.get(key).ok().flatten();
        match value {
            Some(value) => store.set(key, value.expose_secret())?,
            None => _ = store.remove(key)?,
        }
        Ok(before.map(SecretString::from))
    }

    fn credentials(&self) -> Result<Store, KeyringError> {
        if let Self::Memory(store) = self {
            return Ok(Store(store.clone()));
        }
        Store::of_platform().map_err(|error| {
            let cause = std::error::Error::source(&error).unwrap_or(&error);
            let reason = cause.to_string();
            KeyringError::Absent { reason }
        })
    }
}

/// A colon is not allowed in the names of the user's secrets.
pub(super) fn reserved(key: &str) -> String {
    format!("reserved:{key}")
}

pub(super) fn is_reserved(key: &str) -> bool {
    Keyring::check_name(key).is_err()
}
