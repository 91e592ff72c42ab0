//! The points that a tool earns from a request's intents and keywords.

use std::fmt;

use crate::index::{DESCRIPTION, Index, NAME};
use crate::intents::IntentMatch;
use crate::query;
use crate::text::{self, Term};

/// Why a tool earned points. It displays as `intent:deploy`, `name:vercel` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason<'a> {
    /// This intent boosts the tool's server: 10 points.
    Intent(&'a str),
    /// The tool's name is in the query: 15 points.
    Named,
    /// This keyword is in the tool's name, its server's included: 5 points.
    Name(&'a str),
    /// This keyword is in the tool's description: 3 points.
    Description(&'a str),
    /// The tool was used recently: 2 points.
    Recent,
}

impl Reason<'_> {
    pub(crate) fn points(self) -> u32 {
        match self {
            Self::Intent(_) => 10,
            Self::Named => 15,
            Self::Name(_) => 5,
            Self::Description(_) => 3,
            Self::Recent => 2,
        }
    }
}

impl fmt::Display for Reason<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Intent(intent) => write!(out, "intent:{intent}"),
            Self::Named => out.write_str("named"),
            Self::Name(keyword) => write!(out, "name:{keyword}"),
            Self::Description(keyword) => write!(out, "description:{keyword}"),
            Self::Recent => out.write_str("recent"),
        }
    }
}

/// A tool's points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolScore<'a> {
    /// The tool's position in the index.
    pub tool: usize,
    /// The sum of the reasons' points.
    pub score: u32,
    /// What earned them.
    pub reasons: Vec<Reason<'a>>,
}

impl<'a> ToolScore<'a> {
    /// Adds a reason and its points, such as [`Reason::Recent`], which only the caller knows.
    pub fn award(&mut self, reason: Reason<'a>) {
        self.score += reason.points();
        self.reasons.push(reason);
    }
}

/// Gives every tool its points, in the index's order. They are one signal of [`Index::rank`].
///
/// ```
/// use mcp_router_routing::{Index, Server, Tool, classify_intent, score_tools};
///
/// let vercel = Server::new("vercel", [Tool::new("list_projects", "List your projects")]);
/// let tools = Index::new([vercel], &[]);
/// let intents = classify_intent("Deploy to Vercel");
///
/// let scores = score_tools(&tools, &intents, "Deploy to Vercel");
/// let reasons: Vec<_> = scores[0].reasons.iter().map(ToString::to_string).collect();
/// assert_eq!(reasons, ["intent:deploy", "name:vercel"]);
/// assert_eq!(scores[0].score, 15);
/// ```
pub fn score_tools<'a>(
    tools: &Index,
    intents: &'a [IntentMatch],
    query: &str,
) -> Vec<ToolScore<'a>> {
    let mut scores: Vec<_> = (0..tools.tools.len())
        .map(|tool| ToolScore {
            tool,
            score: 0,
            reasons: Vec::new(),
        })
        .collect();
    award(tools, intents, &query::shorten(query), |tool, reason| {
        scores[tool].award(reason)
    });
    scores
}

/// Calls `give` with each tool and reason.
pub(crate) fn award<'a>(
    index: &Index,
    intents: &'a [IntentMatch],
    query: &str,
    mut give: impl FnMut(usize, Reason<'a>),
) {
    for intent in intents {
        for &server in &index.boosted_by(&intent.name).servers {
            index.servers[server]
                .tools
                .clone()
                .for_each(|tool| give(tool, Reason::Intent(&intent.name)));
        }
        for keyword in &intent.keywords {
            let terms: Vec<_> = text::terms(keyword).collect();
            let Some((&first, others)) = terms.split_first() else {
                continue;
            };
            for posting in index.words.of(first) {
                let tool = posting.document as usize;
                for (field, reason) in [
                    (NAME, Reason::Name(keyword)),
                    (DESCRIPTION, Reason::Description(keyword)),
                ] {
                    let is_there = |&term| {
                        index
                            .words
                            .find(term, tool)
                            .is_some_and(|other| other.is_in(field))
                    };
                    if posting.is_in(field) && others.iter().all(is_there) {
                        give(tool, reason);
                    }
                }
            }
        }
    }
    named_in(index, query)
        .into_iter()
        .for_each(|tool| give(tool, Reason::Named));
}

/// The tools whose names the query spells, as an identifier or as separate words.
fn named_in(index: &Index, query: &str) -> Vec<usize> {
    const LONGEST_NAME: usize = 6;
    let words: Vec<_> = text::runs(query).collect();
    let mut named = Vec::new();
    for start in 0..words.len() {
        let mut spelling = Term::verbatim("");
        for word in words[start..].iter().take(LONGEST_NAME) {
            spelling = spelling.followed_by(word);
            named.extend(index.spelled(spelling));
        }
    }
    named.sort_unstable();
    named.dedup();
    named
}
