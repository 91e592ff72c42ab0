//! Reads Chinese and Japanese, which have no spaces: by pairs of characters, and by a list of common words.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use crate::text::{self, is_unspaced};

const LONGEST_ENTRY: usize = 9;

static ENGLISH: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("../data/glossary.txt").lines();
    let entries = lines
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(':'));
    entries
        .flat_map(|(english, words)| words.split_whitespace().map(move |word| (word, english)))
        .collect()
});

/// The longest entry that the text starts with: its length in bytes, and its English.
fn entry_at(text: &str) -> Option<(usize, &'static str)> {
    let letters = text.char_indices().take(LONGEST_ENTRY);
    letters
        .take_while(|&(_, letter)| is_unspaced(letter))
        .map(|(at, letter)| at + letter.len_utf8())
        .filter_map(|end| Some((end, *ENGLISH.get(&text[..end])?)))
        .last()
}

/// The text in order: entries with their English, and all else character by character.
pub(crate) fn pieces(text: &str) -> impl Iterator<Item = (&str, Option<&'static str>)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let single = rest.chars().next()?.len_utf8();
        let entry = entry_at(rest);
        let (piece, after) = rest.split_at(entry.map_or(single, |(length, _)| length));
        rest = after;
        Some((piece, entry.map(|(_, english)| english)))
    })
}

/// For an encoder that reads only English, to which all unknown characters look alike.
pub(crate) fn in_english(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unspaced) {
        return text.into();
    }
    let mut english = String::new();
    for (piece, meaning) in pieces(text) {
        match meaning {
            Some(meaning) => english.extend([" ", meaning, " "]),
            None if piece.starts_with(is_unspaced) => english.push(' '),
            None => english.push_str(piece),
        }
    }
    match english.contains(char::is_alphanumeric) {
        true => text::one_line(&english, usize::MAX).into(),
        false => text.into(),
    }
}

/// The words to index and to search for: those of [`text::words`], then pairs, then the English of entries.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let unspaced = if text.contains(is_unspaced) { text } else { "" };
    let meanings = pieces(unspaced).filter_map(|(_, english)| english);
    // By itself a kana is a sound or a particle.
    (text::words(text).filter(|word| !word.starts_with(is_kana)))
        .chain(pairs(unspaced))
        .chain(meanings.flat_map(text::words))
}

/// Neighbours of one script.
pub(crate) fn pairs(text: &str) -> impl Iterator<Item = &str> {
    let neighbours = text.char_indices().zip(text.chars().skip(1));
    neighbours
        .filter(|&((_, a), b)| is_content(a) && is_content(b) && is_kana(a) == is_kana(b))
        .map(|((at, a), b)| &text[at..at + a.len_utf8() + b.len_utf8()])
}

/// An unspaced letter other than hiragana, which mostly spell grammar.
pub(crate) fn is_content(letter: char) -> bool {
    is_unspaced(letter) && letter.is_alphabetic() && !('\u{3040}'..'\u{30a0}').contains(&letter)
}

fn is_kana(letter: char) -> bool {
    ('\u{3040}'..'\u{3100}').contains(&letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_entry_is_taken_and_the_rest_is_dropped() {
        assert_eq!(in_english("帮我查询NVDA的股价"), "query NVDA stock price");
        assert_eq!(in_english("プルリクエストを作って"), "pull request create");
        assert_eq!(in_english("plain  text"), "plain  text");
    }

    #[test]
    fn words_hold_pairs_and_no_lone_kana() {
        let found: Vec<_> = words("鰻のタレ").collect();
        assert_eq!(found, ["鰻", "タレ"]);
    }

    #[test]
    fn every_entry_can_be_found() {
        for (word, english) in ENGLISH.iter() {
            assert_eq!(entry_at(word), Some((word.len(), *english)), "{word}");
        }
    }
}
