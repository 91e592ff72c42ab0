//! The lock that decides which engine is the shared one.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use super::{SocketError, name_for, platform};

/// The right to be the shared engine of one config file. It is a file lock, so it ends with its process.
pub struct EngineLock {
    pub(super) name: String,
    #[cfg_attr(windows, expect(dead_code, reason = "it is only held"))]
    pub(super) file: File,
}

impl EngineLock {
    pub fn take(config_file: &Path) -> Result<Self, SocketError> {
        let (name, taken) = (name_for(config_file), || {
            SocketError::Taken(config_file.to_owned())
        });
        // Its lock may have been deleted a moment ago.
        #[cfg(unix)]
        if platform::spare_socket_answers(&name) {
            return Err(taken());
        }
        Self::try_take(&name)?.ok_or_else(taken)
    }

    /// `None` if another engine holds it.
    pub(super) fn try_take(name: &str) -> io::Result<Option<Self>> {
        let (file, name) = (File::create(platform::lock_path(name)?)?, name.to_owned());
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { name, file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}
