//! The figures behind the charts window and the `telemetry` summary.
//!
//! Each table is scanned once and added up here, which gives exact percentiles under any filter.

mod advice;
mod calls;
mod decisions;
mod figures;
mod recent;
mod scope;

use std::collections::BTreeSet;

use jiff::{Timestamp, ZonedDateTime};
use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;

pub use advice::{Advice, Setup};
pub use calls::{BigResults, ServerCalls, StoppedCalls, ToolCalls};
pub use figures::{CallFigures, DecisionFigures, Percentiles};
pub use recent::{CallsAfter, Decision};
pub use scope::{Filter, Range};
use scope::{Periods, Scope};

/// Whether a host, as events name it, searches tools itself.
pub(crate) type SearchesItself = fn(&str) -> bool;

/// The totals of a stretch of time.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "TelemetrySummary")]
pub struct Summary {
    pub decisions: DecisionFigures,
    pub calls: CallFigures,
    /// The most called first.
    pub servers: Vec<ServerCalls>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Dashboard {
    pub summary: Summary,
    /// Equal periods that cover the range, oldest first. The first and the last are partial.
    pub timeline: Vec<Period>,
    pub period_seconds: u32,
    /// The latest decisions, newest first.
    pub recent: Vec<Decision>,
    pub advice: Vec<Advice>,
    /// The choices for the filters: every host and server in the history.
    pub known_hosts: Vec<String>,
    pub known_servers: Vec<String>,
}

/// A [`Dashboard`], with the figures that it has no place for.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Overview {
    pub dashboard: Dashboard,
    pub stopped: Vec<StoppedCalls>,
    /// How many of the router model's time-outs came under a shorter limit than the present one.
    pub earlier_timeouts: u32,
    /// Every profile in the history.
    pub known_profiles: Vec<String>,
    /// The few tools with the largest results, largest first.
    pub big_results: Vec<BigResults>,
    /// How many calls were hits only because of what routing had learned.
    pub learned_hits: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Period {
    /// Seconds since 1970.
    #[ts(type = "number")]
    pub start: i64,
    pub decisions: DecisionFigures,
    pub calls: CallFigures,
}

pub(crate) fn summary(
    connection: &Connection,
    since: Timestamp,
    searches_itself: SearchesItself,
) -> rusqlite::Result<Summary> {
    let scope = Scope::since(since);
    let decisions = decisions::scan(connection, &scope, Periods::ONE, searches_itself)?;
    let calls = calls::scan(connection, &scope, Periods::ONE, &mut [])?;
    Ok(Summary {
        decisions: decisions.total,
        calls: calls.total,
        servers: calls.servers,
    })
}

pub(crate) fn overview(
    connection: &Connection,
    filter: &Filter,
    profile: Option<&str>,
    setup: &Setup,
    now: &ZonedDateTime,
    searches_itself: SearchesItself,
) -> rusqlite::Result<Overview> {
    let (scope, periods) = filter.at(profile, now);
    let mut recent = recent::latest(connection, &scope)?;
    let decisions = decisions::scan(connection, &scope, periods, searches_itself)?;
    let calls = calls::scan(connection, &scope, periods, &mut recent)?;
    let earlier_timeouts = advice::earlier_timeouts(&decisions, setup);
    let dashboard = Dashboard {
        advice: advice::give(connection, &decisions, setup, now.timestamp())?,
        summary: Summary {
            decisions: decisions.total,
            calls: calls.total,
            servers: calls.servers,
        },
        timeline: periods
            .starts()
            .zip(decisions.by_period.into_iter().zip(calls.by_period))
            .map(|(start, (decisions, calls))| Period {
                start,
                decisions,
                calls,
            })
            .collect(),
        period_seconds: periods.seconds,
        recent,
        known_hosts: names(connection, "kind = 'host'")?,
        known_servers: names(connection, "kind <> 'host'")?,
    };
    Ok(Overview {
        dashboard,
        stopped: calls.stopped,
        big_results: calls.big_results,
        learned_hits: calls.learned_hits,
        earlier_timeouts,
        known_profiles: profiles(connection)?,
    })
}

pub(crate) fn hosts(connection: &Connection, since: Timestamp) -> rusqlite::Result<Vec<String>> {
    let since = since.as_microsecond();
    names(connection, &format!("kind = 'host' AND last >= {since}"))
}

/// Steps through the index from one list to the next, and so never scans the history.
fn profiles(connection: &Connection) -> rusqlite::Result<Vec<String>> {
    let mut names = BTreeSet::new();
    for table in ["routings", "calls"] {
        let sql = format!("SELECT min(profiles) FROM {table} WHERE profiles > ?");
        let (mut next, mut last) = (connection.prepare(&sql)?, String::new());
        while let Some(list) = next.query_row([&last], |row| row.get(0))? {
            last = list;
            names.extend(serde_json::from_str::<Vec<String>>(&last).unwrap_or_default());
        }
    }
    Ok(names.into_iter().collect())
}

fn names(connection: &Connection, kinds: &str) -> rusqlite::Result<Vec<String>> {
    connection
        .prepare(&format!(
            "SELECT DISTINCT name FROM sightings WHERE {kinds} ORDER BY name COLLATE NOCASE"
        ))?
        .query_map([], |row| row.get(0))?
        .collect()
}
