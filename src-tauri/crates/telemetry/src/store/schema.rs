//! The tables, and the migrations that lead to them. SQLite's `user_version` counts those applied.

use rusqlite::{Connection, TransactionBehavior};

/// Append to this list; never edit an entry that has shipped.
///
/// Times are microseconds since 1970, and lists are JSON arrays. Long text comes last in a row, so
/// that the charts' scan never has to step over it.
pub(super) const MIGRATIONS: &[&str] = &["
    CREATE TABLE routings (
        id INTEGER PRIMARY KEY,
        time INTEGER NOT NULL,
        host TEXT NOT NULL,
        door TEXT NOT NULL,
        encoder_ran INTEGER NOT NULL,
        routing_ran INTEGER NOT NULL,
        bypassed_routing INTEGER NOT NULL,
        capped INTEGER NOT NULL,
        pick_source TEXT,
        selected_server_count INTEGER NOT NULL,
        total_latency_ms REAL NOT NULL,
        llm_latency_ms REAL,
        llm_input_tokens INTEGER,
        llm_output_tokens INTEGER,
        llm_total_tokens INTEGER,
        selective_tools_were_empty INTEGER NOT NULL,
        selective_fetch_had_error INTEGER NOT NULL,
        fell_back_to_full_tool_list INTEGER NOT NULL,
        fallback_reason TEXT NOT NULL,
        tools_shown INTEGER NOT NULL,
        tools_available INTEGER NOT NULL,
        tokens_shown INTEGER NOT NULL,
        tokens_available INTEGER NOT NULL,
        failed_servers TEXT NOT NULL,
        servers TEXT NOT NULL,
        intents TEXT NOT NULL,
        top_tools TEXT NOT NULL,
        query TEXT
    ) STRICT;
    CREATE INDEX routings_by_time ON routings (time);

    CREATE TABLE calls (
        id INTEGER PRIMARY KEY,
        time INTEGER NOT NULL,
        host TEXT NOT NULL,
        server TEXT NOT NULL,
        tool TEXT NOT NULL,
        name TEXT NOT NULL,
        duration_ms REAL NOT NULL,
        outcome TEXT NOT NULL,
        result_bytes INTEGER NOT NULL,
        rank INTEGER,
        offered INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX calls_by_time ON calls (time);

    -- When each host, enabled server and called server was first and last seen. It spares the
    -- filters and the advice a scan of the whole history.
    CREATE TABLE sightings (
        kind TEXT NOT NULL CHECK (kind IN ('host', 'enabled', 'called')),
        name TEXT NOT NULL,
        first INTEGER NOT NULL,
        last INTEGER NOT NULL,
        PRIMARY KEY (kind, name)
    ) STRICT, WITHOUT ROWID;
"];

/// The profiles that applied to an event, or NULL if none did; and whether a lesson had offered a tool.
///
/// It is no migration, since the release records nothing in a file of a higher version. That
/// engine names its columns, so it goes on writing beside these.
const LATER_COLUMNS: &str = "
    ALTER TABLE routings ADD COLUMN profiles TEXT;
    ALTER TABLE calls ADD COLUMN profiles TEXT;
    ALTER TABLE calls ADD COLUMN learned INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX routings_by_profiles ON routings (profiles) WHERE profiles IS NOT NULL;
    CREATE INDEX calls_by_profiles ON calls (profiles) WHERE profiles IS NOT NULL;
";

pub(super) fn is_current(connection: &Connection) -> rusqlite::Result<bool> {
    Ok(version(connection)? as usize == MIGRATIONS.len() && has_later_columns(connection)?)
}

pub(super) fn update(connection: &mut Connection) -> rusqlite::Result<()> {
    migrate(connection, MIGRATIONS)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if !has_later_columns(&transaction)? {
        transaction.execute_batch(LATER_COLUMNS)?;
    }
    transaction.commit()
}

fn has_later_columns(connection: &Connection) -> rusqlite::Result<bool> {
    let sql = "SELECT count(*) FROM pragma_table_info('calls') WHERE name = 'profiles'";
    connection.query_row(sql, [], |row| row.get(0))
}

pub(super) fn version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Applies the migrations that the database lacks: all of them, or none.
fn migrate(connection: &mut Connection, migrations: &[&str]) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let applied = version(&transaction)?;
    for (version, migration) in (1_u32..).zip(migrations).skip(applied as usize) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", version)?;
    }
    transaction.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = "CREATE TABLE t (a); INSERT INTO t VALUES (7);";
    const SECOND: &str = "ALTER TABLE t ADD COLUMN b DEFAULT 1;";

    #[test]
    fn an_older_database_gets_only_the_steps_it_lacks_and_keeps_its_rows() {
        let mut connection = Connection::open_in_memory().unwrap();
        migrate(&mut connection, &[FIRST]).unwrap();
        migrate(&mut connection, &[FIRST, SECOND]).unwrap();

        let sum = connection.query_row("SELECT sum(a + b) FROM t", [], |row| row.get::<_, u32>(0));
        assert_eq!((version(&connection).unwrap(), sum.unwrap()), (2, 8));
    }

    #[test]
    fn a_failed_migration_changes_nothing() {
        let mut connection = Connection::open_in_memory().unwrap();
        migrate(&mut connection, &[FIRST]).unwrap();
        migrate(&mut connection, &[FIRST, SECOND, "not sql"]).unwrap_err();

        assert_eq!(version(&connection).unwrap(), 1);
        assert!(connection.prepare("SELECT b FROM t").is_err());
    }
}
