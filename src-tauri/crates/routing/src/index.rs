//! The searchable form of a catalogue.

use std::ops::Range;
use std::sync::Arc;

use crate::boosts::Boosted;
use crate::intents::Intents;
use crate::lexicon::LEXICON;
use crate::postings::Postings;
use crate::text::{Stems, Term, TermMap};
use crate::ties::Ties;
use crate::weights::{NAME_COVER, Weights};
use crate::{identifiers, spelling};

pub(crate) const NAME: usize = 0;
pub(crate) const DESCRIPTION: usize = 1;

#[derive(Clone)]
pub(crate) struct IndexedServer {
    pub(crate) name: String,
    pub(crate) tools: Range<usize>,
    pub(crate) name_terms: Vec<Term>,
    /// The terms of its name, title and capabilities.
    pub(crate) identity: Vec<Term>,
    /// The kinds that list a word of its identity as a product.
    pub(crate) named_kinds: Vec<usize>,
    /// The user's description and capabilities.
    pub(crate) hints: String,
    /// Its own first sentence about itself.
    pub(crate) introduction: String,
}

#[derive(Clone)]
pub(crate) struct IndexedTool {
    pub(crate) server: usize,
    /// Its name as words, without its server's.
    pub(crate) label: String,
    /// The terms of its label.
    pub(crate) name_terms: Vec<Term>,
    /// The start of its description.
    pub(crate) gist: String,
    /// The start of its parameters' text.
    pub(crate) inputs: String,
    /// The weighted terms of its label and first sentence.
    pub(crate) lead: Vec<(Term, f32)>,
    /// Its name behind its server's, in the ways that people write it.
    pub(crate) full_names: [Term; 3],
}

/// Servers, tools and intents, ready to be searched. Servers and tools are known by their position.
#[derive(Clone)]
pub struct Index {
    pub(crate) servers: Vec<IndexedServer>,
    pub(crate) tools: Vec<IndexedTool>,
    pub(crate) words: Postings,
    pub(crate) server_words: Postings,
    pub(crate) intents: Arc<Intents>,
    pub(crate) ties: Ties,
    /// For each server.
    pub(crate) summaries: Vec<String>,
    /// For each intent.
    pub(crate) boosted: Vec<Boosted>,
    pub(crate) by_spelling: TermMap<Vec<usize>>,
    pub(crate) vocabulary: Stems,
    /// The index of the same tools from which it differs only in its intents.
    pub(crate) original: Option<Arc<Index>>,
}

impl Index {
    /// One line on what a server is for, without its name.
    pub fn summary(&self, server: usize) -> &str {
        &self.summaries[server]
    }

    /// How well each action's words match a tool.
    pub(crate) fn actions_like(&self, tool: usize, weights: &Weights) -> Vec<f32> {
        LEXICON.matches(&self.tools[tool].lead, weights.tie_words, weights.tie_words)
    }

    /// How well each tool's words match an action.
    pub(crate) fn tools_like(&self, action: usize, weights: &Weights) -> Vec<f32> {
        let mut scores = vec![0.0; self.tools.len()];
        self.words
            .add(&LEXICON.phrases[action], weights.words, &mut scores);
        self.add_name_cover(&LEXICON.phrases[action], 2.0 * NAME_COVER, &mut scores);
        scores
    }

    /// Favours the tools whose names hold no words but these: `create_issue` over `create_issue_relation`.
    pub(crate) fn add_name_cover(&self, terms: &[(Term, f32)], weight: f32, scores: &mut [f32]) {
        let mut covered = vec![0_u8; self.tools.len()];
        for (term, _) in terms {
            for tool in self
                .words
                .of(*term)
                .iter()
                .filter(|posting| posting.is_in(NAME))
                .map(|posting| posting.document as usize)
            {
                covered[tool] =
                    covered[tool].saturating_add(self.tools[tool].name_terms.contains(term).into());
            }
        }
        for ((score, tool), covered) in scores.iter_mut().zip(&self.tools).zip(covered) {
            *score += weight * (f32::from(covered) / tool.name_terms.len().max(1) as f32).powi(2);
        }
    }

    /// The tools with this name, whatever its case and punctuation.
    pub(crate) fn spelled(&self, spelling: Term) -> &[usize] {
        self.by_spelling.get(&spelling).map_or(&[], |tools| tools)
    }

    /// What to search for in place of an identifier or a mistyped word.
    pub(crate) fn reword(&self, word: &str) -> Option<String> {
        let is_unknown = |term| self.words.of(term).is_empty() && !LEXICON.knows(term);
        identifiers::generalise(word).or_else(|| {
            let is_known = |spelling| self.vocabulary.has(spelling);
            let is_suspect =
                !is_known(Term::verbatim(word)) && Term::of(word).is_some_and(is_unknown);
            is_suspect.then(|| spelling::correct(word, is_known))?
        })
    }
}
