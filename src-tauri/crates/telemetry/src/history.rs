//! Reads the recorded events, with or without a running engine.

use std::io::Write;
use std::path::PathBuf;

use jiff::{Timestamp, ZonedDateTime};
use rusqlite::Connection;

use crate::event::Recorded;
use crate::report::{self, Dashboard, Filter, Overview, SearchesItself, Setup, Summary};
use crate::store::{self, rows};
use crate::{TelemetryError, export};

/// The history in one database file. Every method blocks, and opens the file for itself.
#[derive(Debug, Clone)]
pub struct History {
    path: PathBuf,
    searches_itself: SearchesItself,
    profile: Option<String>,
}

impl History {
    pub fn new(database: impl Into<PathBuf>) -> Self {
        Self {
            path: database.into(),
            searches_itself: |_| false,
            profile: None,
        }
    }

    /// Counts no saving in the hosts for which `searches_itself` holds. They keep tools from their
    /// model until a search of their own finds them, so they would never have loaded the whole list.
    pub fn with_searching_hosts(self, searches_itself: fn(&str) -> bool) -> Self {
        Self {
            searches_itself,
            ..self
        }
    }

    /// Narrows the [`overview`](Self::overview) to the events to which this profile applied.
    pub fn with_profile(self, profile: Option<String>) -> Self {
        Self { profile, ..self }
    }

    /// The hosts that have been seen since then.
    pub fn hosts(&self, since: Timestamp) -> Result<Vec<String>, TelemetryError> {
        self.read(|connection| report::hosts(connection, since))
    }

    /// The main part of the [`overview`](Self::overview).
    pub fn dashboard(
        &self,
        filter: &Filter,
        setup: &Setup,
        now: &ZonedDateTime,
    ) -> Result<Dashboard, TelemetryError> {
        Ok(self.overview(filter, setup, now)?.dashboard)
    }

    /// Everything that the charts window shows. Periods follow the time zone of `now`.
    pub fn overview(
        &self,
        filter: &Filter,
        setup: &Setup,
        now: &ZonedDateTime,
    ) -> Result<Overview, TelemetryError> {
        self.read(|connection| {
            let profile = self.profile.as_deref();
            report::overview(
                connection,
                filter,
                profile,
                setup,
                now,
                self.searches_itself,
            )
        })
    }

    pub fn summary(&self, since: Timestamp) -> Result<Summary, TelemetryError> {
        self.read(|connection| report::summary(connection, since, self.searches_itself))
    }

    /// As [`Overview::learned_hits`], for a [`summary`](Self::summary).
    pub fn learned_hits(&self, since: Timestamp) -> Result<u32, TelemetryError> {
        let sql = "SELECT count(*) FROM calls WHERE time >= ? AND learned";
        self.read(|connection| {
            connection.query_row(sql, [since.as_microsecond()], |row| row.get(0))
        })
    }

    /// Writes one JSON object a line, oldest first.
    pub fn write_json(&self, since: Timestamp, mut out: impl Write) -> Result<(), TelemetryError> {
        self.each_event(since, |event| export::json_line(&event, &mut out))?;
        out.flush().map_err(TelemetryError::Export)
    }

    /// Writes a header and one row for each event, oldest first.
    pub fn write_csv(&self, since: Timestamp, out: impl Write) -> Result<(), TelemetryError> {
        let mut sheet = export::Sheet::new(out).map_err(TelemetryError::Export)?;
        self.each_event(since, |it| sheet.add(&it.event))?;
        sheet.finish().map_err(TelemetryError::Export)
    }

    /// Deletes every event. Engines that are running go on recording.
    pub fn clear(&self) -> Result<(), TelemetryError> {
        store::clear(&self.path)
    }

    /// Merges the two tables by time, holding one row of each in memory.
    fn each_event(
        &self,
        since: Timestamp,
        mut visit: impl FnMut(Recorded) -> std::io::Result<()>,
    ) -> Result<(), TelemetryError> {
        let visited = self.read(|connection| {
            let since = [since.as_microsecond()];
            let mut routings =
                connection.prepare("SELECT * FROM routings WHERE time >= ? ORDER BY time")?;
            let mut calls =
                connection.prepare("SELECT * FROM calls WHERE time >= ? ORDER BY time")?;
            let mut routings = routings
                .query_map(since, |row| rows::recorded(row, rows::routing(row)?))?
                .peekable();
            let mut calls = calls
                .query_map(since, |row| rows::recorded(row, rows::call(row)?))?
                .peekable();
            loop {
                let call_is_next = match (routings.peek(), calls.peek()) {
                    (Some(Ok(routing)), Some(Ok(call))) => call.event.time() < routing.event.time(),
                    (routing, _) => routing.is_none(),
                };
                let event = if call_is_next {
                    calls.next().transpose()?
                } else {
                    routings.next().transpose()?
                };
                match event.map(&mut visit) {
                    Some(Ok(())) => {}
                    ended => return Ok(ended.unwrap_or(Ok(()))),
                }
            }
        })?;
        visited.map_err(TelemetryError::Export)
    }

    /// One transaction, so that the figures of a report agree while engines write.
    fn read<T>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, TelemetryError> {
        store::open_to_read(&self.path)?
            .transaction()
            .and_then(|transaction| query(&transaction))
            .map_err(|cause| TelemetryError::database(&self.path, cause))
    }
}
