//! Secrets in one file: a JSON object of names and values, encrypted by age under a passphrase.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use age::{DecryptError, scrypt};
use parking_lot::Mutex;
use secrecy::zeroize::Zeroizing;
use secrecy::{ExposeSecret, SecretString};

use super::fault::{StoreFault, failed};
use crate::{Environment, KeyringError, lock_file, remove_drafts, write_atomically};

const MAX_FILE_BYTES: usize = 16 << 20;
/// scrypt's cost is 2 to this power in KiB of memory. A file that has a higher one keeps it.
const WORK_FACTOR: u8 = 17;
const MAX_WORK_FACTOR: u8 = 20;

type Secrets = BTreeMap<String, SecretString>;

pub(super) struct AgeFile {
    path: PathBuf,
    variable: String,
    environment: Environment,
    passphrase: OnceLock<Option<SecretString>>,
    /// So that scrypt runs once for each version of the file, and not for each secret.
    opened: Mutex<Option<Opened>>,
}

struct Opened {
    bytes: Vec<u8>,
    secrets: Result<Arc<Secrets>, StoreFault>,
}

impl AgeFile {
    pub fn new(file: &str, variable: &str, environment: &Environment) -> Self {
        Self {
            path: environment.expand_path(file),
            variable: variable.to_owned(),
            environment: environment.clone(),
            passphrase: OnceLock::new(),
            opened: Mutex::default(),
        }
    }

    /// What the file holds now. One that does not exist yet holds nothing.
    pub fn secrets(&self) -> Result<Arc<Secrets>, StoreFault> {
        self.open(&mut self.opened.lock())
    }

    /// Sets or removes a value, and gives the one that it had.
    pub fn replace(
        &self,
        key: &str,
        value: Option<&SecretString>,
    ) -> Result<Option<SecretString>, KeyringError> {
        let unwritable = |error: io::Error| {
            let path = self.path.display();
            failed(format!("cannot write {path}: {error}; it is unchanged"))
        };
        let passphrase = self.passphrase()?;
        // Held from reading to writing, so that another process's secret is not lost.
        let _lock = lock_file(&self.path).map_err(unwritable)?;
        let mut opened = self.opened.lock();
        let mut secrets = Secrets::clone(&*self.open(&mut opened)?);
        let before = match value {
            Some(value) => secrets.insert(key.to_owned(), value.clone()),
            None => secrets.remove(key),
        };
        if before.as_ref().map(ExposeSecret::expose_secret) != value.map(|it| it.expose_secret()) {
            let own_factor = opened.as_ref().and_then(|it| work_factor(&it.bytes));
            let factor = own_factor.unwrap_or_default().max(WORK_FACTOR);
            let bytes = encrypt(&secrets, passphrase, factor).map_err(unwritable)?;
            remove_drafts(&self.path).ok();
            write_atomically(&self.path, &bytes).map_err(unwritable)?;
            let secrets = Ok(Arc::new(secrets));
            *opened = Some(Opened { bytes, secrets });
        }
        Ok(before)
    }

    fn open(&self, opened: &mut Option<Opened>) -> Result<Arc<Secrets>, StoreFault> {
        let passphrase = self.passphrase()?;
        let Some(bytes) = self.read()? else {
            return Ok(Arc::default());
        };
        opened.take_if(|it| it.bytes != bytes);
        let decrypt = || {
            let secrets = self.decrypt(&bytes, passphrase).map(Arc::new);
            Opened { bytes, secrets }
        };
        opened.get_or_insert_with(decrypt).secrets.clone()
    }

    /// Hosts strip the environment of what they launch, so the login shell is asked too.
    fn passphrase(&self) -> Result<&SecretString, StoreFault> {
        let of = |environment: &Environment| {
            let value = environment.get(&self.variable).filter(|it| !it.is_empty());
            value.map(SecretString::from)
        };
        let find = || of(&self.environment).or_else(|| of(&self.environment.with_login_shell()));
        (self.passphrase.get_or_init(find).as_ref()).ok_or_else(|| StoreFault::NoPassphrase {
            path: self.path.clone(),
            variable: self.variable.clone(),
        })
    }

    fn read(&self) -> Result<Option<Vec<u8>>, StoreFault> {
        let mut bytes = Vec::new();
        let read = |file: File| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
        match File::open(&self.path).and_then(read) {
            Ok(0..=MAX_FILE_BYTES) => Ok(Some(bytes)),
            Ok(_) => Err(self.damaged("it is larger than the limit of 16 MiB")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => {
                Err(failed(format!("cannot read {}: {error}", self.path.display())).into())
            }
        }
    }

    fn decrypt(&self, bytes: &[u8], passphrase: &SecretString) -> Result<Secrets, StoreFault> {
        let mut identity = scrypt::Identity::new(passphrase.clone());
        identity.set_max_work_factor(MAX_WORK_FACTOR);
        let text = age::decrypt(&identity, bytes).map_err(|error| match error {
            DecryptError::DecryptionFailed => StoreFault::WrongPassphrase {
                path: self.path.clone(),
                variable: self.variable.clone(),
            },
            DecryptError::NoMatchingKeys => {
                self.damaged("it is encrypted to a key, and not with a passphrase")
            }
            DecryptError::ExcessiveWork { .. } => self.damaged(format!(
                "its work factor is above the limit of {MAX_WORK_FACTOR}"
            )),
            _ if bytes.starts_with(b"-----BEGIN AGE") => {
                self.damaged("it is armored, and has to be encrypted without -a")
            }
            _ => self.damaged("it is not a whole age file"),
        });
        let text = Zeroizing::new(text?);
        // serde's own message may quote a value.
        serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text)).map_err(
            |error| {
                self.damaged(format!(
                    "at line {} of its text, it is not a JSON object of names and strings, in UTF-8",
                    error.line()
                ))
            },
        )
    }

    fn damaged(&self, reason: impl Into<String>) -> StoreFault {
        let (path, reason) = (self.path.clone(), reason.into());
        StoreFault::Damaged { path, reason }
    }
}

fn encrypt(secrets: &Secrets, passphrase: &SecretString, factor: u8) -> io::Result<Vec<u8>> {
    let plain: BTreeMap<_, _> = (secrets.iter())
        .map(|(name, value)| (name, value.expose_secret()))
        .collect();
    let text = Zeroizing::new(serde_json::to_vec_pretty(&plain)?);
    let mut recipient = scrypt::Recipient::new(passphrase.clone());
    recipient.set_work_factor(factor);
    let bytes = age::encrypt(&recipient, &text).map_err(io::Error::other)?;
    match bytes.len() {
        0..=MAX_FILE_BYTES => Ok(bytes),
        _ => Err(io::Error::other("it would pass the limit of 16 MiB")),
    }
}

/// The header's second line is `-> scrypt SALT FACTOR`.
fn work_factor(file: &[u8]) -> Option<u8> {
    let line = str::from_utf8(file.split(|byte| *byte == b'\n').nth(1)?).ok()?;
    let factor = line.strip_prefix("-> scrypt ")?.rsplit(' ').next()?;
    factor.parse().ok().filter(|it| *it <= MAX_WORK_FACTOR)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_secrets_come_back_and_any_damage_is_noticed(
            plain in prop::collection::btree_map(any::<String>(), "(?s).*", 0..5),
            passphrase in ".+",
            place: prop::sample::Index,
        ) {
            let file = AgeFile::new("unused", "UNUSED", &Environment::new("/", []));
            let passphrase = SecretString::from(passphrase);
            let secrets = (plain.iter()).map(|(name, value)| (name.clone(), value.as_str().into()));
            let mut bytes = encrypt(&secrets.collect(), &passphrase, 2).unwrap();

            let read = file.decrypt(&bytes, &passphrase).unwrap().into_iter();
            let read = read.map(|(name, value)| (name, value.expose_secret().to_owned()));
            prop_assert_eq!(read.collect::<BTreeMap<_, _>>(), plain);
            prop_assert_eq!(work_factor(&bytes), Some(2));

            let place = place.index(bytes.len());
            prop_assert!(file.decrypt(&bytes[..place], &passphrase).is_err());
            bytes[place] ^= 1;
            prop_assert!(file.decrypt(&bytes, &passphrase).is_err());
        }
    }
}
