//! Chooses the tools to list, within a cap.

use std::cmp::Reverse;

use crate::intents::IntentMatch;
use crate::points::{Reason, ToolScore};

/// The limits of a listed set.
#[derive(Clone, Copy, Debug)]
pub struct SelectOptions<'a> {
    /// A hard cap. Subtract any meta-tools first.
    pub max_tools: usize,
    /// The fewest tools for each intent and each step of the request, as far as the cap allows.
    pub min_per_intent: usize,
    /// Tools that come before all others.
    pub always_include: &'a [usize],
}

impl Default for SelectOptions<'_> {
    fn default() -> Self {
        Self {
            max_tools: 35,
            min_per_intent: 3,
            always_include: &[],
        }
    }
}

/// A listed set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    /// `always_include`, then the others, best first.
    pub tools: Vec<usize>,
    /// Whether the cap left a candidate out.
    pub capped: bool,
}

/// Selects by points alone. [`Ranking::select`](crate::Ranking::select) does the same by all the signals.
///
/// ```
/// use mcp_router_routing::{Index, SelectOptions, Server, Tool};
/// use mcp_router_routing::{classify_intent, score_tools, select_tools};
///
/// let vercel = ["deploy", "cancel_deploy", "list_deploys"].map(|name| Tool::new(name, ""));
/// let tools = Index::new([
///     Server::new("vercel", vercel),
///     Server::new("linear", [Tool::new("create_issue", "")]),
///     Server::new("clock", [Tool::new("now", "")]),
/// ], &[]);
/// let query = "Deploy to Vercel and file a bug";
/// let intents = classify_intent(query);
///
/// let options = SelectOptions { max_tools: 3, min_per_intent: 1, always_include: &[4] };
/// let selection = select_tools(&score_tools(&tools, &intents, query), &intents, &options);
/// assert_eq!(selection.tools, [4, 0, 3]);
/// assert!(selection.capped);
/// ```
pub fn select_tools(
    scores: &[ToolScore],
    intents: &[IntentMatch],
    options: &SelectOptions,
) -> Selection {
    let mut scores: Vec<_> = scores.iter().collect();
    scores.sort_by_key(|score| Reverse(score.score));
    let group = |intent: &IntentMatch| {
        let boosted = scores
            .iter()
            .filter(|score| score.reasons.contains(&Reason::Intent(&intent.name)));
        boosted.map(|score| score.tool).collect()
    };
    let ranked: Vec<_> = scores.iter().map(|score| score.tool).collect();
    let mut always = options.always_include.to_vec();
    always.retain(|tool| ranked.contains(tool));
    fill(
        &ranked,
        &intents.iter().map(group).collect::<Vec<_>>(),
        &SelectOptions {
            always_include: &always,
            ..*options
        },
    )
}

/// Takes `always_include`, then a tool of each group in turn until each has its minimum, then the best of the rest.
pub(crate) fn fill(ranked: &[usize], groups: &[Vec<usize>], options: &SelectOptions) -> Selection {
    let rounds = options
        .min_per_intent
        .min(options.max_tools)
        .min(ranked.len());
    let reserved =
        (0..rounds).flat_map(|round| groups.iter().filter_map(move |group| group.get(round)));
    let candidates = || options.always_include.iter().chain(ranked);
    let mut chosen = vec![false; candidates().max().map_or(0, |last| last + 1)];
    let (mut room, mut capped) = (options.max_tools, false);
    for &tool in options.always_include.iter().chain(reserved).chain(ranked) {
        if chosen[tool] {
            continue;
        }
        if room == 0 {
            capped = true;
            break;
        }
        chosen[tool] = true;
        room -= 1;
    }
    Selection {
        tools: candidates()
            .copied()
            .filter(|&tool| std::mem::take(&mut chosen[tool]))
            .collect(),
        capped,
    }
}

/// Without a mask every tool is visible.
pub(crate) fn is_visible(mask: Option<&[bool]>, tool: usize) -> bool {
    mask.is_none_or(|mask| mask.get(tool) == Some(&true))
}
