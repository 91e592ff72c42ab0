//! Judges whether a request is in a language that the router can read.

use crate::encoder::{EncodeError, Encoder};
use crate::glossary;
use crate::index::Index;
use crate::lexicon::LEXICON;
use crate::text::{self, Term, is_unspaced};
use crate::vectors::{Vectors, dot};

/// The share of a request that must be known.
const ENOUGH: f32 = 0.55;
// What each kind of word counts for. Names are unknown in any language, and English has no accents.
const STOP_WORD: f32 = 2.0;
const NAME: f32 = 0.5;
const NOT_ASCII: f32 = 2.0;
const UNSPACED_CHARACTER: f32 = 0.5;

/// The same needs in English and in other scripts.
const TRANSLATIONS: [[&str; 2]; 4] = [
    ["will it rain tomorrow", "明天会下雨吗"],
    ["delete the old files", "古いファイルを消して"],
    [
        "send a message to my team",
        "отправь сообщение моей команде",
    ],
    ["how much does a train ticket cost", "기차표는 얼마예요"],
];
/// An English model gives these pairs about 0.
const TRANSLATED: f32 = 0.4;

/// Whether the encoder puts a sentence near its translation. `centre` is the mean of its vectors.
pub(crate) fn is_multilingual(encoder: &dyn Encoder, centre: &[f32]) -> Result<bool, EncodeError> {
    let vectors = Vectors::of_documents(encoder, TRANSLATIONS.as_flattened())?.centred(centre);
    let nearness = |pair: usize| dot(vectors.row(2 * pair), vectors.row(2 * pair + 1));
    let sum: f32 = (0..TRANSLATIONS.len()).map(nearness).sum();
    Ok(sum > TRANSLATED * TRANSLATIONS.len() as f32)
}

/// Whether enough of the typed words are English or the tools' own, or the best tool shares an unspaced word.
pub(crate) fn is_readable(index: &Index, typed: &str, best: Option<usize>) -> bool {
    let is_known = |term| !index.words.of(term).is_empty() || LEXICON.knows(term);
    let weigh_word = |word: &str| match Term::of(word) {
        None => (STOP_WORD, true),
        Some(term) if is_known(term) => (1.0, true),
        Some(_) if !word.is_ascii() => (NOT_ASCII, false),
        Some(_) if word.starts_with(char::is_uppercase) => (NAME, false),
        Some(_) => (1.0, false),
    };
    let weigh_piece = |(piece, english): (&str, Option<&str>)| {
        let characters = piece.matches(glossary::is_content).count();
        (UNSPACED_CHARACTER * characters as f32, english.is_some())
    };
    let is_spaced_word = |word: &&str| {
        word.len() > 1 && (word.chars()).all(|it| it.is_alphabetic() && !is_unspaced(it))
    };
    let words = text::words(typed).filter(is_spaced_word).map(weigh_word);
    let (mut known, mut all) = (0.0, 0.0);
    for (weight, is_known) in words.chain(glossary::pieces(typed).map(weigh_piece)) {
        all += weight;
        known += if is_known { weight } else { 0.0 };
    }
    let is_in_best = |term| best.is_some_and(|tool| index.words.find(term, tool).is_some());
    // One unknown word says nothing about the language.
    known >= (ENOUGH * all).min(all - 1.0)
        || glossary::pairs(typed).filter_map(Term::of).any(is_in_best)
}
