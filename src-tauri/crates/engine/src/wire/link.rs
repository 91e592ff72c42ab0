//! What every transport comes down to: two bounded queues of messages.

use tokio::sync::mpsc;

use super::{Id, Message};
use crate::limits::QUEUE_LENGTH;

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
