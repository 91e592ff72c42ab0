//! The edits that can be undone. They may hold secrets, so they never leave memory.

use std::collections::VecDeque;

use mcp_router_config::Change;
use serde::Serialize;
use ts_rs::TS;

use crate::Label;

const MAX_STEPS: usize = 1000;
/// The latest edit is kept whatever its size.
const MAX_BYTES: usize = 128 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct UndoStep {
    /// A later edit has a higher one.
    pub id: u32,
    /// Such as "Removed github".
    pub label: String,
    /// It removed or replaced something, so the user should be offered to undo it.
    pub notice: bool,
}

#[derive(Default)]
pub(crate) struct History {
    steps: VecDeque<(UndoStep, Change)>,
    last_id: u32,
}

impl History {
    pub fn add(&mut self, label: Label, change: Change) {
        if change.is_empty() {
            return;
        }
        self.last_id += 1;
        let step = UndoStep {
            id: self.last_id,
            label: label.text,
            notice: label.is_announced,
        };
        self.put_back(step, change);
        while self.steps.len() > MAX_STEPS || (self.steps.len() > 1 && self.bytes() > MAX_BYTES) {
            self.steps.pop_front();
        }
    }

    pub fn latest(&self) -> Option<UndoStep> {
        self.steps.back().map(|(step, _)| step.clone())
    }

    pub fn take(&mut self, id: u32) -> Option<(UndoStep, Change)> {
        self.steps.pop_back_if(|(step, _)| step.id == id)
    }

    pub fn put_back(&mut self, step: UndoStep, change: Change) {
        self.steps.push_back((step, change));
    }

    fn bytes(&self) -> usize {
        self.steps.iter().map(|(_, change)| change.bytes()).sum()
    }
}
