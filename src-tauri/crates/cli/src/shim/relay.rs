//! Passes messages between a host and one engine after another.

use std::cell::RefCell;
use std::collections::HashSet;
use std::time::Duration;

use mcp_router_engine::wire::{Frame, Id, Link, Message, Object, RpcError};
use tokio::sync::Notify;

use super::launch::answer_for_variables;
use super::setup::{Setup, is_repeat};

/// A host that closes its input still gets the answers that come within this time.
const LAST_ANSWERS: Duration = Duration::from_secs(4);

/// Which side has left.
pub enum Gone {
    Host,
    Engine,
}

pub struct Relay {
    host: Link,
    requests: RefCell<Requests>,
    /// The request that came while there was no engine.
    held: Option<Frame>,
}

/// What the host has asked, as far as that outlasts an engine.
#[derive(Default)]
struct Requests {
    unanswered: HashSet<Id>,
    setup: Setup,
}

impl Relay {
    pub fn new(host: Link) -> Self {
        Self {
            host,
            requests: RefCell::default(),
            held: None,
        }
    }

    /// Each direction runs by itself, so that a side which is not reading cannot block the other.
    pub async fn run(&mut self, mut engine: Link) -> Gone {
        let setup = &self.requests.get_mut().setup;
        let (repeats, list_changes) = (setup.repeats(), setup.list_changes());
        let (host, requests, held) = (&mut self.host, &self.requests, self.held.take());
        if let Some(frame) = &held {
            requests.borrow_mut().note(&frame.message);
        }
        let all_answered = Notify::new();
        let to_engine = async {
            for frame in repeats.into_iter().map(Frame::from).chain(held) {
                frame.send_to(&engine.outgoing).await;
            }
            while let Some(frame) = host.incoming.recv().await {
                requests.borrow_mut().note(&frame.message);
                frame.send_to(&engine.outgoing).await;
            }
            if !requests.borrow().unanswered.is_empty() {
                let _ = tokio::time::timeout(LAST_ANSWERS, all_answered.notified()).await;
            }
            Gone::Host
        };
        let to_host = async {
            for change in list_changes {
                Frame::from(change).send_to(&host.outgoing).await;
            }
            while let Some(frame) = engine.incoming.recv().await {
                if let Some(answer) = answer_for_variables(&frame.message) {
                    // In a task, as the engine may not read until this loop has.
                    let engine = engine.outgoing.clone();
                    tokio::spawn(async move { engine.send(answer.into()).await });
                    continue;
                }
                let answered = match &frame.message {
                    Message::Response { id: Some(id), .. } if is_repeat(id) => continue,
                    Message::Response { id, .. } => id.clone(),
                    _ => None,
                };
                if !frame.send_to(&host.outgoing).await {
                    return Gone::Host;
                }
                if answered.is_some_and(|id| requests.borrow_mut().end(&id)) {
                    all_answered.notify_waiters();
                }
            }
            Gone::Engine
        };
        tokio::select! {
            biased;
            gone = to_host => gone,
            gone = to_engine => gone,
        }
    }

    /// Fails the requests that the engine took with it. False if the host leaves before it sends another.
    pub async fn wait_for_request(&mut self) -> bool {
        let lost = RpcError::internal(
            "MCP Router's engine stopped. The request may have run, and was not repeated.",
        );
        let requests = self.requests.get_mut();
        for id in std::mem::take(&mut requests.unanswered) {
            let failure = Frame::from(Message::response(id, Err(lost.clone())));
            failure.send_to(&self.host.outgoing).await;
        }
        while let Some(frame) = self.host.incoming.recv().await {
            if matches!(frame.message, Message::Request { .. }) {
                self.held = Some(frame);
                return true;
            }
            requests.note(&frame.message);
        }
        false
    }
}

impl Requests {
    /// Takes note of a message from the host.
    fn note(&mut self, message: &Message) {
        self.setup.note(message);
        match message {
            Message::Request { id, method, .. } if method != "subscriptions/listen" => {
                self.unanswered.insert(id.clone());
            }
            Message::Notification { method, params } if method == "notifications/cancelled" => {
                if let Some(cancelled) = Object::of(params.as_deref()).get("requestId") {
                    self.end(&cancelled);
                }
            }
            _ => {}
        }
    }

    /// For a request that was answered or cancelled. Returns whether none is left unanswered.
    fn end(&mut self, request: &Id) -> bool {
        if !self.unanswered.remove(request) {
            self.setup.end_stream(request);
        }
        self.unanswered.is_empty()
    }
}
