//! The database as a file: created for its owner only, emptied, or set aside when damaged.

use std::fs::{self, File, OpenOptions};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Connection, OpenFlags};

use super::schema::{self, MIGRATIONS};
use crate::TelemetryError;

/// How long to wait for another engine's write.
const BUSY_LIMIT: Duration = Duration::from_secs(10);

pub(super) fn open_to_write(path: &Path) -> Result<Connection, TelemetryError> {
    let _lock = lock(path)?;
    // An existing file is never opened here: closing it would drop this process's SQLite locks.
    match owner_only().create_new(true).open(path) {
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
            return Err(TelemetryError::file(path, cause));
        }
        created => drop(created),
    }
    let (mut connection, is_current) = connect(path)?;
    prepare(&mut connection, is_current).map_err(|cause| TelemetryError::database(path, cause))?;
    Ok(connection)
}

/// A history that was never written reads as an empty one, and no file is made for it.
pub(crate) fn open_to_read(path: &Path) -> Result<Connection, TelemetryError> {
    if !path.exists() {
        return Connection::open_in_memory()
            .and_then(|mut empty| schema::update(&mut empty).map(|()| empty))
            .map_err(|cause| TelemetryError::database(path, cause));
    }
    match connect(path)? {
        (connection, true) => Ok(connection),
        _ => open_to_write(path),
    }
}

/// Empties the history in place, since other engines may have it open, and leaves no text behind.
pub(crate) fn clear(path: &Path) -> Result<(), TelemetryError> {
    if !path.exists() {
        return Ok(());
    }
    let cleared = open_to_write(path).and_then(|connection| {
        connection
            .execute_batch(
                "BEGIN IMMEDIATE;
                 DELETE FROM routings; DELETE FROM calls; DELETE FROM sightings;
                 COMMIT;
                 VACUUM;
                 PRAGMA wal_checkpoint(TRUNCATE);",
            )
            .map_err(|cause| TelemetryError::database(path, cause))
    });
    match cleared {
        Err(TelemetryError::Damaged { .. }) => set_aside(path),
        other => other,
    }
}

/// Renames a damaged database, so that the next write starts a new one.
pub(super) fn set_aside(path: &Path) -> Result<(), TelemetryError> {
    let _lock = lock(path)?;
    // Another engine may have met the same damage first, and already started a new file.
    if !is_damaged(path) {
        return Ok(());
    }
    let aside = with_suffix(
        path,
        &format!(".damaged-{}", Timestamp::now().as_millisecond()),
    );
    for part in ["-wal", "-shm", ""] {
        match fs::rename(with_suffix(path, part), with_suffix(&aside, part)) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => {
                return Err(TelemetryError::file(path, cause));
            }
            _ => {}
        }
    }
    tracing::warn!("the history was damaged, and is now {}", aside.display());
    Ok(())
}

fn is_damaged(path: &Path) -> bool {
    let verdict = connect(path).and_then(|(connection, _)| {
        connection
            .query_row("PRAGMA integrity_check(1)", [], |row| {
                row.get::<_, String>(0)
            })
            .map_err(|cause| TelemetryError::database(path, cause))
    });
    match verdict {
        Ok(verdict) => verdict != "ok",
        Err(error) => matches!(error, TelemetryError::Damaged { .. }),
    }
}

/// Also says whether the schema is current.
fn connect(path: &Path) -> Result<(Connection, bool), TelemetryError> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let (connection, version) = Connection::open_with_flags(path, flags)
        .and_then(|connection| {
            connection.busy_timeout(BUSY_LIMIT)?;
            // Writes append and reads scan once, so a cache of 256 KiB does as well as a large one.
            connection.pragma_update(None, "cache_size", -256)?;
            let version = schema::version(&connection)?;
            Ok((connection, version))
        })
        .map_err(|cause| TelemetryError::database(path, cause))?;
    if version as usize > MIGRATIONS.len() {
        let path = path.to_owned();
        return Err(TelemetryError::NewerSchema { path, version });
    }
    let is_current =
        schema::is_current(&connection).map_err(|cause| TelemetryError::database(path, cause))?;
    Ok((connection, is_current))
}

fn prepare(connection: &mut Connection, is_current: bool) -> rusqlite::Result<()> {
    connection
        .execute_batch("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 1048576;")?;
    if is_current {
        return Ok(());
    }
    // The file keeps both. With a write-ahead log, a reader never holds up an engine.
    connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;")?;
    schema::update(connection)
}

/// Lets one process at a time create, migrate or rename the database.
fn lock(database: &Path) -> Result<File, TelemetryError> {
    let path = with_suffix(database, ".lock");
    let locked = || {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let file = owner_only().create(true).open(&path)?;
        file.lock()?;
        Ok(file)
    };
    locked().map_err(|cause| TelemetryError::file(&path, cause))
}

/// SQLite gives its log files the database's mode. On Windows the profile folder is private.
fn owner_only() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
