//! Chooses the tools to list, within a cap.

use std::cmp::Reverse;

use crate::index::Index;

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

impl Index {
    /// The set to list before any query: the most used tools, spread over the servers.
    ///
    /// `used` holds the tools that have been called, the most used first.
    pub fn select_initial(
        &self,
        used: &[usize],
        visible: Option<&[bool]>,
        options: &SelectOptions,
    ) -> Selection {
        let mut use_of = vec![0; self.tools.len()];
        for (place, &tool) in used
            .iter()
            .enumerate()
            .rev()
            .filter(|&(_, &tool)| tool < self.tools.len())
        {
            use_of[tool] = used.len() - place;
        }
        let mut order = Vec::new();
        for server in &self.servers {
            let mut tools: Vec<_> = server
                .tools
                .clone()
                .filter(|&tool| is_visible(visible, tool))
                .collect();
            tools.sort_by_key(|&tool| Reverse(use_of[tool]));
            order.extend(tools.into_iter().enumerate());
        }
        // Half of the room goes by use alone, and the rest round the servers.
        let is_favourite =
            |tool: usize| use_of[tool] > used.len().saturating_sub(options.max_tools / 2);
        order.sort_by_key(|&(round, tool)| match is_favourite(tool) {
            true => (0, 0, Reverse(use_of[tool])),
            false => (
                1 + usize::from(round > 0 && use_of[tool] == 0),
                round,
                Reverse(use_of[tool]),
            ),
        });
        let always: Vec<_> = options
            .always_include
            .iter()
            .copied()
            .filter(|&tool| tool < self.tools.len() && is_visible(visible, tool))
            .collect();
        let ranked: Vec<_> = order.into_iter().map(|(_, tool)| tool).collect();
        fill(
            &ranked,
            &[],
            &SelectOptions {
                always_include: &always,
                ..*options
            },
        )
    }
}
