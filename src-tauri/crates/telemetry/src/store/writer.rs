//! Writes one batch of events in one transaction.

use std::collections::BTreeSet;
use std::path::Path;

use rusqlite::{Connection, TransactionBehavior, params};

use super::{file, retention, rows};
use crate::event::Recorded;
use crate::{Event, Settings, TelemetryError};

pub(crate) struct Writer<'a> {
    path: &'a Path,
    /// Dropped after any failure, so that the next batch starts afresh.
    connection: Option<Connection>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(path: &'a Path) -> Self {
        Self {
            path,
            connection: None,
        }
    }

    pub(crate) fn write(
        &mut self,
        events: &[Recorded],
        servers: &[String],
        settings: Settings,
    ) -> Result<(), TelemetryError> {
        if events.is_empty() && !self.path.exists() {
            return Ok(());
        }
        match self.attempt(events, servers, settings) {
            Err(TelemetryError::Damaged { .. }) => {
                file::set_aside(self.path)?;
                self.attempt(events, servers, settings)
            }
            other => other,
        }
    }

    fn attempt(
        &mut self,
        events: &[Recorded],
        servers: &[String],
        settings: Settings,
    ) -> Result<(), TelemetryError> {
        let mut connection = match self.connection.take() {
            Some(connection) if self.path.exists() => connection,
            _ => file::open_to_write(self.path)?,
        };
        commit(&mut connection, events, servers, settings)
            .map_err(|cause| TelemetryError::database(self.path, cause))?;
        self.connection = Some(connection);
        Ok(())
    }
}

fn commit(
    connection: &mut Connection,
    events: &[Recorded],
    servers: &[String],
    settings: Settings,
) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    rows::insert(&transaction, events)?;
    note_sightings(&transaction, events, servers)?;
    retention::apply(&transaction, settings)?;
    transaction.commit()
}

fn note_sightings(
    connection: &Connection,
    events: &[Recorded],
    servers: &[String],
) -> rusqlite::Result<()> {
    let times = events.iter().map(|it| it.event.time().as_microsecond());
    let (Some(first), Some(last)) = (times.clone().min(), times.max()) else {
        return Ok(());
    };
    let mut seen: BTreeSet<_> = servers.iter().map(|name| ("enabled", name)).collect();
    for Recorded { event, .. } in events {
        match event {
            Event::Routing(routing) => seen.extend([("host", &routing.host)]),
            Event::Call(call) => seen.extend([("host", &call.host), ("called", &call.server)]),
        }
    }
    let mut upsert = connection.prepare_cached(
        "INSERT INTO sightings VALUES (?1, ?2, ?3, ?4)
         ON CONFLICT DO UPDATE SET first = min(first, ?3), last = max(last, ?4)",
    )?;
    for (kind, name) in seen {
        upsert.execute(params![kind, name, first, last])?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::CallEvent;

    #[test]
    fn a_full_disk_loses_one_batch_and_keeps_the_rest() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("history.db");
        let event = Event::Call(CallEvent {
            time: Timestamp::now(),
            ..CallEvent::default()
        });
        let profiles = Default::default();
        let call = Recorded {
            event,
            profiles,
            learned: false,
        };
        let mut writer = Writer::new(&path);
        let write = |writer: &mut Writer<'_>, count| {
            writer.write(&vec![call.clone(); count], &[], Settings::default())
        };
        write(&mut writer, 1).unwrap();

        // SQLite answers this limit with the same error as a full disk.
        let connection = writer.connection.as_ref().unwrap();
        connection.pragma_update(None, "max_page_count", 1).unwrap();
        let error = write(&mut writer, 2000).unwrap_err();
        assert!(error.to_string().contains("disk is full"), "{error}");

        write(&mut writer, 1).unwrap();
        let count =
            file::open_to_read(&path)
                .unwrap()
                .query_row("SELECT count(*) FROM calls", [], |row| row.get::<_, u32>(0));
        assert_eq!(count.unwrap(), 2);
    }
}
