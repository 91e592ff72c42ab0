//! The bounded hand-over from the thread that relays to the one that exports.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::Peer;
use crate::span::Operation;

const MAX_RECORDS: usize = 16_384;

pub(crate) enum Record {
    Operation(Box<Operation>),
    Session(Peer, Duration),
}

#[derive(Default)]
pub(crate) struct Taken {
    pub records: Vec<Record>,
    /// How many more found no room.
    pub dropped: usize,
}

#[derive(Default)]
pub(crate) struct Queue {
    waiting: Mutex<Taken>,
    filled: Notify,
}

impl Queue {
    /// Only the first record wakes the other thread, since waking it is a system call.
    pub fn push(&self, record: Record) {
        let mut waiting = self.waiting.lock();
        let was_empty = waiting.records.is_empty();
        match waiting.records.len() < MAX_RECORDS {
            true => waiting.records.push(record),
            false => waiting.dropped += 1,
        }
        drop(waiting);
        if was_empty {
            self.filled.notify_one();
        }
    }

    pub async fn filled(&self) {
        self.filled.notified().await;
    }

    pub fn take(&self) -> Taken {
        std::mem::take(&mut self.waiting.lock())
    }
}
