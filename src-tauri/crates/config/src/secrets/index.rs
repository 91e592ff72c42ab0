//! The file that lists the names of the user's secrets. It never holds a value, or a hash of one.
//!
//! Keyrings cannot be listed or watched in a portable way; this file can.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::{lock_file, read_json_or_default, write_atomically};

/// Each name with a stamp of when it was set. A missing or damaged file lists nothing.
pub(super) fn read(path: &Path) -> BTreeMap<String, String> {
    read_json_or_default(path)
}

pub(super) fn record(path: &Path, name: &str, present: bool) -> io::Result<()> {
    let _lock = lock_file(path)?;
    let mut stamps = read(path);
    if present {
        let now = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default();
        stamps.insert(name.to_owned(), now.as_nanos().to_string());
    } else {
        stamps.remove(name);
    }
    write_atomically(path, serde_json::to_vec_pretty(&stamps)?)
}
