//! What the user could change, judged from the events and the present settings.

use jiff::{SignedDuration, Timestamp};
use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;

use super::decisions::Decisions;
use crate::FallbackReason;

/// Failures are "many" from this count, when they are also one decision in [`MANY_IS_ONE_IN`].
const MANY_AT_LEAST: u32 = 5;
const MANY_IS_ONE_IN: u32 = 10;
/// Routing saves "little" below this share of the tokens, over at least [`ROUTED_AT_LEAST`].
const LITTLE_PERCENT: i64 = 20;
const ROUTED_AT_LEAST: u32 = 20;
/// A server is "never used" once it has sat through this long, and this many calls to others.
const UNUSED_FOR: SignedDuration = SignedDuration::from_hours(3 * 24);
const UNUSED_THROUGH_CALLS: u32 = 50;
/// Past this, waiting longer for the router model is no cure.
const LONGEST_TIMEOUT_MS: u32 = 30_000;

/// The settings in force, so that advice which has been followed goes away.
#[derive(Debug, Clone, Default)]
pub struct Setup {
    pub enabled_servers: Vec<String>,
    pub routing_threshold: usize,
    /// `None` without a router model.
    pub router_timeout_ms: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(
    tag = "kind",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum Advice {
    /// Use a faster model, or give it longer.
    RouterModelFails {
        timeouts: u32,
        errors: u32,
        asked: u32,
        longer_timeout_ms: Option<u32>,
    },
    /// A server or its config is at fault, and the threshold will not help.
    PickedServersFail {
        failures: u32,
        routed: u32,
        /// The server that failed most often.
        server: String,
    },
    /// Raise the threshold to the number of servers.
    RoutingSavesLittle { percent_saved: u32, threshold: u32 },
    /// Switch these off.
    ServersNeverUsed { servers: Vec<String> },
}

pub(super) fn give(
    connection: &Connection,
    decisions: &Decisions,
    setup: &Setup,
    now: Timestamp,
) -> rusqlite::Result<Vec<Advice>> {
    let advice = [
        picked_servers_fail(decisions),
        router_model_fails(decisions, setup),
        routing_saves_little(decisions, setup),
        servers_never_used(connection, setup, now)?,
    ];
    Ok(advice.into_iter().flatten().collect())
}

fn router_model_fails(decisions: &Decisions, setup: &Setup) -> Option<Advice> {
    let limit = u32::try_from(setup.router_timeout_ms?).unwrap_or(u32::MAX);
    let timeouts = count(decisions, FallbackReason::LlmTimeout);
    let at_this_limit = timeouts - earlier_timeouts(decisions, setup);
    let errors = count(decisions, FallbackReason::LlmError);
    let asked = decisions.total.model_calls;
    let longer = limit.saturating_mul(2).min(LONGEST_TIMEOUT_MS);
    are_many(at_this_limit + errors, asked).then_some(Advice::RouterModelFails {
        timeouts,
        errors,
        asked,
        longer_timeout_ms: (at_this_limit > 0 && longer > limit).then_some(longer),
    })
}

/// Time-outs under an earlier, shorter limit are charted, but say nothing against this one.
pub(super) fn earlier_timeouts(decisions: &Decisions, setup: &Setup) -> u32 {
    let limit = setup.router_timeout_ms.unwrap_or_default() as f64;
    let waits = decisions.evidence.timeouts_ms.iter();
    waits.filter(|ms| **ms < limit * 0.9).count() as u32
}

fn picked_servers_fail(decisions: &Decisions) -> Option<Advice> {
    let failures = count(decisions, FallbackReason::SelectiveFetchError)
        + count(decisions, FallbackReason::SelectiveToolsEmpty);
    let by_server = &decisions.evidence.failures_by_server;
    let (server, _) = by_server.iter().max_by_key(|(_, times)| **times)?;
    let routed = decisions.total.routed;
    are_many(failures, routed).then(|| Advice::PickedServersFail {
        failures,
        routed,
        server: server.clone(),
    })
}

fn routing_saves_little(decisions: &Decisions, setup: &Setup) -> Option<Advice> {
    let evidence = &decisions.evidence;
    let percent =
        (evidence.routed_tokens_saved * 100).checked_div(evidence.routed_tokens_available)?;
    let servers = setup.enabled_servers.len();
    let applies = evidence.routed >= ROUTED_AT_LEAST
        && percent < LITTLE_PERCENT
        && servers > setup.routing_threshold;
    applies.then_some(Advice::RoutingSavesLittle {
        percent_saved: percent.max(0) as u32,
        threshold: servers as u32,
    })
}

/// Looks at the whole history, whatever the window's range and filters.
fn servers_never_used(
    connection: &Connection,
    setup: &Setup,
    now: Timestamp,
) -> rusqlite::Result<Option<Advice>> {
    let mut statement = connection.prepare(
        "SELECT name FROM sightings AS server
         WHERE kind = 'enabled' AND first <= ?1
           AND name NOT IN (SELECT name FROM sightings WHERE kind = 'called')
           AND EXISTS (SELECT 1 FROM calls WHERE time >= server.first LIMIT 1 OFFSET ?2 - 1)
         ORDER BY name",
    )?;
    let parameters = ((now - UNUSED_FOR).as_microsecond(), UNUSED_THROUGH_CALLS);
    let mut servers: Vec<String> = statement
        .query_map(parameters, |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    servers.retain(|server| setup.enabled_servers.contains(server));
    Ok((!servers.is_empty()).then_some(Advice::ServersNeverUsed { servers }))
}

fn count(decisions: &Decisions, reason: FallbackReason) -> u32 {
    decisions.total.fallbacks.get(&reason).copied().unwrap_or(0)
}

fn are_many(failures: u32, out_of: u32) -> bool {
    failures >= MANY_AT_LEAST && failures >= out_of.div_ceil(MANY_IS_ONE_IN)
}
