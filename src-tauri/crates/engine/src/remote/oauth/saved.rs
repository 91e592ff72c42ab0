//! Where a sign-in is saved, and moving or removing it within an edit.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use mcp_router_config::{
    Backend, ConfigError, EditError, Environment, Keyring, Paths, Target, Transport, lock_file,
    remove_file, transaction, undone_by, write_atomically,
};
use sha2::{Digest, Sha256};

/// From the name and the URL: two entries may be two accounts, and a token never follows an
/// entry to a new address.
pub(super) fn key_of(name: &str, url: &str) -> String {
    let digest = Sha256::digest(format!("{name}\n{url}"));
    format!("oauth-{}", hex::encode(&digest[..16]))
}

pub(super) fn file_of(paths: &Paths, key: &str, extension: &str) -> PathBuf {
    let folder = paths.data_dir.join("sign-ins");
    folder.join(key).with_extension(extension)
}

/// The place of a hosted server's sign-in, whether or not there is one. Every method blocks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SavedSignIn {
    paths: Paths,
    keyring: Keyring,
    name: String,
    /// It may hold a key, so it is hashed.
    address: String,
    key: String,
}

impl SavedSignIn {
    /// `None` for a local server, and for an address whose variables cannot be filled in.
    pub fn of(
        server: &Backend,
        paths: &Paths,
        environment: &Environment,
        keyring: &Keyring,
    ) -> Option<Self> {
        let mut address_alone = server.clone();
        let Transport::Remote { headers, auth, .. } = &mut address_alone.transport else {
            return None;
        };
        (*headers, *auth) = Default::default();
        let Target::Remote(remote) = address_alone
            .resolve(environment, None, keyring)
            .ok()?
            .target
        else {
            return None;
        };
        Some(Self {
            paths: paths.clone(),
            keyring: keyring.clone(),
            name: server.name.clone(),
            address: key_of("", &remote.url),
            key: key_of(&server.name, &remote.url),
        })
    }

    pub fn exists(&self) -> bool {
        self.stamp().exists()
    }

    pub(crate) fn made_at(&self) -> Option<std::time::SystemTime> {
        self.stamp().metadata().ok()?.modified().ok()
    }

    /// Follows the server to a new name, and is removed if the server has a new address or none.
    pub fn pass_on_to(&self, next: Option<&Self>) -> Result<(), EditError> {
        let Some(next) = next.filter(|next| next.address == self.address) else {
            return self.remove();
        };
        if next.name == self.name {
            return Ok(());
        }
        let (from, to) = (self.clone(), next.clone());
        undone_by(|| self.move_to(next), move || Ok(to.move_to(&from)?))
    }

    pub fn remove(&self) -> Result<(), EditError> {
        if !self.exists() {
            return Ok(());
        }
        let _lock = self.lock()?;
        transaction(|| self.remove_locked())
    }

    fn move_to(&self, next: &Self) -> Result<(), EditError> {
        if !self.exists() {
            return Ok(());
        }
        let _lock = self.lock()?;
        transaction(|| {
            if let Some(grant) = self.keyring.get_reserved(&self.key)? {
                self.keyring.set_reserved(&next.key, &grant)?;
                let stamp = uuid::Uuid::new_v4().to_string();
                write_atomically(&next.stamp(), stamp).map_err(|it| next.unwritable(it))?;
            }
            self.remove_locked()
        })
    }

    fn remove_locked(&self) -> Result<(), EditError> {
        remove_file(&self.stamp()).map_err(|error| self.unwritable(error))?;
        Ok(self.keyring.remove_reserved(&self.key).map(drop)?)
    }

    /// Waits for a renewal that is under way.
    fn lock(&self) -> Result<File, ConfigError> {
        lock_file(&self.stamp()).map_err(|error| self.unwritable(error))
    }

    fn stamp(&self) -> PathBuf {
        file_of(&self.paths, &self.key, "stamp")
    }

    fn unwritable(&self, source: io::Error) -> ConfigError {
        let path = self.stamp();
        ConfigError::Write { path, source }
    }
}
