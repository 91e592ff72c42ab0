//! Ranks a task that is already split into steps.

use std::sync::Arc;

use crate::index::Index;
use crate::lessons::Lesson;
use crate::rank::RankOptions;
use crate::ranking::{RankedTool, Ranking};
use crate::{intents, weights};

impl Index {
    /// Ranks each phrase, with a lead for the servers of the others; see [`Ranking::steps`]. The whole has the best tool of each, then the second of
    /// each, and so on.
    pub fn rank_steps(
        self: &Arc<Self>,
        phrases: &[&str],
        options: &RankOptions,
        lessons: &[Lesson],
    ) -> Ranking {
        let rank = |phrase: &&str| self.rank_with(phrase, options, lessons);
        let mut steps: Vec<_> = phrases.iter().map(rank).collect();
        self.favour_shared_servers(&mut steps);
        let mut found: Vec<_> = steps.iter().flat_map(|it| it.intents.clone()).collect();
        intents::sort(&mut found);
        let mut whole = Ranking {
            intents: without_repeats(found, |a, b| a.name == b.name),
            encoder_ran: steps.iter().any(|step| step.encoder_ran),
            encoder_error: steps.iter().find_map(|step| step.encoder_error.clone()),
            fits: steps.iter().any(|step| step.fits),
            servers: without_repeats(steps.iter().flat_map(|it| it.servers.clone()), usize::eq),
            tools: Vec::new(),
            index: self.clone(),
            query: phrases.join("\n"),
            reads_any_language: false,
            readings: Vec::new(),
            unranked: Vec::new(),
            recent: Vec::new(),
            raised: Vec::new(),
            lifted: Vec::new(),
            steps,
        };
        whole.take_turns();
        whole
    }

    fn favour_shared_servers(&self, steps: &mut [Ranking]) {
        let by_server = |step: &Ranking| -> Vec<f32> {
            let shares = &step.readings[0].shares;
            let servers = self.servers.iter();
            (servers.map(|server| shares[server.tools.clone()].iter().sum())).collect()
        };
        let votes: Vec<_> = steps.iter().map(by_server).collect();
        for (own, step) in steps.iter_mut().enumerate() {
            for ranked in &mut step.tools {
                let server = self.tools[ranked.tool].server;
                let others = (0..votes.len()).filter(|other| *other != own);
                let vote = others.map(|other| votes[other][server]).fold(0.0, f32::max);
                ranked.score += weights::OTHER_STEP * vote;
            }
            step.sort();
        }
    }
}

impl Ranking {
    /// The ranking of each phrase that [`Index::rank_steps`] was given. Any other ranking has none.
    pub fn steps(&self) -> &[Ranking] {
        &self.steps
    }

    /// The step that ranks the tool best.
    pub(crate) fn step_of(&self, tool: usize) -> Option<&Ranking> {
        let place = |step: &&Ranking| step.tools.iter().position(|it| it.tool == tool);
        (self.steps.iter()).min_by_key(|step| place(step).unwrap_or(usize::MAX))
    }

    /// Within a turn, the steps that nothing fits come last.
    pub(crate) fn take_turns(&mut self) {
        let mut turns = Vec::new();
        for step in &self.steps {
            turns.extend(
                (0..)
                    .zip(&step.tools)
                    .map(|(turn, it)| (turn, !step.fits, it.tool)),
            );
        }
        turns.sort_by_key(|&(turn, is_poor, _)| (turn, is_poor));
        let mut is_taken = vec![false; self.index.tools.len()];
        turns.retain(|&(_, _, tool)| !std::mem::replace(&mut is_taken[tool], true));
        let ranked = |(turn, _, tool): (i32, _, _)| RankedTool {
            tool,
            score: -turn as f32,
        };
        self.tools = turns.into_iter().map(ranked).collect();
        let others = self.steps.first().into_iter().flat_map(|it| &it.unranked);
        self.unranked = others.copied().filter(|tool| !is_taken[*tool]).collect();
    }
}

fn without_repeats<T>(items: impl IntoIterator<Item = T>, same: impl Fn(&T, &T) -> bool) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.iter().any(|earlier| same(earlier, &item)) {
            kept.push(item);
        }
    }
    kept
}
