//! What every transport comes down to: two bounded queues of messages.

use tokio::sync::mpsc;

use super::{Id, Json, Message};
use crate::limits::{QUEUE_BYTES, QUEUE_LENGTH};

/// A message on its way.
#[derive(Clone, Debug)]
pub struct Frame {
    pub message: Message,
    /// The request on whose stream the message travels, where the transport has streams.
    pub related: Option<Id>,
}

impl From<Message> for Frame {
    fn from(message: Message) -> Self {
        Self {
            message,
            related: None,
        }
    }
}

impl Frame {
    /// Sends it once the queue has room for its bytes too. False if the receiver is gone.
    pub async fn send_to(self, queue: &mpsc::Sender<Frame>) -> bool {
        let places = queue.reserve_many(self.places_needed(queue)).await;
        let place = places.ok().and_then(|mut places| places.next());
        place.map(|place| place.send(self)).is_some()
    }

    /// A queue counts only messages. So a frame waits until so few are ahead of it that as many
    /// of its own size would fit in [`QUEUE_BYTES`].
    pub(super) fn places_needed(&self, queue: &mpsc::Sender<Frame>) -> usize {
        let may_be_ahead = QUEUE_BYTES / self.bytes().max(1);
        queue.max_capacity().saturating_sub(may_be_ahead).max(1)
    }

    /// The size of all that the sender chose.
    pub(crate) fn bytes(&self) -> usize {
        let of_json = |json: &Option<Json>| json.as_ref().map_or(0, |json| json.get().len());
        let of_id = |id: Option<&Id>| match id {
            Some(Id::Text(text)) => text.len(),
            _ => 0,
        };
        match &self.message {
            Message::Request { id, method, params } => {
                of_id(Some(id)) + method.len() + of_json(params)
            }
            Message::Notification { method, params } => method.len() + of_json(params),
            Message::Response { id, outcome } => {
                of_id(id.as_ref())
                    + match outcome {
                        Ok(result) => result.get().len(),
                        Err(error) => error.message.len() + of_json(&error.data),
                    }
            }
        }
    }
}

/// One end of a connection. `incoming` ends when the peer is gone; dropping `outgoing` hangs up.
#[derive(Debug)]
pub struct Link {
    pub outgoing: mpsc::Sender<Frame>,
    pub incoming: mpsc::Receiver<Frame>,
}

impl Link {
    /// Two ends, each receiving what the other sends.
    pub fn pair() -> (Self, Self) {
        let (to_second, from_first) = mpsc::channel(QUEUE_LENGTH);
        let (to_first, from_second) = mpsc::channel(QUEUE_LENGTH);
        (
            Self {
                outgoing: to_second,
                incoming: from_second,
            },
            Self {
                outgoing: to_first,
                incoming: from_first,
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use proptest::prelude::*;

    use super::*;
    use crate::wire::json;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(24))]

        #[test]
        fn an_unread_queue_holds_few_bytes_whatever_the_sizes(
            powers in prop::collection::vec(0..22u32, 1..16),
        ) {
            let (near, _far) = Link::pair();
            let mut sizes = Vec::new();
            for power in powers {
                let frame = Frame::from(Message::notification(&"x".repeat(1 << power), Some(json(&0))));
                let send = || tokio::task::unconstrained(frame.clone().send_to(&near.outgoing));
                while send().now_or_never().is_some() {
                    sizes.push(frame.bytes());
                }
            }
            prop_assert!(!sizes.is_empty() && sizes.len() <= QUEUE_LENGTH);
            prop_assert!(sizes[1..].iter().sum::<usize>() <= 7 * QUEUE_BYTES);
        }
    }
}
