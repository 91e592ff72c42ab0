//! A value on disk that spares the next launch some work, and is good only for what it was made from.

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::SystemTime;

use mcp_router_config::{Paths, Redactor, write_atomically};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Raised when what is cached changes in form or in meaning, as with a new repair of tools.
const FORMAT: u32 = 3;

pub(crate) struct CacheFile {
    file: PathBuf,
    stamp: String,
    writing: Mutex<()>,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    stamp: String,
    value: T,
}

impl CacheFile {
    /// Each config file has one for each `name`. A value with another `source`, or from another release, is not read.
    pub fn new(paths: &Paths, folder: &str, name: &str, source: &str) -> Self {
        let owner = Sha256::digest(format!("{}\0{name}", paths.config_file.display()));
        Self {
            file: paths
                .cache_dir
                .join(folder)
                .join(hex::encode(&owner[..12]) + ".json"),
            stamp: format!("{} {FORMAT} {source}", env!("CARGO_PKG_VERSION")),
            writing: Mutex::default(),
        }
    }

    pub fn written_at(&self) -> Option<SystemTime> {
        self.file.metadata().ok()?.modified().ok()
    }

    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let stored: Stored<T> =
            serde_json::from_str(&std::fs::read_to_string(&self.file).ok()?).ok()?;
        (stored.stamp == self.stamp).then_some(stored.value)
    }

    pub fn remove(&self) {
        let _ = std::fs::remove_file(&self.file);
    }

    /// `latest` is asked under the lock, so that of two writes the later one has the newer value.
    pub fn write<T: Serialize>(&self, latest: impl FnOnce() -> T, redactor: &Redactor) {
        let _writing = self.writing.lock();
        let text = crate::wire::json(&Stored {
            stamp: self.stamp.clone(),
            value: latest(),
        });
        // A server may quote its token in a description or a URI. Such a one is listed afresh each launch.
        if matches!(redactor.mask(text.get()), Cow::Owned(masked) if masked != text.get()) {
            let _ = std::fs::remove_file(&self.file);
        } else if let Err(error) = write_atomically(&self.file, text.get().as_bytes()) {
            tracing::debug!("cannot write {}: {error}", self.file.display());
        }
    }
}
