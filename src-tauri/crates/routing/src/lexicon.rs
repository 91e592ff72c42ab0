//! The built-in knowledge by its words: which actions a text's terms speak for, and their synonyms.

use std::sync::LazyLock;

use crate::identifiers;
use crate::knowledge::KNOWLEDGE;
use crate::postings::{Postings, PostingsBuilder};
use crate::text::{self, Stems, Term, TermMap, TermSet};

/// An action's own phrase, or a kind's own jargon, and then the examples.
const FIELD_WEIGHTS: [f32; 2] = [2.0, 1.0];

pub(crate) struct Lexicon {
    actions: Postings,
    kinds: Postings,
    /// The weighted terms of each action's phrase.
    pub(crate) phrases: Vec<Vec<(Term, f32)>>,
    synonyms: TermMap<Vec<Term>>,
    pub(crate) vocabulary: Stems,
}

pub(crate) static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut vocabulary = Stems::default();
    let mut terms = |text: &str| vocabulary.terms(text::words(text)).collect::<Vec<_>>();
    let (mut actions, mut kinds) = (PostingsBuilder::new(), PostingsBuilder::new());
    let mut phrases = Vec::new();
    for kind in &KNOWLEDGE.kinds {
        kinds.start_document();
        kinds.extend(
            0,
            [kind.name, kind.products, kind.about, kind.words]
                .into_iter()
                .flat_map(&mut terms),
        );
        for action in &KNOWLEDGE.actions[kind.actions.clone()] {
            let phrase = terms(action.phrase);
            let examples = terms(&text::replace_words(
                action.examples,
                identifiers::generalise,
            ));
            kinds.extend(1, phrase.iter().chain(&examples).copied());
            actions.start_document();
            actions.extend(0, phrase.iter().copied());
            actions.extend(1, examples);
            let weight = 2.0 / (phrase.len() as f32).sqrt();
            let mut seen = TermSet::default();
            phrases.push(
                phrase
                    .into_iter()
                    .filter(|&term| seen.insert(term))
                    .map(|term| (term, weight))
                    .collect(),
            );
        }
    }
    let mut synonyms = TermMap::<Vec<Term>>::default();
    let lines = include_str!("../data/synonyms.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    for (typed, meant) in lines.filter_map(|line| line.split_once(':')) {
        let meant = terms(meant);
        for term in terms(typed) {
            synonyms.entry(term).or_default().extend(&meant);
        }
    }
    Lexicon {
        actions: actions.finish(FIELD_WEIGHTS),
        kinds: kinds.finish(FIELD_WEIGHTS),
        phrases,
        synonyms,
        vocabulary,
    }
});

impl Lexicon {
    pub(crate) fn synonyms(&self, term: Term) -> &[Term] {
        self.synonyms.get(&term).map_or(&[], |synonyms| synonyms)
    }

    pub(crate) fn knows(&self, term: Term) -> bool {
        !self.kinds.of(term).is_empty() || self.synonyms.contains_key(&term)
    }

    /// How well the terms match each action: by its own words, and by those of its kind.
    pub(crate) fn matches(&self, terms: &[(Term, f32)], by_action: f32, by_kind: f32) -> Vec<f32> {
        let mut actions = vec![0.0; KNOWLEDGE.actions.len()];
        let mut kinds = vec![0.0; KNOWLEDGE.kinds.len()];
        self.actions.add(terms, by_action, &mut actions);
        self.kinds.add(terms, by_kind, &mut kinds);
        for (score, action) in actions.iter_mut().zip(&KNOWLEDGE.actions) {
            *score += kinds[action.kind];
        }
        actions
    }
}
