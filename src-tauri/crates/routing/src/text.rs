//! Turns text into terms: words split at punctuation and case, lower-cased and stemmed.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

/// The hash of a word's stem. Indexes keep these in place of strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u64);

pub(crate) type TermMap<V> = HashMap<Term, V, BuildHasherDefault<Prehashed>>;
pub(crate) type TermSet = HashSet<Term, BuildHasherDefault<Prehashed>>;

/// A [`Term`] is a hash already.
#[derive(Default)]
pub(crate) struct Prehashed(u64);

impl Hasher for Prehashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |hash, &byte| mix(hash, byte.into()));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash ^ (hash >> 32);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// One step of FNV-1a.
fn mix(hash: u64, value: u64) -> u64 {
    (hash ^ value).wrapping_mul(0x0100_0000_01b3)
}

static STOP_WORDS: LazyLock<TermSet> = LazyLock::new(|| {
    include_str!("../data/stop-words.txt")
        .split_whitespace()
        .map(Term::verbatim)
        .collect()
});

impl Term {
    /// Ignores case and punctuation, and does not stem.
    pub(crate) fn verbatim(text: &str) -> Self {
        Self(0xcbf2_9ce4_8422_2325).followed_by(text)
    }

    /// The verbatim term of this one's text and more.
    pub(crate) fn followed_by(self, text: &str) -> Self {
        let step = |hash, letter: char| match letter {
            'a'..='z' | '0'..='9' | 'A'..='Z' => mix(hash, letter.to_ascii_lowercase().into()),
            _ if letter.is_alphanumeric() => letter
                .to_lowercase()
                .fold(hash, |hash, lower| mix(hash, lower.into())),
            _ => hash,
        };
        Self(text.chars().fold(self.0, step))
    }

    /// `None` for a word that says nothing about a tool.
    pub(crate) fn of(word: &str) -> Option<Self> {
        let is_noise =
            word.len() < 2 || word.len() > 40 || word.bytes().all(|byte| byte.is_ascii_digit());
        if is_noise || STOP_WORDS.contains(&Self::verbatim(word)) {
            return None;
        }
        let lower = word.to_lowercase();
        // The stemmer leaves the plural of an abbreviation alone.
        let singular = lower
            .strip_suffix('s')
            .filter(|rest| rest.len() == 2 && !rest.ends_with('s'));
        Some(Self::verbatim(
            &Stemmer::create(Algorithm::English).stem(singular.unwrap_or(&lower)),
        ))
    }
}

/// Remembers stems, since a catalogue repeats a few thousand words.
#[derive(Clone, Default)]
pub(crate) struct Stems(TermMap<Option<Term>>);

impl Stems {
    pub(crate) fn term(&mut self, word: &str) -> Option<Term> {
        *self
            .0
            .entry(Term::verbatim(word))
            .or_insert_with(|| Term::of(word))
    }

    pub(crate) fn terms<'a>(
        &mut self,
        words: impl Iterator<Item = &'a str>,
    ) -> impl Iterator<Item = Term> {
        words.filter_map(|word| self.term(word))
    }

    /// Whether a word with this verbatim term has been seen.
    pub(crate) fn has(&self, spelling: Term) -> bool {
        self.0.contains_key(&spelling)
    }
}

/// Whether it is of Chinese or Japanese, which are written without spaces.
pub(crate) fn is_unspaced(letter: char) -> bool {
    ('\u{2e80}'..'\u{a000}').contains(&letter)
}

/// Runs of letters and digits. In scripts written without spaces, each character is a run.
pub(crate) fn runs(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[rest.find(char::is_alphanumeric)?..];
        let first = rest.chars().next()?;
        let end = match is_unspaced(first) {
            true => first.len_utf8(),
            false => rest
                .find(|next: char| !next.is_alphanumeric() || is_unspaced(next))
                .unwrap_or(rest.len()),
        };
        let (run, after) = rest.split_at(end);
        rest = after;
        Some(run)
    })
}

/// `getHTTPStatus` is get, HTTP and Status; `URLs` stays whole.
fn humps(run: &str) -> impl Iterator<Item = &str> {
    let mut rest = run;
    std::iter::from_fn(move || {
        let bytes = rest.as_bytes();
        let starts_hump = |&at: &usize| {
            let opens_word = || {
                bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase) && &bytes[at + 1..] != b"s"
            };
            bytes[at].is_ascii_uppercase() && (bytes[at - 1].is_ascii_lowercase() || opens_word())
        };
        let (hump, after) =
            rest.split_at((1..bytes.len()).find(starts_hump).unwrap_or(bytes.len()));
        rest = after;
        (!hump.is_empty()).then_some(hump)
    })
}

/// The words of prose. Identifiers are split, but not names such as GitHub, which is not about git.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    runs(text).flat_map(|run| {
        let whole = run.starts_with(char::is_uppercase) && humps(run).nth(2).is_none();
        whole
            .then_some(run)
            .into_iter()
            .chain(humps(if whole { "" } else { run }))
    })
}

/// The words of a tool's or server's name.
pub(crate) fn name_words(name: &str) -> impl Iterator<Item = &str> {
    runs(name).flat_map(humps)
}

pub(crate) fn terms(text: &str) -> impl Iterator<Item = Term> {
    words(text).filter_map(Term::of)
}

/// At most `limit` bytes from the start.
pub(crate) fn cut(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}

/// At most `limit` bytes of whole words, with single spaces and no control characters.
pub(crate) fn one_line(text: &str, limit: usize) -> String {
    let mut line = String::new();
    for word in text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
    {
        if line.is_empty() {
            line.push_str(cut(word, limit));
        } else if line.len() + word.len() < limit {
            line.extend([" ", word]);
        } else {
            break;
        }
    }
    line
}

/// Offers each word to `replace`, without the punctuation around it.
pub(crate) fn replace_words(text: &str, replace: impl Fn(&str) -> Option<String>) -> String {
    let mut replaced = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        let core = word.trim_start_matches(['"', '\'', '`', '(', '[', '<']);
        let core =
            core.trim_end_matches(['"', '\'', '`', ')', ']', '>', ',', '.', ';', ':', '?', '!']);
        let core = core.strip_suffix("'s").unwrap_or(core);
        match replace(core) {
            Some(replacement) => replaced.push_str(&word.replacen(core, &replacement, 1)),
            None => replaced.push_str(word),
        }
        replaced.push(' ');
    }
    replaced.pop();
    replaced
}

/// The first sentence of the first line that is not a heading.
pub(crate) fn first_sentence(text: &str) -> &str {
    let line = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'))
        .unwrap_or_default();
    line.split(". ")
        .flat_map(|sentence| sentence.split('。'))
        .next()
        .unwrap_or(line)
        .trim_end_matches('.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_are_split_and_product_names_are_not() {
        let found: Vec<_> = words("GitHub's getHTTPStatus, list_PRs 部署").collect();
        assert_eq!(
            found,
            [
                "GitHub", "s", "get", "HTTP", "Status", "list", "PRs", "部", "署"
            ]
        );
        assert_eq!(
            name_words("WeatherTool").collect::<Vec<_>>(),
            ["Weather", "Tool"]
        );
    }

    #[test]
    fn inflections_share_a_term() {
        assert_eq!(Term::of("Deployments"), Term::of("deploy"));
        assert_eq!(Term::of("PRs"), Term::of("pr"));
        assert_ne!(Term::of("price"), Term::of("pr"));
        assert_eq!(Term::of("the"), None);
    }
}
