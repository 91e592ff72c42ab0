//! Whole results in memory, each for the connection that it was sent to.

use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};
use tokio_util::task::AbortOnDropHandle;

use crate::wire::Json;

/// For all connections together. The results that were read longest ago make way.
pub(super) const MAX_BYTES: usize = 64 << 20;
const MAX_RESULTS: usize = 1_000;
/// From when it was last read.
pub(super) const KEPT_FOR: Duration = Duration::from_secs(15 * 60);

pub(super) struct Kept {
    pub text: String,
    pub structured: Option<Json>,
    /// The limit that it was cut to, which holds for its pages too.
    pub limit: usize,
}

impl Kept {
    fn bytes(&self) -> usize {
        self.text.len() + self.structured.as_ref().map_or(0, |it| it.get().len())
    }
}

struct Slot {
    owner: Option<u64>,
    result: Arc<Kept>,
    _expiry: AbortOnDropHandle<()>,
}

/// By id, in the order of their last use.
#[derive(Default)]
pub(crate) struct KeptResults(Mutex<IndexMap<String, Slot>>);

impl KeptResults {
    /// Gives its id, unless it is too large to keep.
    pub(super) fn keep(self: &Arc<Self>, owner: Option<u64>, result: &Arc<Kept>) -> Option<String> {
        let room = MAX_BYTES.checked_sub(result.bytes())?;
        let id = hex::encode(&uuid::Uuid::new_v4().as_bytes()[..6]);
        let mut slots = self.0.lock();
        let mut bytes: usize = slots.values().map(|slot| slot.result.bytes()).sum();
        while (bytes > room || slots.len() >= MAX_RESULTS)
            && let Some((_, oldest)) = slots.shift_remove_index(0)
        {
            bytes -= oldest.result.bytes();
        }
        slots.insert(id.clone(), self.slot(&id, owner, result.clone(), KEPT_FOR));
        Some(id)
    }

    pub(super) fn get(self: &Arc<Self>, owner: Option<u64>, id: &str) -> Option<Arc<Kept>> {
        let mut slots = self.0.lock();
        let result = slots
            .get(id)
            .filter(|slot| slot.owner == owner)?
            .result
            .clone();
        slots.shift_remove(id);
        slots.insert(
            id.to_owned(),
            self.slot(id, owner, result.clone(), KEPT_FOR),
        );
        Some(result)
    }

    pub fn forget(&self, connection: u64) {
        self.0
            .lock()
            .retain(|_, slot| slot.owner != Some(connection));
    }

    fn slot(
        self: &Arc<Self>,
        id: &str,
        owner: Option<u64>,
        result: Arc<Kept>,
        life: Duration,
    ) -> Slot {
        let (all, id, deadline) = (Arc::downgrade(self), id.to_owned(), Instant::now() + life);
        let expiry = tokio::spawn(async move {
            sleep_until(deadline).await;
            all.upgrade().and_then(|all| all.0.lock().shift_remove(&id));
        });
        Slot {
            owner,
            result,
            _expiry: AbortOnDropHandle::new(expiry),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_size(bytes: usize) -> Arc<Kept> {
        let (text, structured) = ("x".repeat(bytes), None);
        Arc::new(Kept {
            text,
            structured,
            limit: 500,
        })
    }

    #[tokio::test]
    async fn the_result_that_was_read_longest_ago_makes_way() {
        let kept = Arc::<KeptResults>::default();
        assert_eq!(kept.keep(None, &of_size(MAX_BYTES + 1)), None);
        let third = of_size(MAX_BYTES / 3);
        let [read, unread, _] = [(); 3].map(|()| kept.keep(None, &third).unwrap());
        assert!(kept.get(None, &read).is_some() && kept.get(Some(1), &read).is_none());

        kept.keep(None, &third);
        assert!(kept.get(None, &unread).is_none() && kept.get(None, &read).is_some());
    }

    #[tokio::test]
    async fn a_result_that_nobody_reads_leaves_memory() {
        let (kept, result) = (Arc::<KeptResults>::default(), of_size(1));
        let slot = kept.slot("id", None, result.clone(), Duration::ZERO);
        kept.0.lock().insert("id".to_owned(), slot);
        for _ in 0..10_000 {
            if Arc::strong_count(&result) == 1 {
                return;
            }
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        panic!("it is still kept");
    }
}
