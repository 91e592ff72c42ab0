//! What the user has said of each project's file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{PROJECT_FILE, read_file};
use crate::model::digest;
use crate::{
    ConfigError, EditError, EntryError, Paths, lock_file, read_json_or_default, write_atomically,
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Allowance {
    /// The whole text, so that a change can be shown.
    Allowed(String),
    /// Whatever the file says, until it is allowed.
    Denied,
}

/// By each project's real folder. Every method blocks on the disk.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Allowances {
    projects: BTreeMap<PathBuf, Allowance>,
}

impl Allowances {
    pub fn file(paths: &Paths) -> PathBuf {
        paths.data_dir.join("projects.json")
    }

    /// A missing or damaged file allows nothing.
    pub fn read(paths: &Paths) -> Self {
        read_json_or_default(&Self::file(paths))
    }

    /// The folders that the user has allowed or denied.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.projects.keys().map(PathBuf::as_path)
    }

    /// `seen` is the [`digest`](crate::ProjectReview::digest) of what the user was shown. It is
    /// refused if the file says anything else by now.
    pub fn allow(paths: &Paths, folder: &Path, seen: &str) -> Result<(), EditError> {
        let text = read_file(folder).and_then(Result::ok);
        let text = text.filter(|text| digest_of(text) == seen).ok_or_else(|| {
            let message = format!("{PROJECT_FILE} has just been changed; look at it again");
            EntryError::new(&[], message)
        })?;
        Self::record(paths, folder, Allowance::Allowed(text))
    }

    pub fn deny(paths: &Paths, folder: &Path) -> Result<(), EditError> {
        Self::record(paths, folder, Allowance::Denied)
    }

    pub(crate) fn allowed_texts(&self) -> impl Iterator<Item = &str> {
        self.projects
            .values()
            .filter_map(|allowance| match allowance {
                Allowance::Allowed(text) => Some(text.as_str()),
                Allowance::Denied => None,
            })
    }

    /// Whether the last word on this folder was to allow it, whatever its file says now.
    pub fn was_allowed(&self, folder: &Path) -> bool {
        matches!(self.of(folder), Some(Allowance::Allowed(_)))
    }

    pub(super) fn of(&self, folder: &Path) -> Option<&Allowance> {
        self.projects.get(folder)
    }

    fn record(paths: &Paths, folder: &Path, allowance: Allowance) -> Result<(), EditError> {
        let path = Self::file(paths);
        let write = || {
            let _lock = lock_file(&path)?;
            let mut all = Self::read(paths);
            all.projects.insert(folder.to_owned(), allowance);
            write_atomically(&path, serde_json::to_vec_pretty(&all)?)
        };
        write().map_err(|source| ConfigError::Write { path, source }.into())
    }
}

pub(super) fn digest_of(text: &str) -> String {
    digest(text, 64)
}
