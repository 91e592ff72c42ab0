//! Adds up the calls by period, server and tool, in one pass.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;

use super::figures::{CallFigures, Percentiles};
use super::recent::{self, Decision};
use super::scope::{Periods, Scope};
use crate::CallOutcome;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ServerCalls {
    pub server: String,
    pub calls: CallFigures,
    /// The most called first.
    pub tools: Vec<ToolCalls>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ToolCalls {
    pub tool: String,
    pub calls: CallFigures,
}

pub(super) struct Calls {
    pub total: CallFigures,
    pub by_period: Vec<CallFigures>,
    pub servers: Vec<ServerCalls>,
}

/// One call, borrowed from its row.
pub(super) struct Sample<'a> {
    pub time: i64,
    pub host: &'a str,
    pub server: &'a str,
    pub tool: &'a str,
    pub duration_ms: f64,
    pub error: bool,
    pub missed: bool,
    pub rank: Option<u32>,
}

#[derive(Clone, Default)]
struct Tally {
    figures: CallFigures,
    latencies: Vec<f64>,
}

/// Also hands each call to the one of the `recent` decisions that it followed.
pub(super) fn scan(
    connection: &Connection,
    scope: &Scope<'_>,
    periods: Periods,
    recent: &mut [Decision],
) -> rusqlite::Result<Calls> {
    let mut statement = connection.prepare(&format!(
        "SELECT time, host, server, tool, duration_ms, outcome, offered, rank FROM calls WHERE {}",
        Scope::CALLS
    ))?;
    let mut rows = statement.query(scope.parameters())?;
    let mut total = Tally::default();
    let mut by_period = vec![Tally::default(); periods.count];
    let mut by_tool: BTreeMap<String, BTreeMap<String, Tally>> = BTreeMap::new();
    while let Some(row) = rows.next()? {
        let call = Sample {
            time: row.get(0)?,
            host: row.get_ref(1)?.as_str()?,
            server: row.get_ref(2)?.as_str()?,
            tool: row.get_ref(3)?.as_str()?,
            duration_ms: row.get(4)?,
            error: row.get::<_, CallOutcome>(5)?.is_error(),
            missed: !row.get::<_, bool>(6)?,
            rank: row.get(7)?,
        };
        total.add(&call);
        by_period[periods.index_of(call.time)].add(&call);
        // Looked up before it is inserted, so that only a tool's first call allocates its names.
        let tools = by_tool.get_mut(call.server);
        match tools.and_then(|tools| tools.get_mut(call.tool)) {
            Some(tally) => tally.add(&call),
            None => {
                let tools = by_tool.entry(call.server.to_owned()).or_default();
                tools.entry(call.tool.to_owned()).or_default().add(&call);
            }
        }
        recent::attach(recent, &call);
    }
    let mut servers: Vec<_> = by_tool.into_iter().map(server_calls).collect();
    servers.sort_by_key(|server| Reverse(server.calls.count));
    Ok(Calls {
        total: total.finish(),
        by_period: by_period.into_iter().map(Tally::finish).collect(),
        servers,
    })
}

fn server_calls((server, tallies): (String, BTreeMap<String, Tally>)) -> ServerCalls {
    let mut sum = Tally::default();
    let mut tools = Vec::new();
    for (tool, tally) in tallies {
        sum.absorb(&tally);
        let calls = tally.finish();
        tools.push(ToolCalls { tool, calls });
    }
    tools.sort_by_key(|tool| Reverse(tool.calls.count));
    ServerCalls {
        server,
        calls: sum.finish(),
        tools,
    }
}

impl Tally {
    fn add(&mut self, call: &Sample<'_>) {
        self.figures.count += 1;
        self.figures.errors += u32::from(call.error);
        self.figures.misses += u32::from(call.missed);
        self.latencies.push(call.duration_ms);
    }

    fn absorb(&mut self, other: &Self) {
        self.figures.count += other.figures.count;
        self.figures.errors += other.figures.errors;
        self.figures.misses += other.figures.misses;
        self.latencies.extend_from_slice(&other.latencies);
    }

    fn finish(mut self) -> CallFigures {
        CallFigures {
            latency: Percentiles::of(&mut self.latencies),
            ..self.figures
        }
    }
}
