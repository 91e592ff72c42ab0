//! lessons.json, and a copy that follows it.

use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use jiff::Timestamp;
use mcp_router_config::{ConfigError, lock_file, read_json_or_default, write_atomically};
use serde::{Deserialize, Serialize};

use super::Learned;

const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Stored {
    version: u32,
    /// When all was last forgotten.
    pub cleared: Timestamp,
    pub lessons: Vec<Learned>,
}

pub(super) struct LessonFile {
    path: PathBuf,
    /// The time and length of the file from which `stored` was read.
    stamp: Option<(SystemTime, u64)>,
    pub stored: Stored,
}

impl LessonFile {
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            stamp: None,
            stored: Stored::default(),
        }
    }

    pub fn refresh(&mut self) {
        let metadata = self.path.metadata();
        let stamp = metadata.and_then(|it| Ok((it.modified()?, it.len()))).ok();
        if stamp != self.stamp {
            (self.stamp, self.stored) = (stamp, self.read());
        }
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Stored)) -> Result<(), ConfigError> {
        let write = || -> io::Result<Stored> {
            let _lock = lock_file(&self.path.with_extension("lock"))?;
            let before = self.read();
            let mut stored = before.clone();
            change(&mut stored);
            if stored != before {
                stored.version = FORMAT_VERSION;
                write_atomically(&self.path, serde_json::to_vec(&stored)?)?;
            }
            Ok(stored)
        };
        let path = self.path.clone();
        self.stored = write().map_err(|source| ConfigError::Write { path, source })?;
        Ok(())
    }

    /// Lessons come again by use, so a damaged file counts as empty.
    fn read(&self) -> Stored {
        read_json_or_default(&self.path)
    }
}
