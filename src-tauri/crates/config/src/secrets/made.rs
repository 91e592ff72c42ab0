//! Which secrets the router stored under a name of its own. Only those go when their server does.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use crate::{Paths, lock_file, read_json_or_default, write_atomically};

/// An object and not a list, so that undoing one edit merges with later ones.
type Names = BTreeMap<String, bool>;

fn file(paths: &Paths) -> PathBuf {
    paths.data_dir.join("secrets-made.json")
}

fn read(paths: &Paths) -> Names {
    read_json_or_default(&file(paths))
}

pub(super) fn contains(paths: &Paths, name: &str) -> bool {
    read(paths).contains_key(name)
}

/// If it fails, the secret counts as the user's, and so is only ever kept.
pub(super) fn mark(paths: &Paths, name: &str, is_made: bool) -> io::Result<()> {
    if contains(paths, name) == is_made {
        return Ok(());
    }
    let _lock = lock_file(&file(paths))?;
    let mut names = read(paths);
    match is_made {
        true => names.insert(name.to_owned(), true),
        false => names.remove(name),
    };
    write_atomically(&file(paths), serde_json::to_vec_pretty(&names)?)
}
