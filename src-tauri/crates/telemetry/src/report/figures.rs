//! The sums and percentiles of a set of events.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use crate::FallbackReason;

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DecisionFigures {
    pub count: u32,
    /// Servers were picked. With `capped` and `wholeList`, this adds up to `count`.
    pub routed: u32,
    /// No servers were picked, but the cap cut tools.
    pub capped: u32,
    pub whole_list: u32,
    pub picked_by_model: u32,
    pub picked_by_keyword: u32,
    pub fallbacks: BTreeMap<FallbackReason, u32>,
    /// The estimated tokens of the full list, less those shown, added up over the decisions.
    /// Negative in a setup so small that the meta-tools cost more than they save.
    #[ts(type = "number")]
    pub tokens_saved: i64,
    #[ts(type = "number")]
    pub tokens_available: i64,
    pub latency: Option<Percentiles>,
    pub total_latency_ms: f64,
    pub model_calls: u32,
    pub model_latency: Option<Percentiles>,
    #[ts(type = "number")]
    pub model_input_tokens: i64,
    #[ts(type = "number")]
    pub model_output_tokens: i64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CallFigures {
    pub count: u32,
    pub errors: u32,
    /// Calls to a tool that had not been offered.
    pub misses: u32,
    /// Of the calls that were not refused.
    pub latency: Option<Percentiles>,
}

/// Milliseconds, by nearest rank: each is a time that was really measured.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Percentiles {
    pub p50: f64,
    pub p95: f64,
}

impl Percentiles {
    pub(super) fn of(samples: &mut [f64]) -> Option<Self> {
        let count = samples.len();
        let mut at = |percent: usize| {
            let index = (count * percent).div_ceil(100).checked_sub(1)?;
            Some(*samples.select_nth_unstable_by(index, f64::total_cmp).1)
        };
        Some(Self {
            p50: at(50)?,
            p95: at(95)?,
        })
    }
}
