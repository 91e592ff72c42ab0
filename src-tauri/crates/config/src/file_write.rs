//! One write to a file within a transaction, and how it is taken back.

use std::io;
use std::path::{Path, PathBuf};

use crate::transaction::{self, UndoError};
use crate::{ConfigError, jsonc, read_text, remove_file, write_atomically};

/// No file that the router edits may be larger.
const MAX_BYTES: usize = 64 << 20;

/// `None` stands for a file that does not exist.
pub(crate) struct FileWrite {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl FileWrite {
    /// Runs `write`, which gives the file these bytes, and notes it if a transaction is open.
    pub fn noted(
        path: &Path,
        after: Option<&[u8]>,
        write: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<()> {
        if !transaction::is_open() {
            return write();
        }
        let this = Self {
            path: path.to_owned(),
            before: read_text(path, MAX_BYTES)?,
            after: after.map(|bytes| String::from_utf8_lossy(bytes).into_owned()),
        };
        write()?;
        if this.before != this.after {
            let bytes = this.before.iter().chain(&this.after).map(String::len).sum();
            transaction::note(bytes, move || this.undo(|_| Ok(())));
        }
        Ok(())
    }

    /// If the file has changed since, the result is a merge, and must pass `check`.
    pub fn undo(&self, check: impl Fn(&str) -> Result<(), ConfigError>) -> Result<(), UndoError> {
        let path = self.path.clone();
        let now = match read_text(&path, MAX_BYTES) {
            Ok(now) => now,
            Err(source) => return Err(ConfigError::Read { path, source }.into()),
        };
        let written = if now == self.before {
            Ok(())
        } else if now == self.after {
            match &self.before {
                Some(text) => write_atomically(&path, text),
                None => remove_file(&path),
            }
        } else {
            let [base, mine, theirs] =
                [&self.after, &now, &self.before].map(|text| text.as_deref().unwrap_or_default());
            let merged = jsonc::merge(base, mine, theirs);
            if now.is_none() || !merged.conflicts.is_empty() || check(&merged.text).is_err() {
                return Err(UndoError::ChangedSince(path.display().to_string()));
            }
            write_atomically(&path, merged.text)
        };
        Ok(written.map_err(|source| ConfigError::Write { path, source })?)
    }
}
