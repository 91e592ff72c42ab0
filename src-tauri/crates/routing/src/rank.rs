//! Ranks a query: classifies it, scores each of its passages, and merges them.

use std::sync::Arc;

use crate::index::Index;
use crate::intents::IntentMatch;
use crate::points::{self, Reason};
use crate::ranking::{RankedTool, Ranking, Reading};
use crate::scoring::{self, Evidence};
use crate::select::is_visible;
use crate::semantic::SemanticIndex;
use crate::shares::into_shares;
use crate::text::Term;
use crate::weights::{self, LEXICAL, SEMANTIC};
use crate::{fit, hybrid, pick, query};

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
        let query = query::shorten(query);
        let mut intents = self.intents.classify(&query);
        let passages = query::passages(&query, &intents, |word| self.reword(word));

        let semantic = options.semantic.filter(|semantic| {
            Arc::ptr_eq(&semantic.index, self)
                && hybrid::is_needed(&intents, &passages, options.semantic_threshold)
        });
        let encoded = semantic.map(|semantic| semantic.classifier.encode_passages(&passages));
        let meaning = semantic.zip(encoded.as_ref().and_then(|encoded| encoded.as_ref().ok()));
        if let Some((semantic, vectors)) = meaning {
            semantic
                .classifier
                .merge_meaning(&mut intents, &passages, vectors);
        }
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
            SEMANTIC.tool_doubt
        } else {
            LEXICAL.tool_doubt
        };
        let (shares, scale) = self.shares(&evidence, &bonuses, options.visible, doubt);
        let readings = passages.into_iter().zip(evidence).zip(shares);
        let readings: Vec<_> = readings
            .map(|((passage, evidence), shares)| Reading {
                passage,
                evidence,
                shares,
            })
            .collect();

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
            score: scale + merged(&readings, tool).ln(),
        };
        let mut ranking = Ranking {
            tools: supported.into_iter().map(score).collect(),
            intents,
            encoder_ran: meaning.is_some(),
            encoder_error: encoded.and_then(Result::err),
            fits: false,
            servers: Vec::new(),
            index: self.clone(),
            query,
            readings,
            unranked,
            recent: options.recent.to_vec(),
            raised: Vec::new(),
        };
        ranking.sort();
        ranking.fits = fit::fits(&ranking);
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
        for boosted in intents
            .iter()
            .map(|intent| self.boosted_by(&intent.name))
            .filter(|boosted| boosted.by_user)
        {
            let tools = boosted
                .servers
                .iter()
                .flat_map(|&server| self.servers[server].tools.clone());
            tools.for_each(|tool| bonuses[tool] += weights::TOLD);
        }
        bonuses
    }

    /// Each passage shares out one vote among the tools, and keeps back what it is unsure of. So every step gets
    /// its tools, and chatter gets none. Also returns the score of a tool with the whole request's entire vote.
    fn shares(
        &self,
        evidence: &[Evidence],
        bonuses: &[f32],
        visible: Option<&[bool]>,
        doubt: f32,
    ) -> (Vec<Vec<f32>>, f32) {
        let crowding: Vec<_> = self
            .servers
            .iter()
            .map(|server| weights::SERVER_SIZE * (server.tools.len() as f32).ln())
            .collect();
        let share_out = |passage: &Evidence| {
            let score = |tool: usize| {
                let own = (1.0 - weights::CONTEXT) * passage.scores[tool]
                    + weights::CONTEXT * evidence[0].scores[tool];
                if is_visible(visible, tool) {
                    own + bonuses[tool] - crowding[self.tools[tool].server]
                } else {
                    f32::NEG_INFINITY
                }
            };
            let mut shares: Vec<_> = (0..self.tools.len()).map(score).collect();
            let scale = into_shares(&mut shares, doubt);
            (shares, scale)
        };
        let (shares, scales): (Vec<_>, Vec<_>) = evidence.iter().map(share_out).unzip();
        (shares, scales[0])
    }
}

/// A tool's votes from the whole request and its steps.
fn merged(readings: &[Reading], tool: usize) -> f32 {
    let from_steps: f32 = readings[1..].iter().map(|step| step.shares[tool]).sum();
    (readings[0].shares[tool] + from_steps / weights::WHOLE).max(f32::MIN_POSITIVE)
}
