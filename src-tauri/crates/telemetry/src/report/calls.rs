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

/// A result of fewer bytes is no burden to a model.
const BIG_FROM: u64 = 5_000;
const BIG_TOOLS_LISTED: usize = 5;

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

/// The calls to one tool that were stopped on purpose, in one period and after one decision.
/// [`CallFigures`] has them in its `count`, and not in its `errors`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct StoppedCalls {
    /// The period's place in the timeline.
    pub period: usize,
    pub server: String,
    pub tool: String,
    /// The `id` of the recent decision that they followed, if any.
    #[ts(type = "number | null")]
    pub decision: Option<i64>,
    pub refused: u32,
    pub cancelled: u32,
}

/// What one tool has returned, before any `resultLimit` cut it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BigResults {
    pub server: String,
    pub tool: String,
    pub calls: u32,
    pub largest_bytes: u64,
    pub total_bytes: u64,
}

pub(super) struct Calls {
    pub total: CallFigures,
    pub by_period: Vec<CallFigures>,
    pub servers: Vec<ServerCalls>,
    pub stopped: Vec<StoppedCalls>,
    pub big_results: Vec<BigResults>,
    pub learned_hits: u32,
}

/// One call, borrowed from its row.
pub(super) struct Sample<'a> {
    pub time: i64,
    pub host: &'a str,
    pub server: &'a str,
    pub tool: &'a str,
    pub duration_ms: f64,
    pub outcome: CallOutcome,
    pub missed: bool,
    pub rank: Option<u32>,
    pub result_bytes: u64,
}

#[derive(Clone, Default)]
struct Tally {
    figures: CallFigures,
    latencies: Vec<f64>,
    largest_bytes: u64,
    total_bytes: u64,
}

/// Also hands each call to the one of the `recent` decisions that it followed.
pub(super) fn scan(
    connection: &Connection,
    scope: &Scope<'_>,
    periods: Periods,
    recent: &mut [Decision],
) -> rusqlite::Result<Calls> {
    let mut statement = connection.prepare(&format!(
        "SELECT time, host, server, tool, duration_ms, outcome, offered, rank, result_bytes, learned
        FROM calls WHERE {}",
        Scope::CALLS
    ))?;
    let mut rows = statement.query(scope.parameters())?;
    let mut total = Tally::default();
    let mut by_period = vec![Tally::default(); periods.count];
    let mut by_tool: BTreeMap<String, BTreeMap<String, Tally>> = BTreeMap::new();
    let mut stopped = BTreeMap::<_, (u32, u32)>::new();
    let mut learned_hits = 0;
    while let Some(row) = rows.next()? {
        learned_hits += row.get::<_, u32>(9)?;
        let call = Sample {
            time: row.get(0)?,
            host: row.get_ref(1)?.as_str()?,
            server: row.get_ref(2)?.as_str()?,
            tool: row.get_ref(3)?.as_str()?,
            duration_ms: row.get(4)?,
            outcome: row.get(5)?,
            missed: !row.get::<_, bool>(6)?,
            rank: row.get(7)?,
            result_bytes: row.get::<_, i64>(8)?.cast_unsigned(),
        };
        total.add(&call);
        let period = periods.index_of(call.time);
        by_period[period].add(&call);
        // Looked up before it is inserted, so that only a tool's first call allocates its names.
        let tools = by_tool.get_mut(call.server);
        match tools.and_then(|tools| tools.get_mut(call.tool)) {
            Some(tally) => tally.add(&call),
            None => {
                let tools = by_tool.entry(call.server.to_owned()).or_default();
                tools.entry(call.tool.to_owned()).or_default().add(&call);
            }
        }
        let decision = recent::attach(recent, &call);
        let place = || {
            (
                period,
                call.server.to_owned(),
                call.tool.to_owned(),
                decision,
            )
        };
        match call.outcome {
            CallOutcome::Refused => stopped.entry(place()).or_default().0 += 1,
            CallOutcome::Cancelled => stopped.entry(place()).or_default().1 += 1,
            _ => {}
        }
    }
    let big_results = big_results(&by_tool);
    let mut servers: Vec<_> = by_tool.into_iter().map(server_calls).collect();
    servers.sort_by_key(|server| Reverse(server.calls.count));
    let stopped =
        stopped
            .into_iter()
            .map(
                |((period, server, tool, decision), (refused, cancelled))| StoppedCalls {
                    period,
                    server,
                    tool,
                    decision,
                    refused,
                    cancelled,
                },
            );
    Ok(Calls {
        stopped: stopped.collect(),
        big_results,
        learned_hits,
        total: total.finish(),
        by_period: by_period.into_iter().map(Tally::finish).collect(),
        servers,
    })
}

fn big_results(by_tool: &BTreeMap<String, BTreeMap<String, Tally>>) -> Vec<BigResults> {
    let mut big = Vec::new();
    for (server, tools) in by_tool {
        let tools = tools.iter().filter(|(_, it)| it.largest_bytes >= BIG_FROM);
        big.extend(tools.map(|(tool, tally)| BigResults {
            server: server.clone(),
            tool: tool.clone(),
            calls: tally.figures.count,
            largest_bytes: tally.largest_bytes,
            total_bytes: tally.total_bytes,
        }));
    }
    big.sort_by_key(|tool| Reverse(tool.largest_bytes));
    big.truncate(BIG_TOOLS_LISTED);
    big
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
        self.figures.errors += u32::from(call.outcome.is_error());
        self.figures.misses += u32::from(call.missed);
        self.largest_bytes = self.largest_bytes.max(call.result_bytes);
        self.total_bytes = self.total_bytes.saturating_add(call.result_bytes);
        // A refused call never reached its server: it took no time, or the user's.
        if call.outcome != CallOutcome::Refused {
            self.latencies.push(call.duration_ms);
        }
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
