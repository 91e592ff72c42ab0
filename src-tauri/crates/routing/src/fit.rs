//! Judges whether the best tools fit a request, or are merely the least bad.

use crate::index::NAME;
use crate::ranking::Ranking;

/// The score that counts as a fit in a catalogue of one tool, without and with the encoder.
const LEAST_SCORE: (f32, f32) = (2.5, 3.0);
/// The best of many tools scores this much more by chance, times the logarithm of their number.
const CHANCE: f32 = 0.5;

pub(crate) fn fits(ranking: &Ranking) -> bool {
    let index = &ranking.index;
    let base = if ranking.encoder_ran {
        LEAST_SCORE.1
    } else {
        LEAST_SCORE.0
    };
    let least = base + CHANCE * (index.tools.len() as f32).ln();
    let scores_well = |tool: usize| {
        ranking
            .readings
            .iter()
            .any(|reading| reading.evidence.scores[tool] >= least)
    };
    // A terse search for a tool of no known kind has few words to score with.
    let holds_every_word = |tool: usize| {
        let found = || {
            ranking.readings[0]
                .passage
                .terms
                .iter()
                .map(|&(term, _)| index.words.find(term, tool))
        };
        found().all(|posting| posting.is_some())
            && found().flatten().any(|posting| posting.is_in(NAME))
    };
    ranking
        .tools
        .iter()
        .take(5)
        .map(|ranked| ranked.tool)
        .any(|tool| {
            let mut boosts = ranking
                .intents
                .iter()
                .map(|intent| index.boosted_by(&intent.name));
            scores_well(tool)
                || holds_every_word(tool)
                || ranking.exact().contains(&tool)
                || boosts.any(|boosted| {
                    boosted.by_user && boosted.servers.contains(&index.tools[tool].server)
                })
        })
}
