//! The OS keyring, behind a time-out.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use keyring_core::CredentialStore;
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};

use super::index;
use super::store::Store;
use crate::Paths;
use crate::transaction::{self, UndoError};

pub const MAX_SECRET_BYTES: usize = 64 << 10;
const MAX_NAME_LEN: usize = 100;
const READ_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer, since the user is there to answer an unlock dialog.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyringError {
    #[error(
        "the keyring is locked or does not answer; unlock it and try again, or use ${{env:NAME}} or \"envFile\" instead"
    )]
    Locked,
    #[error(
        "no keyring is available ({reason}); where there is none, as over SSH or in WSL, use ${{env:NAME}} or \"envFile\" instead"
    )]
    Absent { reason: String },
    #[error("the keyring refused the request: {reason}")]
    Failed { reason: String },
    #[error("a secret's name is 1 to 100 letters, digits and _ - . / characters")]
    BadName,
    #[error("a secret's value must not be empty or larger than 64 KiB")]
    BadValue,
    #[error("the keyring was changed, but {} could not be written: {reason}", path.display())]
    Index { path: PathBuf, reason: String },
}

impl KeyringError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Locked => "keyring_locked",
            Self::Absent { .. } => "keyring_absent",
            Self::Failed { .. } => "keyring_failed",
            Self::BadName => "bad_secret_name",
            Self::BadValue => "bad_secret_value",
            Self::Index { .. } => "secret_index_unwritable",
        }
    }
}

impl From<keyring_core::Error> for KeyringError {
    fn from(error: keyring_core::Error) -> Self {
        match error {
            keyring_core::Error::NoStorageAccess(_) => Self::Locked,
            other => Self::Failed {
                reason: other.to_string(),
            },
        }
    }
}

/// Every method that reaches the keyring blocks, and gives up if it does not answer.
#[derive(Clone)]
pub struct Keyring {
    index: PathBuf,
    stand_in: Option<Arc<CredentialStore>>,
    /// Held during each request, so that a locked keyring shows one dialog and not one a server.
    turn: Arc<Mutex<()>>,
}

impl std::fmt::Debug for Keyring {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Keyring").finish_non_exhaustive()
    }
}

impl Keyring {
    /// The OS keyring. Nothing is opened until a secret is needed.
    pub fn new(paths: &Paths) -> Self {
        Self {
            index: paths.secret_index(),
            stand_in: None,
            turn: Arc::default(),
        }
    }

    /// A keyring that lasts as long as its clones, for programs that bring their own secrets.
    pub fn in_memory(paths: &Paths) -> Self {
        let store = keyring_core::mock::Store::new().expect("a store in memory needs nothing");
        Self {
            stand_in: Some(store),
            ..Self::new(paths)
        }
    }

    pub fn check_name(name: &str) -> Result<(), KeyringError> {
        let allowed = |c: char| c.is_alphanumeric() || "_-./".contains(c);
        let valid = (1..=MAX_NAME_LEN).contains(&name.chars().count()) && name.chars().all(allowed);
        valid.then_some(()).ok_or(KeyringError::BadName)
    }

    pub fn get(&self, name: &str) -> Result<Option<SecretString>, KeyringError> {
        Self::check_name(name)?;
        self.read(name.to_owned())
    }

    pub fn set(&self, name: &str, value: &SecretString) -> Result<(), KeyringError> {
        Self::check_name(name)?;
        if !(1..=MAX_SECRET_BYTES).contains(&value.expose_secret().len()) {
            return Err(KeyringError::BadValue);
        }
        self.write(name.to_owned(), Some(value.clone())).map(drop)
    }

    /// Returns whether there was such a secret.
    pub fn remove(&self, name: &str) -> Result<bool, KeyringError> {
        Self::check_name(name)?;
        let was_listed = self.stamps().contains_key(name);
        Ok(self.write(name.to_owned(), None)? || was_listed)
    }

    /// The names of the user's secrets, sorted. This works while the keyring is locked.
    pub fn list(&self) -> Vec<String> {
        self.stamps().into_keys().collect()
    }

    /// For each name, a stamp that changes whenever the secret is set. See [`Paths::secret_index`].
    pub fn stamps(&self) -> BTreeMap<String, String> {
        index::read(&self.index)
    }

    /// Reads a value of the router's own, which no entry can name and no list shows.
    pub fn get_reserved(&self, key: &str) -> Result<Option<SecretString>, KeyringError> {
        self.read(reserved(key))
    }

    pub fn set_reserved(&self, key: &str, value: &SecretString) -> Result<(), KeyringError> {
        self.write(reserved(key), Some(value.clone())).map(drop)
    }

    pub fn remove_reserved(&self, key: &str) -> Result<bool, KeyringError> {
        self.write(reserved(key), None)
    }

    /// Sets or removes a value, and says whether there was one.
    fn write(&self, key: String, value: Option<SecretString>) -> Result<bool, KeyringError> {
        let (this, job_key, job_value) = (self.clone(), key.clone(), value.clone());
        // The index is written by the same job, which may outlast the time-out.
        let (before, indexed) = self.request(WRITE_TIMEOUT, move |store| {
            // A value that cannot be read can still be replaced.
            let before = store.get(&job_key).ok().flatten();
            match &job_value {
                Some(value) => store.set(&job_key, value.expose_secret())?,
                None => _ = store.remove(&job_key)?,
            }
            let indexed = match Self::check_name(&job_key) {
                Ok(()) => this.record(&job_key, job_value.is_some()),
                Err(_) => Ok(()),
            };
            Ok((before.map(SecretString::from), indexed))
        })?;
        let (this, existed) = (self.clone(), before.is_some());
        if !is_same(&before, &value) {
            transaction::note(0, move || this.undo_write(&key, &before, &value));
        }
        indexed.map(|()| existed)
    }

    fn undo_write(
        &self,
        key: &str,
        before: &Option<SecretString>,
        after: &Option<SecretString>,
    ) -> Result<(), UndoError> {
        let now = self.read(key.to_owned())?;
        if !is_same(&now, after) && !is_same(&now, before) {
            return Err(UndoError::ChangedSince("the keyring".to_owned()));
        }
        match self.write(key.to_owned(), before.clone()) {
            // The value is back, which matters more than the list of names.
            Ok(_) | Err(KeyringError::Index { .. }) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    fn read(&self, key: String) -> Result<Option<SecretString>, KeyringError> {
        self.request(READ_TIMEOUT, move |store| {
            Ok(store.get(&key)?.map(SecretString::from))
        })
    }

    fn record(&self, name: &str, present: bool) -> Result<(), KeyringError> {
        index::record(&self.index, name, present).map_err(|error| KeyringError::Index {
            path: self.index.clone(),
            reason: error.to_string(),
        })
    }

    /// Runs a job on a thread of its own, since a call into a locked keyring cannot be cancelled.
    fn request<T: Send + 'static>(
        &self,
        timeout: Duration,
        job: impl FnOnce(&Store) -> Result<T, KeyringError> + Send + 'static,
    ) -> Result<T, KeyringError> {
        let (sender, receiver) = mpsc::channel();
        let (turn, stand_in) = (self.turn.clone(), self.stand_in.clone());
        let worker = std::thread::Builder::new()
            .name("keyring".to_owned())
            .spawn(move || {
                let Some(_turn) = turn.try_lock_for(timeout) else {
                    return;
                };
                let store = stand_in.map_or_else(Store::of_platform, |store| Ok(Store(store)));
                let store = store.map_err(|error| KeyringError::Absent {
                    reason: cause(&error),
                });
                sender.send(store.and_then(|store| job(&store))).ok();
            });
        worker.map_err(|error| KeyringError::Failed {
            reason: error.to_string(),
        })?;
        receiver
            .recv_timeout(timeout)
            .unwrap_or(Err(KeyringError::Locked))
    }
}

fn is_same(one: &Option<SecretString>, other: &Option<SecretString>) -> bool {
    one.as_ref().map(SecretString::expose_secret) == other.as_ref().map(SecretString::expose_secret)
}

/// A colon is not allowed in the names of the user's secrets.
fn reserved(key: &str) -> String {
    format!("reserved:{key}")
}

fn cause(error: &keyring_core::Error) -> String {
    std::error::Error::source(error)
        .unwrap_or(error)
        .to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_values_survive_and_reserved_ones_stay_hidden() {
        let folder = tempfile::tempdir().unwrap();
        let keyring = Keyring::in_memory(&Paths::rooted_in(&folder));
        for value in [
            "é".repeat(4000),
            "\u{1}parts 0 1".to_owned(),
            "short".to_owned(),
        ] {
            keyring
                .set_reserved("oauth", &value.as_str().into())
                .unwrap();
            assert_eq!(
                keyring
                    .get_reserved("oauth")
                    .unwrap()
                    .unwrap()
                    .expose_secret(),
                value
            );
        }
        assert!(keyring.list().is_empty());
        assert_eq!(
            keyring.get("reserved:oauth").unwrap_err(),
            KeyringError::BadName
        );
    }

    #[test]
    fn replacing_a_secret_changes_its_stamp_alone() {
        let folder = tempfile::tempdir().unwrap();
        let keyring = Keyring::in_memory(&Paths::rooted_in(&folder));
        keyring.set("A", &"first".into()).unwrap();
        keyring.set("B", &"other".into()).unwrap();
        let before = keyring.stamps();

        keyring.set("A", &"second".into()).unwrap();

        assert_ne!(keyring.stamps()["A"], before["A"]);
        assert_eq!(keyring.stamps()["B"], before["B"]);
        assert!(keyring.remove("A").unwrap());
        assert_eq!(keyring.list(), ["B"]);
    }
}
