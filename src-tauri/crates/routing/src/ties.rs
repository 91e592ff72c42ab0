//! Ties the built-in kinds and actions to a catalogue's tools, by what the tools say of themselves.

use crate::index::IndexedServer;
use crate::knowledge::KNOWLEDGE;
use crate::shares::{above, into_shares};
use crate::weights::Weights;

/// What a well-known name adds to a server's share of a kind.
const PRODUCT_SHARE: f32 = 0.5;
/// What being of an action's kind adds to a tool's match with the action.
const KIND_MATCH: f32 = 3.0;

/// Tools, each with a strength from 0 to 1.
type Tied = Vec<(usize, f32)>;

#[derive(Clone, Default)]
pub(crate) struct Ties {
    /// For each kind, its tools.
    pub(crate) kinds: Vec<Tied>,
    /// For each action, the tools that do it.
    pub(crate) actions: Vec<Tied>,
    /// For each kind, a penalty if the catalogue has no tool of it.
    pub(crate) absence: Vec<f32>,
    /// For each tool, the chance that it is of no known kind.
    pub(crate) unfamiliar: Vec<f32>,
    /// For each server, its share of each kind.
    pub(crate) servers: Vec<Vec<f32>>,
}

impl Ties {
    /// `actions_like` scores every action for one tool, and `tools_like` every tool for one action.
    pub(crate) fn new(
        servers: &[IndexedServer],
        weights: &Weights,
        actions_like: impl Fn(usize) -> Vec<f32>,
        tools_like: impl Fn(usize) -> Vec<f32>,
    ) -> Self {
        let mut ties = Self {
            kinds: vec![Vec::new(); KNOWLEDGE.kinds.len()],
            ..Self::default()
        };
        for server in servers {
            let kinds_like = |tool| {
                let actions = actions_like(tool);
                let best = |actions: &[f32]| actions.iter().copied().fold(f32::MIN, f32::max);
                KNOWLEDGE
                    .kinds
                    .iter()
                    .map(|kind| best(&actions[kind.actions.clone()]))
                    .collect()
            };
            ties.add_server(
                server,
                server.tools.clone().map(kinds_like).collect(),
                weights,
            );
        }
        for (kind, tools) in KNOWLEDGE.kinds.iter().zip(&ties.kinds) {
            let surest = tools.iter().map(|&(_, tie)| tie).fold(0.0, f32::max);
            ties.absence.push((surest + 0.02).ln());
            let doers = |action| {
                let mut scores = tools_like(action);
                tools
                    .iter()
                    .for_each(|&(tool, tie)| scores[tool] += KIND_MATCH * tie);
                into_shares(&mut scores, weights.tool_doubt);
                above(&scores, 0.005).collect()
            };
            ties.actions.extend(kind.actions.clone().map(|action| {
                if tools.is_empty() {
                    Vec::new()
                } else {
                    doers(action)
                }
            }));
        }
        ties
    }

    /// The tools first vote on what their server is. That settles the vague ones, such as `list_projects`.
    fn add_server(&mut self, server: &IndexedServer, tools: Vec<Vec<f32>>, weights: &Weights) {
        let mut votes = vec![0.0; KNOWLEDGE.kinds.len()];
        for mut scores in tools.iter().cloned() {
            into_shares(&mut scores, weights.kind_doubt);
            votes
                .iter_mut()
                .zip(scores)
                .for_each(|(vote, share)| *vote += share / tools.len() as f32);
        }
        server
            .named_kinds
            .iter()
            .for_each(|&kind| votes[kind] += PRODUCT_SHARE);
        let lifts: Vec<_> = votes.iter().map(|vote| (10.0 * vote + 0.1).ln()).collect();
        for (tool, mut scores) in server.tools.clone().zip(tools) {
            scores
                .iter_mut()
                .zip(&lifts)
                .for_each(|(score, lift)| *score += lift);
            into_shares(&mut scores, weights.kind_doubt);
            self.unfamiliar.push(1.0 - scores.iter().sum::<f32>());
            above(&scores, 0.02)
                .for_each(|(kind, share)| self.kinds[kind].push((tool, share.sqrt())));
        }
        self.servers.push(votes);
    }
}
