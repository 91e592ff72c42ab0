//! The jargon of each intent's kinds of work: weaker evidence than a keyword.

use std::sync::LazyLock;

use crate::knowledge::{KNOWLEDGE, items};
use crate::text::{Term, TermMap};

/// Only the words that belong to one intent.
static JARGON: LazyLock<TermMap<Option<(usize, &str)>>> = LazyLock::new(|| {
    let mut jargon = TermMap::<Option<(usize, &str)>>::default();
    for kind in &KNOWLEDGE.kinds {
        for word in items(kind.words).filter(|word| !word.contains(' ')) {
            if let Some(term) = Term::of(word) {
                let owner = jargon.entry(term).or_insert(Some((kind.intent, word)));
                *owner = owner.filter(|&(intent, _)| intent == kind.intent);
            }
        }
    }
    jargon
});

/// The built-in intent whose jargon this is, and the word.
pub(crate) fn owner(term: Term) -> Option<(usize, &'static str)> {
    *JARGON.get(&term)?
}
