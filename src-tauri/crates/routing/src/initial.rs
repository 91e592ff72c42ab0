//! The set to list before any query.

use std::cmp::Reverse;

use crate::index::Index;
use crate::knowledge::KNOWLEDGE;
use crate::select::{self, SelectOptions, Selection, is_visible};

impl Index {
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
        let is_shown = |&tool: &usize| tool < self.tools.len() && is_visible(visible, tool);
        let used: Vec<_> = used.iter().copied().filter(is_shown).collect();
        let mut places = vec![usize::MAX; self.tools.len()];
        used.iter()
            .enumerate()
            .rev()
            .for_each(|(place, &tool)| places[tool] = place);
        let demand = self.demand();

        let mut turns = Vec::new();
        for server in &self.servers {
            let mut tools: Vec<_> = server.tools.clone().filter(is_shown).collect();
            tools.sort_by_key(|&tool| (places[tool], Reverse(demand[tool])));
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
