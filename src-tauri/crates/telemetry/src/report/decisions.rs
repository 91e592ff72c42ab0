//! Adds up the routing decisions, in one pass.

use std::collections::{BTreeMap, HashMap};

use rusqlite::{Connection, Row};

use super::SearchesItself;
use super::figures::{DecisionFigures, Percentiles};
use super::scope::{Periods, Scope};
use crate::store::rows::List;
use crate::{Door, FallbackReason, PickSource};

pub(super) struct Decisions {
    pub total: DecisionFigures,
    pub by_period: Vec<DecisionFigures>,
    pub evidence: Evidence,
}

/// What only the advice needs.
#[derive(Default)]
pub(super) struct Evidence {
    /// How long the router model was given, each time that it timed out.
    pub timeouts_ms: Vec<f64>,
    /// How often each picked server gave an error or no tools.
    pub failures_by_server: BTreeMap<String, u32>,
    /// Of the decisions that picked servers and used them: how many, and their tokens.
    pub routed: u32,
    pub routed_tokens_saved: i64,
    pub routed_tokens_available: i64,
}

struct Sample {
    routed: bool,
    capped: bool,
    pick_source: Option<PickSource>,
    fallback: FallbackReason,
    tokens_saved: i64,
    tokens_available: i64,
    latency_ms: f64,
    model_latency_ms: Option<f64>,
    model_input_tokens: i64,
    model_output_tokens: i64,
}

#[derive(Clone, Default)]
struct Tally {
    figures: DecisionFigures,
    latencies: Vec<f64>,
    model_latencies: Vec<f64>,
}

pub(super) fn scan(
    connection: &Connection,
    scope: &Scope<'_>,
    periods: Periods,
    searches_itself: SearchesItself,
) -> rusqlite::Result<Decisions> {
    let mut statement = connection.prepare(&format!(
        "SELECT time, door, routing_ran, capped, pick_source, fallback_reason, tokens_shown,
                tokens_available, total_latency_ms, llm_latency_ms, llm_input_tokens,
                llm_output_tokens, iif(fallback_reason GLOB 'selective_*', failed_servers, NULL),
                host
         FROM routings WHERE {}",
        Scope::ROUTINGS
    ))?;
    let mut rows = statement.query(scope.parameters())?;
    let mut total = Tally::default();
    let mut by_period = vec![Tally::default(); periods.count];
    let mut evidence = Evidence::default();
    // Asked once for each host, and not for each of a month's rows.
    let mut searching = HashMap::<String, bool>::new();
    while let Some(row) = rows.next()? {
        let host = row.get_ref(13)?.as_str()?;
        let searches = match searching.get(host) {
            Some(&known) => known,
            None => *searching
                .entry(host.to_owned())
                .or_insert(searches_itself(host)),
        };
        let sample = Sample::read(row, searches)?;
        total.add(&sample);
        by_period[periods.index_of(row.get(0)?)].add(&sample);
        evidence.add(&sample, row.get(12)?);
    }
    Ok(Decisions {
        total: total.finish(),
        by_period: by_period.into_iter().map(Tally::finish).collect(),
        evidence,
    })
}

impl Sample {
    fn read(row: &Row<'_>, host_searches_itself: bool) -> rusqlite::Result<Self> {
        let tokens = |column| row.get(column).map(Option::<i64>::unwrap_or_default);
        let (tokens_shown, tokens_available) = match row.get(1)? {
            Door::Route => (0, 0),
            _ if host_searches_itself => (0, 0),
            _ => (tokens(6)?, tokens(7)?),
        };
        Ok(Self {
            routed: row.get(2)?,
            capped: row.get(3)?,
            pick_source: row.get(4)?,
            fallback: row.get(5)?,
            tokens_saved: tokens_available - tokens_shown,
            tokens_available,
            latency_ms: row.get(8)?,
            model_latency_ms: row.get(9)?,
            model_input_tokens: tokens(10)?,
            model_output_tokens: tokens(11)?,
        })
    }
}

impl Tally {
    fn add(&mut self, sample: &Sample) {
        let figures = &mut self.figures;
        figures.count += 1;
        match (sample.routed, sample.capped) {
            (true, _) => figures.routed += 1,
            (false, true) => figures.capped += 1,
            (false, false) => figures.whole_list += 1,
        }
        match sample.pick_source {
            Some(PickSource::Llm) => figures.picked_by_model += 1,
            Some(PickSource::Keyword) => figures.picked_by_keyword += 1,
            None => {}
        }
        if sample.fallback != FallbackReason::None {
            *figures.fallbacks.entry(sample.fallback).or_default() += 1;
        }
        figures.tokens_saved += sample.tokens_saved;
        figures.tokens_available += sample.tokens_available;
        figures.total_latency_ms += sample.latency_ms;
        figures.model_input_tokens += sample.model_input_tokens;
        figures.model_output_tokens += sample.model_output_tokens;
        self.latencies.push(sample.latency_ms);
        if let Some(latency) = sample.model_latency_ms {
            figures.model_calls += 1;
            self.model_latencies.push(latency);
        }
    }

    fn finish(mut self) -> DecisionFigures {
        DecisionFigures {
            latency: Percentiles::of(&mut self.latencies),
            model_latency: Percentiles::of(&mut self.model_latencies),
            ..self.figures
        }
    }
}

impl Evidence {
    fn add(&mut self, sample: &Sample, failed_servers: Option<List<Vec<String>>>) {
        if sample.fallback == FallbackReason::LlmTimeout {
            self.timeouts_ms.extend(sample.model_latency_ms);
        }
        if let Some(List(servers)) = failed_servers {
            for server in servers {
                *self.failures_by_server.entry(server).or_default() += 1;
            }
        } else if sample.routed && sample.tokens_available > 0 {
            self.routed += 1;
            self.routed_tokens_saved += sample.tokens_saved;
            self.routed_tokens_available += sample.tokens_available;
        }
    }
}
