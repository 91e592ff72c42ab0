//! Ranks a query, and answers questions about the result.

use std::sync::Arc;

use crate::encoder::EncodeError;
use crate::index::{Index, NAME};
use crate::intents::IntentMatch;
use crate::select::{self, SelectOptions, Selection};
use crate::semantic::SemanticIndex;
use crate::text::{self, Term};
use crate::vectors::Vectors;

/// What a ranking depends on besides the query.
#[derive(Clone, Copy)]
pub struct RankOptions<'a> {
    /// Without it the ranking is lexical.
    pub semantic: Option<&'a SemanticIndex>,
    /// The encoder runs when keyword confidence is below this.
    pub semantic_threshold: f32,
    /// For each tool, whether it may be shown. `None` shows all.
    pub visible: Option<&'a [bool]>,
    /// Tools used recently.
    pub recent: &'a [usize],
}

impl Default for RankOptions<'_> {
    fn default() -> Self {
        Self {
            semantic: None,
            semantic_threshold: 0.8,
            visible: None,
            recent: &[],
        }
    }
}

/// A tool's place in a ranking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankedTool {
    /// The tool's position in the index.
    pub tool: usize,
    /// Higher is better. Comparable within one ranking only.
    pub score: f32,
}

/// The answer to one query.
pub struct Ranking {
    /// The most confident first.
    pub intents: Vec<IntentMatch>,
    /// Whether the encoder was asked, and answered.
    pub encoder_ran: bool,
    /// Why the encoder did not answer. The ranking is then lexical.
    pub encoder_error: Option<EncodeError>,
    /// Whether any tool fits the query well.
    pub fits: bool,
    /// The built-in choice of servers, best first. Empty only if `tools` is.
    pub servers: Vec<usize>,
    /// The visible tools that any signal speaks for, best first.
    pub tools: Vec<RankedTool>,
    index: Arc<Index>,
    unranked: Vec<usize>,
    query: String,
}

impl Index {
    /// Ranks the tools for a query. Blocks while the encoder runs. Only the start of a very long query counts.
    pub fn rank(self: &Arc<Self>, query: &str, options: &RankOptions) -> Ranking {
        let query = text::cut(query, 4000);
        let intents = self.intents.classify(query);
        let mut scores = vec![0.0; self.tools.len()];
        text::terms(query).for_each(|term| self.words.add(term, 1.0, &mut scores));
        let (mut encoder_ran, mut encoder_error) = (false, None);
        if let Some(semantic) = options.semantic.filter(|semantic| {
            Arc::ptr_eq(&semantic.index, self) && options.semantic_threshold > 0.0
        }) {
            match Vectors::of_queries(&*semantic.classifier.encoder, &[query]) {
                Ok(vectors) => {
                    encoder_ran = true;
                    scores
                        .iter_mut()
                        .zip(semantic.tools.similarities(vectors.row(0)))
                        .for_each(|(score, near)| *score += 3.0 * near);
                }
                Err(error) => encoder_error = Some(error),
            }
        }
        for (score, tool) in scores.iter_mut().zip(&self.tools) {
            *score += tool
                .names
                .iter()
                .position(|&name| name == Term::verbatim(query))
                .map_or(0.0, |at| 200.0 - 100.0 * at as f32);
            let name = &self.servers[tool.server].name;
            let boosts = |found: &IntentMatch| {
                self.intents
                    .position(&found.name)
                    .is_some_and(|at| self.intents.all[at].boosts.contains(name))
            };
            *score += if intents.iter().any(boosts) { 0.1 } else { 0.0 };
        }
        let (ranked, unranked): (Vec<_>, Vec<_>) = (0..scores.len())
            .filter(|&tool| select::is_visible(options.visible, tool))
            .partition(|&tool| scores[tool] > 0.0);
        let mut tools: Vec<_> = ranked
            .into_iter()
            .map(|tool| RankedTool {
                tool,
                score: scores[tool],
            })
            .collect();
        tools.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut servers = Vec::new();
        for server in tools
            .iter()
            .take(12)
            .map(|ranked| self.tools[ranked.tool].server)
        {
            if !servers.contains(&server) {
                servers.push(server);
            }
        }
        Ranking {
            intents,
            encoder_ran,
            encoder_error,
            fits: !tools.is_empty(),
            servers,
            tools,
            index: self.clone(),
            unranked,
            query: query.into(),
        }
    }
}

impl Ranking {
    /// Why a tool has its score, such as `intent:deploy` and `name:vercel`.
    pub fn reasons(&self, tool: usize) -> Vec<String> {
        let reason = |word| {
            self.index.words.find(Term::of(word)?, tool).map(|found| {
                format!(
                    "{}:{word}",
                    if found.is_in(NAME) {
                        "name"
                    } else {
                        "description"
                    }
                )
            })
        };
        text::words(&self.query).filter_map(reason).collect()
    }

    /// Raises the tools of servers that a router model picked, and hides none of the others.
    pub fn raise(&mut self, servers: &[usize]) {
        for ranked in self
            .tools
            .iter_mut()
            .filter(|ranked| servers.contains(&self.index.tools[ranked.tool].server))
        {
            ranked.score *= 1.3;
        }
        self.tools.sort_by(|a, b| b.score.total_cmp(&a.score));
    }

    /// The set to list, from the given servers or from all.
    pub fn select(&self, servers: Option<&[usize]>, options: &SelectOptions) -> Selection {
        let server = |tool: usize| self.index.tools[tool].server;
        let all = self
            .tools
            .iter()
            .map(|ranked| ranked.tool)
            .chain(self.unranked.iter().copied());
        let ranked: Vec<_> = all
            .filter(|&tool| servers.is_none_or(|servers| servers.contains(&server(tool))))
            .collect();
        let groups: Vec<Vec<_>> = self
            .servers
            .iter()
            .map(|&picked| {
                ranked
                    .iter()
                    .copied()
                    .filter(|&tool| server(tool) == picked)
                    .collect()
            })
            .collect();
        select::fill(&ranked, &groups, options)
    }
}
