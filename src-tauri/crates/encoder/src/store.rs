//! The SQLite file of cached vectors, which several processes may share.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OptionalExtension, Result, TransactionBehavior};

/// The hash of an encoder's identity and a text.
pub(crate) type Key = [u8; 32];

pub(crate) struct Store(Connection);

impl Store {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_secs(10))?;
        // A file damaged by a power cut is simply made again.
        connection.execute_batch(
            "PRAGMA synchronous = OFF;
             CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, day INTEGER NOT NULL, vector BLOB NOT NULL);",
        )?;
        Ok(Self(connection))
    }

    /// Also notes that the vector was used today.
    pub(crate) fn get(&mut self, keys: &[Key]) -> Result<Vec<Option<Vec<f32>>>> {
        let transaction = self
            .0
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        let get = |key: &Key| {
            let touch = "UPDATE vectors SET day = unixepoch() / 86400 WHERE key = ? AND day < unixepoch() / 86400";
            transaction.prepare_cached(touch)?.execute([key])?;
            let mut select =
                transaction.prepare_cached("SELECT vector FROM vectors WHERE key = ?")?;
            let bytes: Option<Vec<u8>> = select.query_row([key], |row| row.get(0)).optional()?;
            Ok(bytes.map(|bytes| {
                bytes
                    .as_chunks()
                    .0
                    .iter()
                    .copied()
                    .map(f32::from_le_bytes)
                    .collect()
            }))
        };
        let vectors = keys.iter().map(get).collect::<Result<_>>()?;
        transaction.commit()?;
        Ok(vectors)
    }

    /// Past `max_bytes`, drops the quarter that was used longest ago.
    pub(crate) fn put<'a>(
        &mut self,
        entries: impl Iterator<Item = (Key, &'a Vec<f32>)>,
        max_bytes: i64,
    ) -> Result<()> {
        let transaction = self
            .0
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        for (key, vector) in entries {
            let bytes: Vec<u8> = vector
                .iter()
                .flat_map(|value| value.to_le_bytes())
                .collect();
            transaction
                .prepare_cached("REPLACE INTO vectors VALUES (?, unixepoch() / 86400, ?)")?
                .execute((key, bytes))?;
        }
        let size = "SELECT (page_count - freelist_count) * page_size
                    FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        if transaction.query_row(size, [], |row| row.get::<_, i64>(0))? > max_bytes {
            transaction.execute_batch(
                "DELETE FROM vectors WHERE rowid IN
                 (SELECT rowid FROM vectors ORDER BY day, rowid LIMIT (SELECT count(*) / 4 + 1 FROM vectors))",
            )?;
        }
        transaction.commit()
    }
}

pub(crate) fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_stops_growing_and_keeps_the_newest() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("vectors.db");
        let (mut store, vector) = (Store::open(&path).unwrap(), vec![0.5; 384]);
        for key in 0..=255 {
            store
                .put([([key; 32], &vector)].into_iter(), 64 << 10)
                .unwrap();
        }
        assert!(path.metadata().unwrap().len() < 96 << 10);
        assert_eq!(
            store.get(&[[0; 32], [255; 32]]).unwrap(),
            [None, Some(vector)]
        );
    }
}
