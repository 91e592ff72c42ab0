//! Ranks a query: classifies it, scores each of its passages, and merges them.

use std::sync::Arc;

use crate::index::Index;
use crate::intents::IntentMatch;
use crate::lessons::{self, Lesson};
use crate::points::{self, Reason};
use crate::query::{self, Passage};
use crate::ranking::{RankedTool, Ranking, Reading};
use crate::scoring::{self, Evidence};
use crate::select::is_visible;
use crate::semantic::SemanticIndex;
use crate::shares::into_shares;
use crate::text::Term;
use crate::weights::{self, LEXICAL, SEMANTIC};
use crate::{fit, hybrid, pick};

/// What a ranking depends on besides the query.
#[derive(Clone, Copy)]
pub struct RankOptions<'a> {
    /// Without it the ranking is lexical.
    pub semantic: Option<&'a SemanticIndex>,
    /// The encoder runs when keyword confidence is below this.
    pub semantic_threshold: f32,
    /// For each tool, whether it may be shown. `None` shows all.
    pub visible: Option<&'a [bool]>,
    /// Tools used recently.
    pub recent: &'a [usize],
}

impl Default for RankOptions<'_> {
    fn default() -> Self {
        Self {
            semantic: None,
            semantic_threshold: 0.8,
            visible: None,
            recent: &[],
        }
    }
}

impl Index {
    /// Ranks the tools for a query, and blocks while the encoder runs.
    ///
    /// Of a query longer than 4,000 bytes, the first and last 2,000 are read.
    pub fn rank(self: &Arc<Self>, query: &str, options: &RankOptions) -> Ranking {
        self.rank_with(query, options, &[])
    }

    /// The same, and the tools that were used after similar requests are lifted.
    pub fn rank_with(
        self: &Arc<Self>,
        query: &str,
        options: &RankOptions,
        lessons: &[Lesson],
    ) -> Ranking {
        let query = query::shorten(query);
        let mut intents = self.intents.classify(&query);
        let passages = query::passages(&query, &intents, |word| self.reword(word));

        let semantic = options.semantic.filter(|semantic| {
            Arc::ptr_eq(&semantic.index, self.original.as_ref().unwrap_or(self))
                && hybrid::is_needed(&intents, &passages, options.semantic_threshold)
        });
        let encoded = semantic.map(|semantic| semantic.classifier.encode_passages(&passages));
        let meaning = semantic.zip(encoded.as_ref().and_then(|encoded| encoded.as_ref().ok()));
        if let Some((semantic, vectors)) = meaning {
            semantic
                .classifier
                .merge_meaning(&mut intents, &passages, vectors);
        }
        self.intents.fall_back_on_jargon(&query, &mut intents);
        let weigh = |(at, passage)| {
            scoring::weigh(
                self,
                passage,
                meaning.map(|(semantic, vectors)| (semantic, vectors.row(at))),
            )
        };
        let evidence: Vec<_> = passages.iter().enumerate().map(weigh).collect();

        let bonuses = self.bonuses(&intents, &query, options.recent);
        let doubt = if meaning.is_some() {
            SEMANTIC.vote_doubt
        } else {
            LEXICAL.vote_doubt
        };
        let read = |(passage, evidence)| vote(passage, evidence, &bonuses, options.visible, doubt);
        let readings: Vec<_> = passages.into_iter().zip(evidence).map(read).collect();

        let exact = self.spelled(Term::verbatim(&query));
        let is_supported = |tool: &usize| {
            meaning.is_some()
                || bonuses[*tool] > 0.0
                || readings[0].evidence.scores[*tool] > 0.0
                || exact.contains(tool)
        };
        let visible = (0..self.tools.len()).filter(|&tool| is_visible(options.visible, tool));
        let (supported, unranked): (Vec<_>, Vec<_>) = visible.partition(is_supported);
        let score = |tool| RankedTool {
            tool,
            score: merged(&readings, tool),
        };
        let mut ranking = Ranking {
            tools: supported.into_iter().map(score).collect(),
            intents,
            encoder_ran: meaning.is_some(),
            encoder_error: encoded.as_ref().and_then(|it| it.as_ref().err().cloned()),
            fits: false,
            servers: Vec::new(),
            index: self.clone(),
            query,
            reads_any_language: meaning.is_some_and(|(it, _)| it.classifier.is_multilingual),
            readings,
            unranked,
            recent: options.recent.to_vec(),
            raised: Vec::new(),
            lifted: Vec::new(),
            steps: Vec::new(),
        };
        ranking.sort();
        ranking.fits = fit::fits(&ranking);
        lessons::apply(&mut ranking, lessons, meaning);
        ranking.servers = pick::servers(&ranking);
        ranking
    }

    /// What each tool gets whichever passage is scored: its points, and the user's boosts.
    fn bonuses(&self, intents: &[IntentMatch], query: &str, recent: &[usize]) -> Vec<f32> {
        let mut bonuses = vec![0.0; self.tools.len()];
        let mut award =
            |tool: usize, reason: Reason| bonuses[tool] += weights::POINT * reason.points() as f32;
        points::award(self, intents, query, &mut award);
        recent
            .iter()
            .filter(|&&tool| tool < self.tools.len())
            .for_each(|&tool| award(tool, Reason::Recent));
        for intent in intents {
            let boosted = self.boosted_by(&intent.name);
            let servers = boosted.servers.iter().filter(|_| boosted.by_user);
            for tool in servers.flat_map(|&server| self.servers[server].tools.clone()) {
                bonuses[tool] += weights::USER_BOOST * intent.confidence;
            }
        }
        bonuses
    }
}

/// A passage shares out one vote among the tools, and keeps back what it is unsure of. So every step gets its tools,
/// and chatter gets none.
fn vote(
    passage: Passage,
    evidence: Evidence,
    bonuses: &[f32],
    visible: Option<&[bool]>,
    doubt: f32,
) -> Reading {
    let score = |tool: usize| {
        if is_visible(visible, tool) {
            evidence.scores[tool] + bonuses[tool]
        } else {
            f32::NEG_INFINITY
        }
    };
    let mut shares: Vec<_> = (0..bonuses.len()).map(score).collect();
    let full_score = into_shares(&mut shares, doubt);
    Reading {
        passage,
        evidence,
        shares,
        full_score,
    }
}

/// A tool's votes from the whole request and its steps, back on the scale of the signals.
fn merged(readings: &[Reading], tool: usize) -> f32 {
    let from_steps: f32 = readings[1..].iter().map(|step| step.shares[tool]).sum();
    let votes = readings[0].shares[tool] + from_steps / weights::WHOLE;
    readings[0].full_score + votes.max(f32::MIN_POSITIVE).ln()
}
