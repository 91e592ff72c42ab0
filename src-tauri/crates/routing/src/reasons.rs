//! Puts into words why a tool has its score. Done on demand, as most tools are never shown.

use crate::knowledge::KNOWLEDGE;
use crate::lexicon::LEXICON;
use crate::points::{self, Reason};
use crate::ranking::Ranking;
use crate::shares::largest;
use crate::text::{self, Term, TermSet};

const MAX_WORDS: usize = 6;

pub(crate) fn of(ranking: &Ranking, tool: usize) -> Vec<String> {
    let index = &*ranking.index;
    let server = index.tools[tool].server;
    let mut reasons = Vec::new();
    let mut mentioned = TermSet::default();
    if ranking.exact().contains(&tool) {
        reasons.push("exact name".into());
    }
    if ranking.unaided_place(tool).is_some() {
        reasons.push("used for a similar request".into());
    }
    points::award(
        index,
        &ranking.intents,
        &ranking.query,
        |awarded, reason| {
            if awarded == tool {
                if let Reason::Name(keyword) | Reason::Description(keyword) = reason {
                    mentioned.extend(text::terms(keyword));
                }
                reasons.push(reason.to_string());
            }
        },
    );

    let shares = ranking
        .readings
        .iter()
        .map(|reading| reading.shares[tool])
        .enumerate();
    let reading = &ranking.readings[largest(shares).map_or(0, |(best, _)| best)];
    let holds = |term: Term| index.words.find(term, tool).is_some();
    let word_reason = |word: &str| {
        let term = Term::of(word).filter(|&term| mentioned.insert(term))?;
        let signal = if index.servers[server].name_terms.contains(&term) {
            "server"
        } else if holds(term) {
            "word"
        } else if index.server_words.find(term, server).is_some() {
            "server"
        } else if LEXICON.synonyms(term).iter().copied().any(holds) {
            "synonym"
        } else {
            return None;
        };
        Some(format!("{signal}:{}", word.to_lowercase()))
    };
    reasons.extend(
        crate::glossary::words(&reading.passage.text)
            .filter_map(word_reason)
            .take(MAX_WORDS),
    );

    let (action, kind) = (reading.evidence.actions[tool], reading.evidence.kinds[tool]);
    if action.chance > 0.02 {
        reasons.push(format!("action:{}", KNOWLEDGE.actions[action.chief].phrase));
    }
    if kind.chance > 0.05 {
        reasons.push(format!("kind:{}", KNOWLEDGE.kinds[kind.chief].name));
    }
    reasons.extend(
        reading
            .evidence
            .cosines
            .get(tool)
            .map(|cosine| format!("meaning:{cosine:.2}")),
    );
    if ranking.recent.contains(&tool) {
        reasons.push(Reason::Recent.to_string());
    }
    if ranking.raised.contains(&server) {
        reasons.push("picked".into());
    }
    if reasons.is_empty() {
        reasons.push("weak match".into());
    }
    reasons
}
