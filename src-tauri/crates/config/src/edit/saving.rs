//! Applying edits to the file as it is at this moment.

use serde_json::Value;

use super::{Edit, EditError, Editing, KnownTools, backends};
use crate::file_write::FileWrite;
use crate::jsonc::Document;
use crate::{
    ConfigError, ConfigFile, lock_file, remove_drafts, transaction, undone_by, write_atomically,
};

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
        Editing::new(self, KnownTools::new()).edit(edits)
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
        // `change` may store tokens.
        transaction(|| {
            self.rewrite(|current| {
                let mut document = self.document(current)?;
                change(&mut document)?;
                Ok(document.text())
            })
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
        let _lock = lock_file(self.path()).map_err(|error| self.unwritable(error))?;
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
                return self.write(before, after);
            }
        }
        Err(EditError::Conflict)
    }

    /// Unlike that of other files, its undoing takes the lock, and must leave a valid file.
    fn write(&self, before: Option<String>, text: String) -> Result<(), EditError> {
        let (file, path, after) = (self.clone(), self.path().to_owned(), Some(text.clone()));
        let written = FileWrite {
            path,
            before,
            after,
        };
        let write = || write_atomically(self.path(), text).map_err(|it| self.unwritable(it).into());
        undone_by(write, move || {
            let _lock = lock_file(file.path()).map_err(|error| file.unwritable(error))?;
            written.undo(|merged| file.parse(merged).map(drop))
        })
    }

    fn unwritable(&self, source: std::io::Error) -> ConfigError {
        let path = self.path().to_owned();
        ConfigError::Write { path, source }
    }
}
