//! The latest decisions, each with the calls that followed it.

use std::ops::Range;

use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;

use super::calls::Sample;
use super::scope::Scope;
use crate::RoutingEvent;
use crate::store::rows;

const SHOWN: u32 = 50;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(rename = "RecentDecision")]
pub struct Decision {
    #[ts(type = "number")]
    pub id: i64,
    pub event: RoutingEvent,
    /// What the same host called before its next decision, in the order of first use.
    pub calls: Vec<CallsAfter>,
    /// From this decision to that next one, in microseconds.
    #[serde(skip)]
    in_force: Range<i64>,
}

/// The calls to one tool after a decision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct CallsAfter {
    pub server: String,
    pub tool: String,
    pub count: u32,
    pub errors: u32,
    pub rank: Option<u32>,
    pub missed: bool,
}

pub(super) fn latest(
    connection: &Connection,
    scope: &Scope<'_>,
) -> rusqlite::Result<Vec<Decision>> {
    // The playground decides nothing for a host, so it neither ends a decision nor has calls.
    let mut statement = connection.prepare(&format!(
        "SELECT *, iif(door = 'route', time, (
             SELECT time FROM routings AS later
             WHERE later.time > this.time AND later.host = this.host AND later.door <> 'route'
             ORDER BY later.time LIMIT 1
         )) AS replaced_at
         FROM routings AS this WHERE {} ORDER BY time DESC LIMIT {SHOWN}",
        Scope::ROUTINGS
    ))?;
    statement
        .query_map(scope.parameters(), |row| {
            let replaced_at: Option<i64> = row.get("replaced_at")?;
            Ok(Decision {
                id: row.get("id")?,
                event: rows::routing(row)?,
                calls: Vec::new(),
                in_force: row.get("time")?..replaced_at.unwrap_or(i64::MAX),
            })
        })?
        .collect()
}

/// Gives the id of the decision that the call followed.
pub(super) fn attach(newest_first: &mut [Decision], call: &Sample<'_>) -> Option<i64> {
    let began = call.time - (call.duration_ms * 1000.0) as i64;
    if began < newest_first.last()?.in_force.start {
        return None;
    }
    let Decision { id, calls, .. } = newest_first
        .iter_mut()
        .find(|it| it.in_force.contains(&began) && it.event.host == call.host)?;
    let errors = u32::from(call.outcome.is_error());
    match calls
        .iter_mut()
        .find(|it| it.tool == call.tool && it.server == call.server)
    {
        Some(earlier) => {
            earlier.count += 1;
            earlier.errors += errors;
            earlier.missed |= call.missed;
        }
        None => calls.push(CallsAfter {
            server: call.server.to_owned(),
            tool: call.tool.to_owned(),
            count: 1,
            errors,
            rank: call.rank,
            missed: call.missed,
        }),
    }
    Some(*id)
}
