//! Classifies a request into intents by its keywords.

use std::sync::{Arc, LazyLock};

use serde::Serialize;

use crate::catalogue::CustomIntent;
use crate::text::{self, Term, TermMap};

/// An intent found in a request.
#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct IntentMatch {
    /// The intent's name.
    pub name: String,
    /// Its keywords that the request holds; none if it was found by meaning alone.
    pub keywords: Vec<String>,
    /// From 0 to 1.
    pub confidence: f32,
}

pub(crate) struct Intent {
    pub(crate) name: Arc<str>,
    pub(crate) boosts: Vec<String>,
}

struct Keyword {
    intent: usize,
    text: String,
    terms: Vec<Term>,
}

/// The built-in intents and a user's, with their keywords.
pub(crate) struct Intents {
    pub(crate) all: Vec<Intent>,
    by_first_term: TermMap<Vec<Keyword>>,
}

static BUILT_IN: LazyLock<Arc<Intents>> = LazyLock::new(|| Arc::new(Intents::compile(&[])));

/// The built-in intents that a request's keywords announce, the most confident first.
pub fn classify_intent(query: &str) -> Vec<IntentMatch> {
    BUILT_IN.classify(query)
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
        let lines: Vec<_> = include_str!("../data/development.txt")
            .lines()
            .filter_map(|line| line.split_once(": "))
            .collect();
        let list = |text: &str| text.split(", ").map(String::from).collect();
        let built_in = lines.chunks(3).map(|lines| CustomIntent {
            name: lines[0].1.into(),
            keywords: list(lines[1].1),
            boosts: list(lines[2].1),
            examples: vec![],
        });
        let mut intents = Self {
            all: Vec::new(),
            by_first_term: TermMap::default(),
        };
        for (intent, definition) in built_in.chain(custom.iter().cloned()).enumerate() {
            for text in definition.keywords {
                let terms: Vec<_> = text::terms(&text).collect();
                if let Some(&first) = terms.first() {
                    intents
                        .by_first_term
                        .entry(first)
                        .or_default()
                        .push(Keyword {
                            intent,
                            text,
                            terms,
                        });
                }
            }
            intents.all.push(Intent {
                name: definition.name.into(),
                boosts: definition.boosts,
            });
        }
        intents
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|intent| &*intent.name == name)
    }

    pub(crate) fn classify(&self, query: &str) -> Vec<IntentMatch> {
        let terms: Vec<_> = text::terms(text::cut(query, 4000)).collect();
        let mut found: Vec<IntentMatch> = Vec::new();
        for (at, term) in terms.iter().enumerate() {
            for keyword in self
                .by_first_term
                .get(term)
                .into_iter()
                .flatten()
                .filter(|keyword| terms[at..].starts_with(&keyword.terms))
            {
                let name = &*self.all[keyword.intent].name;
                match found.iter_mut().find(|intent| intent.name == name) {
                    Some(intent) => intent.keywords.push(keyword.text.clone()),
                    None => found.push(IntentMatch {
                        name: name.into(),
                        keywords: vec![keyword.text.clone()],
                        confidence: 0.0,
                    }),
                }
            }
        }
        found.iter_mut().for_each(|intent| {
            intent.confidence = intent.keywords.len() as f32 / terms.len() as f32
        });
        found
    }
}
