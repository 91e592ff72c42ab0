//! Bounds the bytes of one host's unanswered requests.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::limits::{MAX_REQUEST_BYTES_IN_FLIGHT, SMALL_MESSAGE_BYTES};
use crate::wire::{Outbox, RpcError};

/// Nothing else is read from the host meanwhile, not even a cancellation.
const ROOM_WAIT: Duration = Duration::from_secs(5);

pub(super) struct RequestBytes {
    free: Arc<Semaphore>,
    /// After one vain wait, the next requests are refused at once.
    is_refusing: bool,
}

impl RequestBytes {
    pub fn new() -> Self {
        Self {
            free: Arc::new(Semaphore::new(MAX_REQUEST_BYTES_IN_FLIGHT)),
            is_refusing: false,
        }
    }

    /// The room is taken for as long as the permit is held. A small request needs none.
    pub async fn reserve(
        &mut self,
        bytes: usize,
        outbox: &Outbox,
    ) -> Result<Option<OwnedSemaphorePermit>, RpcError> {
        if bytes <= SMALL_MESSAGE_BYTES {
            return Ok(None);
        }
        let permits = u32::try_from(bytes).unwrap_or(u32::MAX);
        let mut room = self.free.clone().try_acquire_many_owned(permits).ok();
        while room.is_none() && !self.is_refusing {
            let freed = timeout(ROOM_WAIT, self.free.clone().acquire_many_owned(permits));
            room = freed.await.ok().and_then(Result::ok);
            // Earlier requests that wait only for the host to read will end once it does.
            self.is_refusing = !outbox.is_behind();
        }
        self.is_refusing = room.is_none();
        room.map(Some).ok_or_else(|| {
            RpcError::internal(format!(
                "The limit is {} MiB of unanswered requests from one host",
                MAX_REQUEST_BYTES_IN_FLIGHT >> 20
            ))
        })
    }
}
