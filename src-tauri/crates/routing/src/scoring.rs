//! Scores every tool for one passage of a request.

use crate::index::Index;
use crate::knowledge::KNOWLEDGE;
use crate::lexicon::LEXICON;
use crate::query::Passage;
use crate::semantic::SemanticIndex;
use crate::shares::{above, into_shares};
use crate::text::{Term, TermSet};
use crate::ties::Ties;
use crate::weights::{self, LEXICAL, SEMANTIC, Weights};

/// What one passage says about each tool.
pub(crate) struct Evidence {
    /// The sum of the signals; 0 when none speaks for the tool.
    pub(crate) scores: Vec<f32>,
    /// Empty without the encoder.
    pub(crate) cosines: Vec<f32>,
    /// The likeliest action that the tool does.
    pub(crate) actions: Vec<Cause>,
    /// The likeliest kind that the tool is of.
    pub(crate) kinds: Vec<Cause>,
}

/// The chance that a tool is tied to what the passage asks for, and the action or kind that adds most to it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cause {
    pub(crate) chance: f32,
    pub(crate) chief: usize,
    chief_part: f32,
}

/// `meaning` is the semantic index with the passage's vector.
pub(crate) fn weigh(
    index: &Index,
    passage: &Passage,
    meaning: Option<(&SemanticIndex, &[f32])>,
) -> Evidence {
    let (weights, ties) = meaning.map_or((&LEXICAL, &index.ties), |(semantic, _)| {
        (&SEMANTIC, &semantic.ties)
    });
    let cosines = meaning.map_or(Vec::new(), |(semantic, vector)| {
        semantic.tools.similarities(vector)
    });

    let mut scores = vec![0.0; index.tools.len()];
    index.words.add(&passage.terms, weights.words, &mut scores);
    index.words.add(
        &synonyms(passage),
        weights.words * weights::SYNONYM,
        &mut scores,
    );
    index.add_name_cover(&passage.terms, weights::NAME_COVER, &mut scores);
    scores
        .iter_mut()
        .zip(&cosines)
        .for_each(|(score, cosine)| *score += weights::MEANING * cosine);
    for (score, unfamiliar) in scores.iter_mut().zip(&ties.unfamiliar) {
        *score *= 1.0 + weights::UNFAMILIAR * unfamiliar;
    }

    let action_shares = likely_actions(passage, meaning, weights, ties);
    for (action, share) in above(&action_shares, 0.005) {
        index.words.add(
            &LEXICON.phrases[action],
            weights::PHRASE * share,
            &mut scores,
        );
    }
    let kind_shares: Vec<f32> = KNOWLEDGE
        .kinds
        .iter()
        .map(|kind| action_shares[kind.actions.clone()].iter().sum())
        .collect();
    let actions = causes(&action_shares, &ties.actions, scores.len());
    let kinds = causes(&kind_shares, &ties.kinds, scores.len());
    for ((score, action), kind) in scores.iter_mut().zip(&actions).zip(&kinds) {
        *score += weights::ACTION * (100.0 * action.chance).ln_1p()
            + weights::KIND * (10.0 * kind.chance).ln_1p();
    }

    let mut lifts = vec![0.0; index.servers.len()];
    index
        .server_words
        .add(&passage.terms, weights::SERVER_WORDS, &mut lifts);
    for (server, lift) in index.servers.iter().zip(lifts) {
        let named = server
            .name_terms
            .iter()
            .filter(|&&name| passage.terms.iter().any(|&(term, _)| term == name));
        let lift = lift + weights::SERVER_NAME * named.count().min(1) as f32;
        scores[server.tools.clone()]
            .iter_mut()
            .for_each(|score| *score += lift);
    }
    Evidence {
        scores,
        cosines,
        actions,
        kinds,
    }
}

/// The synonyms that the passage does not hold itself.
fn synonyms(passage: &Passage) -> Vec<(Term, f32)> {
    let mut seen: TermSet = passage.terms.iter().map(|&(term, _)| term).collect();
    let all = passage.terms.iter().flat_map(|&(term, weight)| {
        LEXICON
            .synonyms(term)
            .iter()
            .map(move |&synonym| (synonym, weight))
    });
    all.filter(|&(synonym, _)| seen.insert(synonym)).collect()
}

/// Each action's share of what the passage asks for, among the kinds that the catalogue has.
fn likely_actions(
    passage: &Passage,
    meaning: Option<(&SemanticIndex, &[f32])>,
    weights: &Weights,
    ties: &Ties,
) -> Vec<f32> {
    let mut matches = LEXICON.matches(&passage.terms, weights.action_words, weights.kind_words);
    if let Some((semantic, vector)) = meaning {
        semantic.classifier.add_meaning(vector, &mut matches);
    }
    let mut shares: Vec<_> = matches
        .iter()
        .zip(&KNOWLEDGE.actions)
        .map(|(score, action)| score + ties.absence[action.kind])
        .collect();
    into_shares(&mut shares, weights.action_doubt);
    // An action that nothing speaks for only adds to the doubt.
    shares
        .into_iter()
        .zip(matches)
        .map(|(share, score)| if score > 0.0 { share } else { 0.0 })
        .collect()
}

fn causes(shares: &[f32], tied: &[Vec<(usize, f32)>], tools: usize) -> Vec<Cause> {
    let mut causes = vec![Cause::default(); tools];
    for (source, share) in above(shares, 0.002) {
        for &(tool, tie) in &tied[source] {
            let (cause, part) = (&mut causes[tool], share * tie);
            cause.chance += part;
            if part > cause.chief_part {
                (cause.chief, cause.chief_part) = (source, part);
            }
        }
    }
    causes
}
