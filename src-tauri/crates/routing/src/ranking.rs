//! The answer to a query, and what can be done with it afterwards.

use std::sync::Arc;

use crate::encoder::EncodeError;
use crate::index::Index;
use crate::intents::IntentMatch;
use crate::query::{Passage, is_an_order};
use crate::scoring::Evidence;
use crate::select::{self, SelectOptions, Selection};
use crate::text::Term;
use crate::{language, reasons, weights};

/// A passage that gave out less of its vote than this asked for nothing.
const LEAST_VOTE: f32 = 0.3;

/// A tool's place in a ranking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankedTool {
    /// The tool's position in the index.
    pub tool: usize,
    /// Higher is better. Comparable within one ranking only.
    pub score: f32,
}

/// One passage of the query, with what it says about each tool.
pub(crate) struct Reading {
    pub(crate) passage: Passage,
    pub(crate) evidence: Evidence,
    /// Each tool's share of the passage's vote.
    pub(crate) shares: Vec<f32>,
    /// The score that would take the whole vote.
    pub(crate) full_score: f32,
}

/// The answer to one query.
pub struct Ranking {
    /// The most confident first.
    pub intents: Vec<IntentMatch>,
    /// Whether the encoder was asked, and answered.
    pub encoder_ran: bool,
    /// Why the encoder did not answer. The ranking is then lexical.
    pub encoder_error: Option<EncodeError>,
    /// Whether any tool fits the query well.
    pub fits: bool,
    /// The built-in choice of servers, best first. Empty only if `tools` is.
    pub servers: Vec<usize>,
    /// The visible tools that any signal speaks for, best first.
    pub tools: Vec<RankedTool>,
    pub(crate) index: Arc<Index>,
    pub(crate) query: String,
    /// Whether a multilingual encoder ran.
    pub(crate) reads_any_language: bool,
    /// The whole query, then its steps.
    pub(crate) readings: Vec<Reading>,
    /// The other visible tools.
    pub(crate) unranked: Vec<usize>,
    pub(crate) recent: Vec<usize>,
    pub(crate) raised: Vec<usize>,
    /// The tools that lessons lifted, each with the place that it had before.
    pub(crate) lifted: Vec<(usize, usize)>,
    /// If there are any, they hold the evidence, and `readings` is empty.
    pub(crate) steps: Vec<Ranking>,
}

impl Ranking {
    /// The query, as far as it was read.
    pub fn query(&self) -> &str {
        &self.query
    }

    /// False if most of the request is in a language that is neither English, nor the tools', nor the encoder's.
    pub fn is_readable(&self) -> bool {
        let best = self.tools.first().map(|best| best.tool);
        let is_readable =
            |whole: &Reading| language::is_readable(&self.index, whole.passage.typed(), best);
        self.reads_any_language
            || self.readings.first().is_none_or(is_readable)
                && self.steps.iter().all(Self::is_readable)
    }

    /// Why a tool has its score, such as `intent:deploy`, `name:vercel` and `meaning:0.52`.
    pub fn reasons(&self, tool: usize) -> Vec<String> {
        reasons::of(self.step_of(tool).unwrap_or(self), tool)
    }

    /// For a tool that a [`Lesson`](crate::Lesson) lifted, the place from 0 that it would have had without.
    pub fn unaided_place(&self, tool: usize) -> Option<usize> {
        let mut lifted = self.step_of(tool).unwrap_or(self).lifted.iter();
        lifted.find(|(it, _)| *it == tool).map(|(_, place)| *place)
    }

    /// Whether one tool could be what the request means: it says something, and gives at most one order.
    pub fn is_one_need(&self) -> bool {
        let Some((whole, steps)) = self.readings.split_first() else {
            return matches!(&self.steps[..], [only] if only.is_one_need());
        };
        let orders = steps.iter().filter(|it| is_an_order(&it.passage.text));
        !whole.passage.terms.is_empty() && orders.count() <= 1
    }

    /// Raises the tools of servers that a router model picked, and hides none of the others.
    pub fn raise(&mut self, servers: &[usize]) {
        if !self.steps.is_empty() {
            self.steps.iter_mut().for_each(|step| step.raise(servers));
            return self.take_turns();
        }
        let is_picked = |tool: usize| servers.contains(&self.index.tools[tool].server);
        let newcomers = self.unranked.extract_if(.., |&mut tool| is_picked(tool));
        self.tools
            .extend(newcomers.map(|tool| RankedTool { tool, score: 0.0 }));
        for ranked in self
            .tools
            .iter_mut()
            .filter(|ranked| is_picked(ranked.tool))
        {
            ranked.score += weights::PICKED;
        }
        self.raised.extend(servers);
        self.sort();
    }

    /// The set to list, from the given servers or from all. Each step and each intent gets `min_per_intent` tools.
    pub fn select(&self, servers: Option<&[usize]>, options: &SelectOptions) -> Selection {
        let server_of = |tool: usize| self.index.tools[tool].server;
        let visible = || {
            self.tools
                .iter()
                .map(|ranked| ranked.tool)
                .chain(self.unranked.iter().copied())
        };
        let ranked: Vec<_> = visible()
            .filter(|&tool| servers.is_none_or(|servers| servers.contains(&server_of(tool))))
            .collect();

        let best_for = |reading: &Reading| {
            let mut tools = ranked.clone();
            let by_share = |a: &usize, b: &usize| {
                reading.shares[*b]
                    .total_cmp(&reading.shares[*a])
                    .then(a.cmp(b))
            };
            if options.min_per_intent < tools.len() {
                tools.select_nth_unstable_by(options.min_per_intent, by_share);
                tools.truncate(options.min_per_intent);
            }
            tools.sort_by(by_share);
            tools
        };
        let best_of = |servers: &[usize]| {
            let tools = ranked
                .iter()
                .copied()
                .filter(|&tool| servers.contains(&server_of(tool)));
            tools.take(options.min_per_intent).collect()
        };
        let mut groups = vec![ranked.iter().copied().take(1).collect()];
        groups.extend(self.requests().map(best_for));
        groups.extend(
            self.intents
                .iter()
                .map(|intent| best_of(&self.index.boosted_by(&intent.name).servers)),
        );

        let is_visible = |&tool: &usize| visible().any(|shown| shown == tool);
        let always: Vec<_> = options
            .always_include
            .iter()
            .copied()
            .filter(is_visible)
            .collect();
        select::fill(
            &ranked,
            &groups,
            &SelectOptions {
                always_include: &always,
                ..*options
            },
        )
    }

    /// The passages that ask for something.
    pub(crate) fn requests(&self) -> impl Iterator<Item = &Reading> {
        self.readings
            .iter()
            .filter(|reading| reading.shares.iter().sum::<f32>() > LEAST_VOTE)
    }

    /// The tools whose name is the whole query.
    pub(crate) fn exact(&self) -> &[usize] {
        self.index.spelled(Term::verbatim(&self.query))
    }

    /// Best first. A tool named in full goes above one that shares only its bare name, and that above all others.
    pub(crate) fn sort(&mut self) {
        let spelling = Term::verbatim(&self.query);
        let exact = self.index.spelled(spelling);
        for in_full in [false, true] {
            let is_named = |ranked: &RankedTool| {
                exact.contains(&ranked.tool)
                    && (!in_full || self.index.tools[ranked.tool].full_names.contains(&spelling))
            };
            let scores = |named| {
                self.tools
                    .iter()
                    .filter(move |ranked| is_named(ranked) == named)
                    .map(|ranked| ranked.score)
            };
            let lift =
                scores(false).fold(0.0, f32::max) + 1.0 - scores(true).fold(f32::MAX, f32::min);
            self.tools
                .iter_mut()
                .filter(|ranked| is_named(ranked))
                .for_each(|ranked| ranked.score += lift.max(0.0));
        }
        self.tools
            .sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.tool.cmp(&b.tool)));
    }
}
