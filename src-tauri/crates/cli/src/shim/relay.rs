//! Passes messages between a host and an engine, and remembers enough to carry on with another engine.

use std::cell::RefCell;
use std::collections::HashSet;
use std::time::Duration;

use mcp_router_engine::limits::MAX_SUBSCRIPTIONS;
use mcp_router_engine::wire::{Frame, Id, Link, Message, Object, RpcError};
use tokio::sync::Notify;

/// A host that closes its input still gets the answers that come within this time.
const LAST_ANSWERS: Duration = Duration::from_secs(4);
/// Marks requests that the shim repeats, whose answers the host has had.
const REPEATED: &str = "mcp-router-shim";
const LISTS: [&str; 3] = ["tools", "prompts", "resources"];

pub enum Parting {
    HostGone,
    EngineGone,
}

pub struct Relay {
    host: Link,
    ledger: RefCell<Ledger>,
    /// The request that came while there was no engine.
    held: Option<Frame>,
}

#[derive(Default)]
struct Ledger {
    unanswered: HashSet<Id>,
    /// The messages that set the connection up. No call is ever among them.
    setup: Vec<Message>,
}

impl Relay {
    pub fn new(host: Link) -> Self {
        Self {
            host,
            ledger: RefCell::default(),
            held: None,
        }
    }

    /// Each direction runs by itself, so that a side which is not reading cannot block the other.
    pub async fn run(&mut self, mut engine: Link) -> Parting {
        let Self {
            host: Link { incoming, outgoing },
            ledger,
            held,
        } = self;
        let all_answered = Notify::new();
        let to_engine = async {
            if held.is_some() {
                let setup = ledger.borrow().setup.clone();
                let had_handshake = setup
                    .iter()
                    .any(|message| method_of(message) == "initialize");
                for message in setup {
                    let _ = engine.outgoing.send(message.into()).await;
                }
                for list in LISTS.iter().filter(|_| had_handshake) {
                    let _ = outgoing
                        .send(
                            Message::notification(
                                &format!("notifications/{list}/list_changed"),
                                None,
                            )
                            .into(),
                        )
                        .await;
                }
            }
            while let Some(frame) = if held.is_some() {
                held.take()
            } else {
                incoming.recv().await
            } {
                ledger.borrow_mut().note(&frame.message);
                let _ = engine.outgoing.send(frame).await;
            }
            if !ledger.borrow().unanswered.is_empty() {
                let _ = tokio::time::timeout(LAST_ANSWERS, all_answered.notified()).await;
            }
            Parting::HostGone
        };
        let to_host = async {
            while let Some(frame) = engine.incoming.recv().await {
                let is_repeat = matches!(&frame.message, Message::Response { id: Some(Id::Text(id)), .. } if id.starts_with(REPEATED));
                let answered = if let Message::Response { id, .. } = &frame.message {
                    id.clone()
                } else {
                    None
                };
                if !is_repeat && outgoing.send(frame).await.is_err() {
                    return Parting::HostGone;
                }
                if answered.is_some_and(|id| ledger.borrow_mut().settle(&id)) {
                    all_answered.notify_waiters();
                }
            }
            Parting::EngineGone
        };
        tokio::select! {
            biased;
            parting = to_host => parting,
            parting = to_engine => parting,
        }
    }

    /// Fails the requests that the engine took with it. False if the host leaves before it sends another.
    pub async fn wait_for_request(&mut self) -> bool {
        let lost = RpcError::internal(
            "MCP Router's engine stopped. The request may have run, and was not repeated.",
        );
        for id in std::mem::take(&mut self.ledger.get_mut().unanswered) {
            let _ = self
                .host
                .outgoing
                .send(Message::response(id, Err(lost.clone())).into())
                .await;
        }
        while self.held.is_none() {
            match self.host.incoming.recv().await {
                Some(frame) if matches!(frame.message, Message::Request { .. }) => {
                    self.held = Some(frame)
                }
                Some(frame) => self.ledger.get_mut().note(&frame.message),
                None => return false,
            }
        }
        true
    }
}

impl Ledger {
    /// Takes note of a message from the host.
    fn note(&mut self, message: &Message) {
        match (message, method_of(message)) {
            // It is never answered, and goes on under its own id with the next engine.
            (Message::Request { .. }, "subscriptions/listen") => self.remember(message.clone()),
            (Message::Request { id, params, .. }, method) => {
                self.unanswered.insert(id.clone());
                if matches!(
                    method,
                    "initialize"
                        | "logging/setLevel"
                        | "resources/subscribe"
                        | "resources/unsubscribe"
                ) {
                    let subject = subject_of(message);
                    self.setup.retain(|earlier| subject_of(earlier) != subject);
                    if method != "resources/unsubscribe" {
                        let id = Id::Text(format!("{REPEATED} {subject}"));
                        self.remember(Message::Request {
                            id,
                            method: method.to_owned(),
                            params: params.clone(),
                        });
                    }
                }
            }
            (_, "notifications/initialized") => self.remember(message.clone()),
            (Message::Notification { params, .. }, "notifications/cancelled") => {
                if let Some(cancelled) = Object::of(params.as_deref()).get("requestId") {
                    self.settle(&cancelled);
                }
            }
            _ => {}
        }
    }

    fn remember(&mut self, message: Message) {
        if self.setup.len() < 2 * MAX_SUBSCRIPTIONS {
            self.setup.push(message);
        }
    }

    /// Returns whether no request is left unanswered.
    fn settle(&mut self, request: &Id) -> bool {
        if !self.unanswered.remove(request) {
            self.setup
                .retain(|message| !matches!(message, Message::Request { id, .. } if id == request));
        }
        self.unanswered.is_empty()
    }
}

fn method_of(message: &Message) -> &str {
    match message {
        Message::Request { method, .. } | Message::Notification { method, .. } => method,
        Message::Response { .. } => "",
    }
}

/// A later message on the same subject takes the place of an earlier one.
fn subject_of(message: &Message) -> String {
    let Message::Request { method, params, .. } = message else {
        return String::new();
    };
    Object::of(params.as_deref())
        .text("uri")
        .unwrap_or_else(|| method.clone())
}
