//! Corrects the commonest slips of the fingers: two letters swapped, or one left out.

use crate::text::Term;

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";

/// A known word one slip away. Short words are left alone, as they are one slip from too many others.
pub(crate) fn correct(word: &str, is_known: impl Fn(Term) -> bool) -> Option<String> {
    if !(5..=16).contains(&word.len()) || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let swapped = (1..word.len() - 1).map(|at| {
        [
            &word[..at],
            &word[at + 1..at + 2],
            &word[at..=at],
            &word[at + 2..],
        ]
    });
    let gaps = (1..word.len()).filter(|_| word.len() > 5);
    let completed = gaps.flat_map(|at| {
        (0..LETTERS.len())
            .map(move |letter| [&word[..at], &LETTERS[letter..=letter], &word[at..], ""])
    });
    let spelling = |parts: &[&str; 4]| {
        parts
            .iter()
            .fold(Term::verbatim(""), |term, part| term.followed_by(part))
    };
    swapped
        .chain(completed)
        .find(|parts| is_known(spelling(parts)))
        .map(|parts| parts.concat())
}
