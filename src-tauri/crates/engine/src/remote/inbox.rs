//! Sorts what arrives on any stream of a session: answers go to whoever waits, the rest to the engine.

use std::collections::HashMap;

use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};

use super::RemoteError;
use super::body::Body;
use super::endpoint::Endpoint;
use crate::wire::{Frame, Id, Message, Outcome};

pub(super) struct Inbox {
    deliver: mpsc::Sender<Frame>,
    waiting: Mutex<HashMap<Id, oneshot::Sender<Outcome>>>,
}

/// The claim on one request's answer.
pub(super) struct Awaited<'a> {
    inbox: &'a Inbox,
    id: &'a Id,
    pub(super) answer: oneshot::Receiver<Outcome>,
}

impl Drop for Awaited<'_> {
    fn drop(&mut self) {
        self.inbox.waiting.lock().remove(self.id);
    }
}

impl Inbox {
    pub(super) fn new(deliver: mpsc::Sender<Frame>) -> Self {
        Self {
            deliver,
            waiting: Mutex::default(),
        }
    }

    pub(super) fn expect<'a>(&'a self, id: &'a Id) -> Awaited<'a> {
        let (sender, answer) = oneshot::channel();
        self.waiting.lock().insert(id.clone(), sender);
        Awaited {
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
        while let Some(message) = body.next(endpoint).await? {
            let Message::Response { id, outcome } = message else {
                let related = request.cloned();
                let _ = self.deliver.send(Frame { message, related }).await;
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
