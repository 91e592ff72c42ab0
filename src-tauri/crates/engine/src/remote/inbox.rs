//! Sorts what arrives on any stream of a session: answers go to whoever waits, the rest to the engine.

use std::collections::HashMap;

use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};

use super::RemoteError;
use super::body::{Body, Received};
use super::endpoint::Endpoint;
use crate::wire::{Frame, Id, Message, Outcome};

/// The two directions of the link.
#[derive(Clone)]
pub(super) struct Queues {
    /// To the engine.
    pub(super) deliver: mpsc::Sender<Frame>,
    /// To the server. It is weak, so that the link ends when the engine lets go.
    pub(super) reply: mpsc::WeakSender<Frame>,
}

pub(super) struct Inbox {
    queues: Queues,
    waiting: Mutex<HashMap<Id, oneshot::Sender<Outcome>>>,
}

pub(super) struct PendingAnswer<'a> {
    inbox: &'a Inbox,
    id: &'a Id,
    pub(super) answer: oneshot::Receiver<Outcome>,
}

impl Drop for PendingAnswer<'_> {
    fn drop(&mut self) {
        self.inbox.waiting.lock().remove(self.id);
    }
}

impl Inbox {
    pub(super) fn new(queues: Queues) -> Self {
        Self {
            queues,
            waiting: Mutex::default(),
        }
    }

    pub(super) fn expect<'a>(&'a self, id: &'a Id) -> PendingAnswer<'a> {
        let (sender, answer) = oneshot::channel();
        self.waiting.lock().insert(id.clone(), sender);
        PendingAnswer {
            inbox: self,
            id,
            answer,
        }
    }

    /// Reads a stream to its end, or to the answer to `request`, whose stream it is.
    pub(super) async fn read(
        &self,
        endpoint: &Endpoint,
        body: &mut Body,
        request: Option<&Id>,
    ) -> Result<Option<Outcome>, RemoteError> {
        while let Some(received) = body.next(endpoint).await? {
            let message = match received {
                Received::Message(message) => message,
                Received::Refusal(refusal) => {
                    if let Some(reply) = self.queues.reply.upgrade() {
                        let _ = reply.try_send(refusal.into());
                    }
                    continue;
                }
            };
            let Message::Response { id, outcome } = message else {
                let related = request.cloned();
                let _ = self.queues.deliver.send(Frame { message, related }).await;
                continue;
            };
            let id = id.map(|id| id.number().map_or(id, Id::from));
            if request.is_some() && (id.is_none() || id.as_ref() == request) {
                return Ok(Some(outcome));
            }
            if let Some(waiter) = id.and_then(|id| self.waiting.lock().remove(&id)) {
                let _ = waiter.send(outcome);
            }
        }
        Ok(None)
    }
}
