//! A backend's lists on disk, so that the next launch can list it without starting it.

use std::borrow::Cow;
use std::path::PathBuf;

use mcp_router_config::{Backend as Entry, Paths, Redactor, write_atomically};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::listing::Knowledge;

pub(super) struct ListCache {
    file: PathBuf,
    /// The file is good only for the entry, and the release, that wrote it.
    stamp: String,
    writing: Mutex<()>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    stamp: String,
    known: Knowledge,
}

impl ListCache {
    pub fn new(paths: &Paths, entry: &Entry) -> Self {
        let owner = Sha256::digest(format!("{}\0{}", paths.config_file.display(), entry.name));
        Self {
            file: paths
                .cache_dir
                .join("lists")
                .join(hex::encode(&owner[..12]) + ".json"),
            stamp: format!(
                "{} {}",
                env!("CARGO_PKG_VERSION"),
                entry.launch_fingerprint()
            ),
            writing: Mutex::default(),
        }
    }

    pub fn read(&self) -> Option<Knowledge> {
        let stored: Stored =
            serde_json::from_str(&std::fs::read_to_string(&self.file).ok()?).ok()?;
        (stored.stamp == self.stamp).then_some(stored.known)
    }

    /// `latest` is asked under the lock, so that of two writes the later one has the newer lists.
    pub fn write(&self, latest: impl FnOnce() -> Knowledge, redactor: &Redactor) {
        let _writing = self.writing.lock();
        let text = crate::wire::json(&Stored {
            stamp: self.stamp.clone(),
            known: latest(),
        });
        // A server may quote its token in a description or a URI. Such a one is listed afresh each launch.
        if matches!(redactor.mask(text.get()), Cow::Owned(masked) if masked != text.get()) {
            let _ = std::fs::remove_file(&self.file);
        } else if let Err(error) = write_atomically(&self.file, text.get().as_bytes()) {
            tracing::debug!("cannot cache a tool list: {error}");
        }
    }
}
