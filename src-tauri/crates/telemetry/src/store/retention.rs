//! Keeps the history within its age and its size, by deleting the oldest events.

use jiff::Timestamp;
use rusqlite::Connection;

use crate::Settings;

const MICROSECONDS_A_DAY: i64 = 86_400_000_000;

pub(super) fn apply(connection: &Connection, settings: Settings) -> rusqlite::Result<()> {
    let kept = i64::from(settings.retention_days).saturating_mul(MICROSECONDS_A_DAY);
    let mut deleted = delete_through(connection, Timestamp::now().as_microsecond() - kept)?;

    while used_bytes(connection)? > i64::from(settings.max_megabytes) << 20 {
        let Some(time) = end_of_oldest_tenth(connection)? else {
            break;
        };
        deleted += delete_through(connection, time)?;
    }
    if deleted > 0 {
        // Gives the pages back to the file system, one for each row that the statement yields.
        connection.pragma_query(None, "incremental_vacuum", |_| Ok(()))?;
    }
    Ok(())
}

fn delete_through(connection: &Connection, time: i64) -> rusqlite::Result<usize> {
    [
        "DELETE FROM routings WHERE time <= ?1",
        "DELETE FROM calls WHERE time <= ?1",
        "DELETE FROM sightings WHERE last <= ?1",
    ]
    .into_iter()
    .map(|sql| connection.prepare_cached(sql)?.execute([time]))
    .sum()
}

fn used_bytes(connection: &Connection) -> rusqlite::Result<i64> {
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
    Ok((pragma("page_count")? - pragma("freelist_count")?) * pragma("page_size")?)
}

/// Both tables are cut at the same moment, so that what is left is a complete stretch of time.
fn end_of_oldest_tenth(connection: &Connection) -> rusqlite::Result<Option<i64>> {
    connection.query_row(
        "SELECT (SELECT time FROM routings UNION ALL SELECT time FROM calls ORDER BY time LIMIT 1
                 OFFSET ((SELECT count(*) FROM routings) + (SELECT count(*) FROM calls)) / 10)",
        [],
        |row| row.get(0),
    )
}
