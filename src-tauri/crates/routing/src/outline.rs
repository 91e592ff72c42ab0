//! What a host is listed before any query.

use std::cmp::Reverse;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::index::Index;
use crate::knowledge::KNOWLEDGE;
use crate::select::{self, SelectOptions, Selection, is_visible};

/// All that a first list needs of an [`Index`]. It is small, so a caller can store it and list
/// without building the index.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    summaries: Vec<String>,
    tools_of_servers: Vec<Range<usize>>,
    demand: Vec<usize>,
}

impl Outline {
    /// As [`Index::summary`].
    pub fn summary(&self, server: usize) -> &str {
        &self.summaries[server]
    }

    /// The most used tools, spread over the servers.
    ///
    /// `used` holds the tools that have been called, the most used first. Half of the room goes to them in that
    /// order. The rest goes round the servers: their used tools, then those that people commonly ask for.
    pub fn select_initial(
        &self,
        used: &[usize],
        visible: Option<&[bool]>,
        options: &SelectOptions,
    ) -> Selection {
        let is_shown = |&tool: &usize| tool < self.demand.len() && is_visible(visible, tool);
        let used: Vec<_> = used.iter().copied().filter(is_shown).collect();
        let mut places = vec![usize::MAX; self.demand.len()];
        used.iter()
            .enumerate()
            .rev()
            .for_each(|(place, &tool)| places[tool] = place);

        let mut turns = Vec::new();
        for tools in &self.tools_of_servers {
            let mut tools: Vec<_> = tools.clone().filter(is_shown).collect();
            tools.sort_by_key(|&tool| (places[tool], Reverse(self.demand[tool])));
            turns.extend(tools.into_iter().enumerate());
        }
        // Every server gets one tool before any gets a second that was never used.
        turns.sort_by_key(|&(turn, tool)| {
            (turn > 0 && places[tool] == usize::MAX, turn, places[tool])
        });

        let favourites = used.iter().copied().take(options.max_tools.div_ceil(2));
        let ranked: Vec<_> = favourites
            .chain(turns.into_iter().map(|(_, tool)| tool))
            .collect();
        let always: Vec<_> = options
            .always_include
            .iter()
            .copied()
            .filter(is_shown)
            .collect();
        select::fill(
            &ranked,
            &[],
            &SelectOptions {
                always_include: &always,
                ..*options
            },
        )
    }
}

impl Index {
    /// What a first list needs of this index.
    pub fn outline(&self) -> Outline {
        Outline {
            summaries: (0..self.servers.len())
                .map(|server| self.summary(server).to_owned())
                .collect(),
            tools_of_servers: self
                .servers
                .iter()
                .map(|server| server.tools.clone())
                .collect(),
            demand: self.demand(),
        }
    }

    /// For each tool, how much example text asks for it: common actions have the most.
    fn demand(&self) -> Vec<usize> {
        let mut demand = vec![0; self.tools.len()];
        for (action, tools) in KNOWLEDGE.actions.iter().zip(&self.ties.actions) {
            tools.iter().for_each(|&(tool, tie)| {
                demand[tool] += (tie * action.examples.len() as f32) as usize
            });
        }
        demand
    }
}
