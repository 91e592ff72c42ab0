//! Classifies a request into intents by its keywords.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use crate::catalogue::CustomIntent;
use crate::knowledge::KNOWLEDGE;
use crate::text::{self, Term, TermMap};
use crate::{jargon, query};

/// An intent found in a request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct IntentMatch {
    /// The intent's name.
    pub name: String,
    /// Its keywords that the request holds; none if it was found by meaning alone.
    pub keywords: Vec<String>,
    /// From 0 to 1.
    pub confidence: f32,
}

struct Keyword {
    intent: usize,
    position: usize,
    terms: Vec<Term>,
}

/// The built-in intents, then a user's.
pub(crate) struct Intents {
    pub(crate) all: Vec<CustomIntent>,
    by_first_term: TermMap<Vec<Keyword>>,
}

const JARGON_CONFIDENCE: f32 = 0.2;

static BUILT_IN: LazyLock<Arc<Intents>> = LazyLock::new(|| Arc::new(Intents::compile(&[])));

/// The built-in intents that a request's keywords announce, the most confident first.
///
/// Keywords match whole words and their inflections. Confidence grows with the number of an intent's keywords, and
/// falls with the share of the request that no keyword explains. A request with no keyword gets the intent whose
/// jargon it holds most of, if any, with a low confidence.
///
/// ```
/// use mcp_router_routing::classify_intent;
///
/// let intents = classify_intent("Deploy to Vercel");
/// assert_eq!(intents.len(), 1);
/// assert_eq!(intents[0].name, "deploy");
/// assert_eq!(intents[0].keywords, ["deploy", "vercel"]);
/// assert!(intents[0].confidence > 0.8);
///
/// assert_eq!(classify_intent("yesterday's deployment")[0].name, "deploy");
/// assert!(classify_intent("price").iter().all(|intent| intent.name != "code"));
/// ```
pub fn classify_intent(query: &str) -> Vec<IntentMatch> {
    let mut found = BUILT_IN.classify(query);
    BUILT_IN.fall_back_on_jargon(query, &mut found);
    found
}

pub(crate) fn sort(intents: &mut [IntentMatch]) {
    intents.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
}

/// Stop words count here: "go live" and "on call" need them.
fn phrase(text: &str) -> Vec<Term> {
    text::words(text)
        .map(|word| Term::of(word).unwrap_or_else(|| Term::verbatim(word)))
        .collect()
}

impl Intents {
    pub(crate) fn with(custom: &[CustomIntent]) -> Arc<Self> {
        if custom.is_empty() {
            BUILT_IN.clone()
        } else {
            Arc::new(Self::compile(custom))
        }
    }

    fn compile(custom: &[CustomIntent]) -> Self {
        let mut all = KNOWLEDGE.intents.clone();
        for intent in custom.iter().cloned() {
            let Some(known) = all
                .iter_mut()
                .find(|known| known.name.eq_ignore_ascii_case(&intent.name))
            else {
                all.push(intent);
                continue;
            };
            let lists = [
                (&mut known.keywords, intent.keywords),
                (&mut known.boosts, intent.boosts),
                (&mut known.examples, intent.examples),
            ];
            for (list, replacement) in lists
                .into_iter()
                .filter(|(_, replacement)| !replacement.is_empty())
            {
                *list = replacement;
            }
        }
        let mut by_first_term = TermMap::<Vec<Keyword>>::default();
        for (intent, definition) in all.iter().enumerate() {
            for (position, terms) in definition
                .keywords
                .iter()
                .map(|keyword| phrase(keyword))
                .enumerate()
            {
                let Some(&first) = terms.first() else {
                    continue;
                };
                let keywords = by_first_term.entry(first).or_default();
                if !keywords
                    .iter()
                    .any(|known| known.intent == intent && known.terms == terms)
                {
                    keywords.push(Keyword {
                        intent,
                        position,
                        terms,
                    });
                }
            }
        }
        Self { all, by_first_term }
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|intent| intent.name == name)
    }

    /// The last resort, when neither keywords nor an encoder found an intent.
    pub(crate) fn fall_back_on_jargon(&self, query: &str, found: &mut Vec<IntentMatch>) {
        if !found.is_empty() {
            return;
        }
        let mut words: Vec<_> = text::terms(&query::shorten(query))
            .filter_map(jargon::owner)
            .collect();
        // An intent whose keywords the user replaced answers to those alone.
        words
            .retain(|&(intent, _)| self.all[intent].keywords == KNOWLEDGE.intents[intent].keywords);
        words.sort_unstable();
        words.dedup();
        let most = words
            .chunk_by(|a, b| a.0 == b.0)
            .rev()
            .max_by_key(|words| words.len());
        found.extend(most.map(|words| IntentMatch {
            name: self.all[words[0].0].name.clone(),
            keywords: words.iter().map(|&(_, word)| word.into()).collect(),
            confidence: JARGON_CONFIDENCE,
        }));
    }

    pub(crate) fn classify(&self, query: &str) -> Vec<IntentMatch> {
        let query = query::shorten(query);
        let (mut terms, mut unexplained) = (Vec::new(), Vec::new());
        for word in text::words(&query) {
            let term = Term::of(word);
            terms.push(term.unwrap_or_else(|| Term::verbatim(word)));
            unexplained.push(term.is_some());
        }
        let content = unexplained.iter().filter(|&&is_content| is_content).count();
        let mut found: Vec<IntentMatch> = Vec::new();
        for (at, term) in terms.iter().enumerate() {
            let keywords = self.by_first_term.get(term).into_iter().flatten();
            for keyword in keywords.filter(|keyword| terms[at..].starts_with(&keyword.terms)) {
                unexplained[at..][..keyword.terms.len()].fill(false);
                let intent = &self.all[keyword.intent];
                let text = &intent.keywords[keyword.position];
                match found.iter_mut().find(|found| found.name == intent.name) {
                    Some(found) if found.keywords.contains(text) => {}
                    Some(found) => found.keywords.push(text.clone()),
                    None => found.push(IntentMatch {
                        name: intent.name.clone(),
                        keywords: vec![text.clone()],
                        confidence: 0.0,
                    }),
                }
            }
        }
        let explained =
            1.0 - unexplained.iter().filter(|&&left| left).count() as f32 / content.max(1) as f32;
        for intent in &mut found {
            let is_own = |&(owner, _): &(usize, &str)| self.all[owner].name == intent.name;
            let others = terms.iter().zip(&unexplained).filter(|&(_, &left)| left);
            let support = others
                .filter_map(|(&term, _)| jargon::owner(term))
                .filter(is_own)
                .count();
            // One keyword gives at most 0.75, so it never keeps the encoder from running by default.
            let doubt = 0.25_f32.powi(intent.keywords.len().min(4) as i32)
                * 0.95_f32.powi(support.min(3) as i32);
            intent.confidence = (1.0 - doubt) * (0.35 + 0.65 * explained);
        }
        sort(&mut found);
        found
    }
}
