//! The user's secrets, in the store that router.json names, behind a time-out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};

use super::choice::Choice;
use super::fault::{StoreFault, failed};
use super::place::{Place, is_reserved, reserved};
use super::{index, secrets_named_in};
use crate::transaction::{self, UndoError};
use crate::{ConfigFile, Environment, Paths, Settings};

pub const MAX_SECRET_BYTES: usize = 64 << 10;
const MAX_NAME_LEN: usize = 100;
const READ_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer, since the user is there to answer an unlock dialog.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// For a file or a command, which end by themselves, but may have others ahead of them.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyringError {
    #[error(
        "the keyring is locked or does not answer; unlock it and try again, or set \"secretStore\" to an encrypted file with `mcp-router secret use-file`, or use ${{env:NAME}} or \"envFile\" instead"
    )]
    Locked,
    #[error(
        "no keyring is available ({reason}); where there is none, as over SSH or in WSL, set \"secretStore\" to an encrypted file with `mcp-router secret use-file`, or use ${{env:NAME}} or \"envFile\" instead"
    )]
    Absent { reason: String },
    #[error("{reason}")]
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
            other => failed(format!("the keyring refused the request: {other}")),
        }
    }
}

/// The OS keyring, or the `secretStore` of router.json.
///
/// Every method that reaches the store blocks, and gives up if it does not answer.
#[derive(Clone)]
pub struct Keyring {
    pub(super) paths: Arc<Paths>,
    choice: Arc<Choice>,
    stand_in: Option<Place>,
    /// Held during each request, so that a locked keyring shows one dialog and not one a server.
    turn: Arc<Mutex<()>>,
}

impl std::fmt::Debug for Keyring {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Keyring").finish_non_exhaustive()
    }
}

impl Keyring {
    /// The store that router.json names at the time of each request. Nothing is opened until then.
    pub fn new(paths: &Paths) -> Self {
        Self::with_environment(paths, Environment::from_process())
    }

    /// The same, with the variables for a passphrase or a command given.
    pub fn with_environment(paths: &Paths, environment: Environment) -> Self {
        let file = ConfigFile::new(&paths.config_file);
        Self {
            paths: Arc::new(paths.clone()),
            choice: Arc::new(Choice::new(file, environment)),
            stand_in: None,
            turn: Arc::default(),
        }
    }

    /// From now on this and its clones use the store of these settings, whatever the file says.
    pub fn follow(&self, settings: &Settings) {
        self.choice.tell(settings.secret_store());
    }

    /// A keyring that lasts as long as its clones, for programs that bring their own secrets.
    pub fn in_memory(paths: &Paths) -> Self {
        let store = keyring_core::mock::Store::new().expect("a store in memory needs nothing");
        Self {
            stand_in: Some(Place::Memory(store)),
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
        let existed = self.write(name.to_owned(), None)?;
        super::made::mark(&self.paths, name, false).ok();
        Ok(existed || was_listed)
    }

    /// The names of the user's secrets, sorted. This works while the keyring is locked.
    ///
    /// A command cannot list its secrets, so they are taken to be those that router.json names.
    pub fn list(&self) -> Vec<String> {
        let names = match self.place() {
            Ok(Place::File(file)) => file.secrets().ok().map(|it| it.keys().cloned().collect()),
            Ok(Place::Command(_)) => self.choice.file.text().ok().map(|it| secrets_named_in(&it)),
            _ => None,
        };
        let names = names.unwrap_or_else(|| self.stamps().into_keys().collect());
        names.into_iter().filter(|it| !is_reserved(it)).collect()
    }

    /// For each name, a stamp that changes whenever the secret is set. See [`Paths::secret_index`].
    pub fn stamps(&self) -> BTreeMap<String, String> {
        let index = self.place().ok().and_then(|place| self.index_of(&place));
        index.map(|path| index::read(&path)).unwrap_or_default()
    }

    /// Whether the store can be opened. A command is not run, since it needs a secret's name.
    pub fn probe(&self) -> Result<(), StoreFault> {
        match self.place()? {
            Place::File(file) => file.secrets().map(drop),
            _ => Ok(self.get_reserved("probe").map(drop)?),
        }
    }

    /// An error for a store that is read-only.
    pub fn check_writable(&self) -> Result<(), KeyringError> {
        match self.place()? {
            Place::Command(command) => Err(command.read_only()),
            _ => Ok(()),
        }
    }

    pub(crate) fn passphrase_variables(&self) -> BTreeSet<String> {
        self.choice.passphrase_variables()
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

    fn place(&self) -> Result<Place, KeyringError> {
        (self.stand_in.clone()).map_or_else(|| self.choice.place(), Ok)
    }

    fn index_of(&self, place: &Place) -> Option<PathBuf> {
        match place {
            Place::Platform | Place::Memory(_) => Some(self.paths.secret_index()),
            Place::File(_) => Some(self.paths.secret_file_index()),
            Place::Command(_) => None,
        }
    }

    fn read(&self, key: String) -> Result<Option<SecretString>, KeyringError> {
        self.request(self.place()?, READ_TIMEOUT, move |place| place.get(&key))
    }

    /// Sets or removes a value, and says whether there was one.
    fn write(&self, key: String, value: Option<SecretString>) -> Result<bool, KeyringError> {
        self.write_to(self.place()?, key, value)
    }

    fn write_to(
        &self,
        place: Place,
        key: String,
        value: Option<SecretString>,
    ) -> Result<bool, KeyringError> {
        let (job_key, job_value) = (key.clone(), value.clone());
        let index = self.index_of(&place).filter(|_| !is_reserved(&key));
        // The index is written by the same job, which may outlast the time-out.
        let (before, indexed) = self.request(place.clone(), WRITE_TIMEOUT, move |place| {
            let before = place.replace(&job_key, job_value.as_ref())?;
            let record = |path: PathBuf| {
                index::record(&path, &job_key, job_value.is_some()).map_err(|error| {
                    let reason = error.to_string();
                    KeyringError::Index { path, reason }
                })
            };
            Ok((before, index.map_or(Ok(()), record)))
        })?;
        let (this, existed) = (self.clone(), before.is_some());
        if !is_same(&before, &value) {
            // In the same store, even if router.json names another by then.
            transaction::note(0, move || this.undo_write(&place, &key, &before, &value));
        }
        indexed.map(|()| existed)
    }

    fn undo_write(
        &self,
        place: &Place,
        key: &str,
        before: &Option<SecretString>,
        after: &Option<SecretString>,
    ) -> Result<(), UndoError> {
        let job_key = key.to_owned();
        let now = self.request(place.clone(), READ_TIMEOUT, move |it| it.get(&job_key))?;
        if !is_same(&now, after) && !is_same(&now, before) {
            return Err(UndoError::ChangedSince("the keyring".to_owned()));
        }
        match self.write_to(place.clone(), key.to_owned(), before.clone()) {
            // The value is back, which matters more than the list of names.
            Ok(_) | Err(KeyringError::Index { .. }) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// Runs a job on a thread of its own, since a call into a locked keyring cannot be cancelled.
    /// No transaction is open there, so a secret's write is not noted as a file's too.
    fn request<T: Send + 'static>(
        &self,
        place: Place,
        keyring_timeout: Duration,
        job: impl FnOnce(&Place) -> Result<T, KeyringError> + Send + 'static,
    ) -> Result<T, KeyringError> {
        let (turn, timeout) = match place {
            Place::Platform | Place::Memory(_) => (self.turn.clone(), keyring_timeout),
            // They keep their own order, and a keyring that hangs must not hold them up.
            Place::File(_) | Place::Command(_) => (Arc::default(), QUEUE_TIMEOUT),
        };
        let (sender, receiver) = mpsc::channel();
        let worker = std::thread::Builder::new()
            .name("keyring".to_owned())
            .spawn(move || {
                if let Some(_turn) = turn.try_lock_for(timeout) {
                    sender.send(job(&place)).ok();
                }
            });
        worker.map_err(|error| failed(format!("cannot ask the keyring: {error}")))?;
        receiver
            .recv_timeout(timeout)
            .unwrap_or(Err(KeyringError::Locked))
    }
}

fn is_same(one: &Option<SecretString>, other: &Option<SecretString>) -> bool {
    one.as_ref().map(SecretString::expose_secret) == other.as_ref().map(SecretString::expose_secret)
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
