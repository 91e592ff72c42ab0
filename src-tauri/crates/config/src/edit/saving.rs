//! Applying edits to the file as it is at this moment.

use serde_json::Value;

use super::{Edit, EditError, backends};
use crate::jsonc::Document;
use crate::{ConfigError, ConfigFile, lock_file, remove_drafts, write_atomically};

/// An editor takes no lock, so an edit starts over if the file changes under it.
const MAX_ATTEMPTS: usize = 3;

impl ConfigFile {
    /// The file's text; empty if it is missing.
    pub fn text(&self) -> Result<String, ConfigError> {
        Ok(self.read()?.unwrap_or_default())
    }

    /// A backend's entry as it is written, without its name. It need not be valid.
    pub fn entry(&self, name: &str) -> Result<Value, EditError> {
        backends::entry(&self.document(&self.text()?)?, name)
    }

    /// The names of all entries, including those that are not valid.
    pub fn entry_names(&self) -> Result<Vec<String>, ConfigError> {
        Ok(backends::names(&self.document(&self.text()?)?))
    }

    /// Makes all of the edits or none. A missing file is created.
    pub fn edit(&self, edits: &[Edit]) -> Result<(), EditError> {
        self.change(|document| edits.iter().try_for_each(|edit| edit.apply(document)))
    }

    /// Replaces the whole text, unless the file is no longer the text that it is `based_on`.
    pub fn save_text(&self, text: &str, based_on: &str) -> Result<(), EditError> {
        self.rewrite(|current| match current == based_on || current == text {
            true => Ok(text.to_owned()),
            false => Err(EditError::Conflict),
        })
    }

    /// Creates the file if it is missing, since one that is named with `-c` has to exist.
    pub fn create(&self) -> Result<(), EditError> {
        if self.path().exists() {
            Ok(())
        } else {
            self.edit(&[])
        }
    }

    pub(super) fn change(
        &self,
        mut change: impl FnMut(&mut Document) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        self.rewrite(|current| {
            let mut document = self.document(current)?;
            change(&mut document)?;
            Ok(document.text())
        })
    }

    pub(super) fn document(&self, text: &str) -> Result<Document, ConfigError> {
        Document::parse(text).map_err(|error| ConfigError::Invalid {
            path: self.path().to_owned(),
            problem: error.into(),
        })
    }

    fn rewrite(
        &self,
        mut change: impl FnMut(&str) -> Result<String, EditError>,
    ) -> Result<(), EditError> {
        let unwritable = |source| ConfigError::Write {
            path: self.path().to_owned(),
            source,
        };
        let _lock = lock_file(self.path()).map_err(unwritable)?;
        remove_drafts(self.path()).ok();
        for _ in 0..MAX_ATTEMPTS {
            let before = self.read()?;
            let mut after = change(before.as_deref().unwrap_or_default())?;
            if before.as_ref() == Some(&after) {
                return Ok(());
            }
            // A running engine takes an empty file for one that is half saved.
            if crate::jsonc::without_bom(&after).trim().is_empty() {
                after = "{}\n".to_owned();
            }
            self.parse(&after)?;
            if self.read()? == before {
                return Ok(write_atomically(self.path(), after).map_err(unwritable)?);
            }
        }
        Err(EditError::Conflict)
    }
}
