//! Values of any length in the platform's credential store.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use keyring_core::{CredentialStore, Entry, Error, Result};

const SERVICE: &str = "mcp-router";
/// Windows holds no more in one entry. Every platform splits alike, so that the code is tested.
const PART_BYTES: usize = 2560;
/// An entry that starts so holds `GENERATION COUNT`, and its value is in that many others.
const PARTS_MARKER: &str = "\u{1}parts ";

pub(super) struct Store(pub Arc<CredentialStore>);

impl Store {
    /// Connects anew each time: at login the Secret Service may come up after the router, and
    /// the `keyring` crate would remember the first failure for good.
    #[cfg(all(unix, not(target_os = "macos")))]
    pub fn of_platform() -> Result<Self> {
        Ok(Self(zbus_secret_service_keyring_store::Store::new()?))
    }

    #[cfg(any(windows, target_os = "macos"))]
    pub fn of_platform() -> Result<Self> {
        let ready = ::keyring::Entry::store_status().is_ok();
        keyring_core::get_default_store()
            .filter(|_| ready)
            .map(Self)
            .ok_or(Error::NoDefaultStore)
    }

    pub fn get(&self, key: &str) -> Result<Option<String>> {
        let mut head = self.read(key)?;
        loop {
            let Some(text) = &head else { return Ok(None) };
            let parts = part_keys(key, text);
            if parts.is_empty() {
                return Ok(head);
            }
            let value: Option<String> = parts
                .iter()
                .map(|part| self.read(part))
                .collect::<Result<_>>()?;
            if value.is_some() {
                return Ok(value);
            }
            // Another process may have replaced the value between the head and its parts.
            let newer = self.read(key)?;
            if newer == head {
                return Ok(None);
            }
            head = newer;
        }
    }

    /// The head is written last, so an interruption leaves the old value whole.
    pub fn set(&self, key: &str, value: &str) -> Result<()> {
        let old = self.read(key)?;
        if value.len() <= PART_BYTES && !value.starts_with(PARTS_MARKER) {
            self.entry(key)?.set_secret(value.as_bytes())?;
        } else {
            let (mut pieces, mut rest) = (Vec::new(), value);
            while !rest.is_empty() {
                let piece;
                (piece, rest) = rest.split_at(rest.floor_char_boundary(PART_BYTES));
                pieces.push(piece);
            }
            let generation = SystemTime::now()
                .duration_since(UNIX_EPOCH)
                .unwrap_or_default();
            let head = format!("{PARTS_MARKER}{:x} {}", generation.as_nanos(), pieces.len());
            for (part, piece) in part_keys(key, &head).iter().zip(pieces) {
                self.entry(part)?.set_secret(piece.as_bytes())?;
            }
            self.entry(key)?.set_secret(head.as_bytes())?;
        }
        self.delete_all(part_keys(key, &old.unwrap_or_default()))
    }

    pub fn remove(&self, key: &str) -> Result<bool> {
        let Some(head) = self.read(key)? else {
            return Ok(false);
        };
        self.delete_all([key.to_owned()].into_iter().chain(part_keys(key, &head)))?;
        Ok(true)
    }

    fn entry(&self, key: &str) -> Result<Entry> {
        self.0.build(SERVICE, key, None)
    }

    fn read(&self, key: &str) -> Result<Option<String>> {
        match self.entry(key)?.get_secret() {
            Ok(bytes) => String::from_utf8(bytes)
                .map(Some)
                .map_err(|_| Error::BadEncoding(Vec::new())),
            Err(Error::NoEntry) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn delete_all(&self, keys: impl IntoIterator<Item = String>) -> Result<()> {
        keys.into_iter()
            .try_for_each(|key| match self.entry(&key)?.delete_credential() {
                Err(Error::NoEntry) => Ok(()),
                outcome => outcome,
            })
    }
}

/// The keys of the parts that a head points to; none if it is the value itself.
fn part_keys(key: &str, head: &str) -> Vec<String> {
    let parts = head
        .strip_prefix(PARTS_MARKER)
        .and_then(|rest| rest.split_once(' '));
    let (generation, count) = parts.unwrap_or_default();
    (0..count.parse::<u16>().unwrap_or(0))
        .map(|index| format!("{key}#{generation}#{index}"))
        .collect()
}
