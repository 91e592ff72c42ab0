//! The folders that hosts have open, whose project files the engine reads and follows.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use tokio::sync::watch;

/// A folder that no attached host has is kept this long, since its host may still be attaching.
const KEPT_FOR: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(crate) struct OpenFolders {
    wanted: watch::Sender<Wanted>,
    /// The last request whose reading is in force.
    served: watch::Sender<u64>,
}

#[derive(Default)]
pub(crate) struct Wanted {
    /// Real paths, each with when it was last opened.
    folders: BTreeMap<PathBuf, Instant>,
    last_request: u64,
}

impl OpenFolders {
    /// With `must_read`, this returns only once their files as they are now are in force.
    pub async fn open(&self, folders: impl Iterator<Item = PathBuf>, must_read: bool) {
        let mut request = 0;
        self.wanted.send_if_modified(|wanted| {
            let known = wanted.folders.len();
            wanted
                .folders
                .extend(folders.map(|it| (it, Instant::now())));
            wanted.last_request += 1;
            request = wanted.last_request;
            must_read || wanted.folders.len() > known
        });
        if must_read {
            let _ = (self.served.subscribe().wait_for(|it| *it >= request)).await;
        }
    }

    /// Fires when files have to be read.
    pub fn requests(&self) -> watch::Receiver<Wanted> {
        self.wanted.subscribe()
    }

    pub fn all(&self) -> Vec<PathBuf> {
        self.wanted.borrow().folders.keys().cloned().collect()
    }

    /// Forgets the folders that are no longer `in_use`. Gives the request to [`finish`](Self::finish).
    pub fn begin_reading(&self, in_use: &[PathBuf]) -> u64 {
        self.wanted.send_if_modified(|wanted| {
            (wanted.folders)
                .retain(|it, opened| opened.elapsed() < KEPT_FOR || in_use.contains(it));
            false
        });
        self.wanted.borrow().last_request
    }

    pub fn finish(&self, request: u64) {
        self.served.send_replace(request);
    }
}
