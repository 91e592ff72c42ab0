//! The last resort against a host that is not reading: its server is not read either.

use std::time::Duration;

use tokio::time::timeout;

use super::session::Session;
use crate::limits::{MAX_UNREAD_BYTES, SMALL_MESSAGE_BYTES};
use crate::wire::{Frame, Message, RpcError};

/// A host that has read nothing for this long no longer keeps others from a server.
const STUCK_AFTER: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// Holds an answer until its host has room for it, or turns it into an error if the host is stuck
/// and another is waiting behind it.
pub(super) async fn until_host_has_room(session: &Session, frame: &mut Frame) {
    let bytes = frame.bytes();
    let Message::Response {
        id: Some(id),
        outcome,
    } = &mut frame.message
    else {
        return;
    };
    let large_answer = id.number().filter(|_| bytes > SMALL_MESSAGE_BYTES);
    let Some(caller) = large_answer.and_then(|id| session.renew(id)) else {
        return;
    };
    let (Some(outbox), host) = (&caller.envelope().outbox, caller.envelope().connection) else {
        return;
    };
    let mut wait = Duration::ZERO;
    let mut _paused = None;
    while timeout(wait, outbox.room_for(bytes)).await.is_err() {
        // A hosted server's answers come on streams of their own, which would pile up meanwhile.
        let must_go_on = session.is_remote || session.works_for_others(host);
        if must_go_on && outbox.unread_for() > STUCK_AFTER {
            *outcome = Err(RpcError::internal(format!(
                "The request ran, but its result was dropped: this host was not reading, and {} MiB were waiting for it",
                MAX_UNREAD_BYTES >> 20
            )));
            return;
        }
        _paused.get_or_insert_with(|| session.stop_clocks());
        wait = LOOK_EVERY;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::Failure;
    use crate::wire::{Link, json};

    #[tokio::test]
    async fn a_request_times_out_only_while_its_server_is_read() {
        let (near, _far) = Link::pair();
        let session = Session::new(near.outgoing.downgrade(), false, Default::default());
        let patience = Duration::from_millis(10);
        let mut call = std::pin::pin!(session.exchange("ping", |_| json(&()), None, patience));

        let stopped = session.stop_clocks();
        assert!(timeout(10 * patience, &mut call).await.is_err());
        drop(stopped);
        assert!(matches!(call.await, Err(Failure::Timeout(_))));
    }
}
