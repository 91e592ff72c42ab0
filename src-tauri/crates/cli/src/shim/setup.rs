//! The messages that set a host's connection up, kept so that each next engine can be told them too.

use mcp_router_engine::limits::MAX_SUBSCRIPTIONS;
use mcp_router_engine::wire::revision::SUBSCRIPTION_KEY;
use mcp_router_engine::wire::{Id, Message, Object};

/// Begins the id of a repeated request, whose answer the host has had.
const REPEATED: &str = "mcp-router-shim";
const LISTS: [&str; 3] = ["tools", "prompts", "resources"];

/// In the host's order. No call is ever among them.
#[derive(Default)]
pub struct Setup(Vec<(Subject, Message)>);

/// A later message on the same subject takes the place of an earlier one.
#[derive(Debug, PartialEq)]
enum Subject {
    Handshake,
    HandshakeDone,
    LogLevel,
    Resource(String),
    /// A `subscriptions/listen`, which stays open and goes on under its own id.
    Stream(Id),
}

impl Setup {
    /// Takes note of a message from the host.
    pub fn note(&mut self, message: &Message) {
        let (id, method, params) = match message {
            Message::Request { id, method, params } => (id, method.as_str(), params),
            Message::Notification { method, .. } if method == "notifications/initialized" => {
                return self.keep(Subject::HandshakeDone, message.clone());
            }
            _ => return,
        };
        let resource = || {
            let uri = Object::of(params.as_deref()).text("uri");
            Subject::Resource(uri.unwrap_or_default())
        };
        let subject = match method {
            "initialize" => Subject::Handshake,
            "logging/setLevel" => Subject::LogLevel,
            "resources/subscribe" => resource(),
            "resources/unsubscribe" => return self.forget(&resource()),
            "subscriptions/listen" => {
                return self.keep(Subject::Stream(id.clone()), message.clone());
            }
            _ => return,
        };
        let repeat = Message::Request {
            id: Id::Text(format!("{REPEATED} {subject:?}")),
            method: method.to_owned(),
            params: params.clone(),
        };
        self.keep(subject, repeat);
    }

    pub fn end_stream(&mut self, id: &Id) {
        self.forget(&Subject::Stream(id.clone()));
    }

    /// What a new engine must be told.
    pub fn repeats(&self) -> Vec<Message> {
        self.0.iter().map(|(_, message)| message.clone()).collect()
    }

    /// What the host must be told, since a new engine may list other things.
    pub fn list_changes(&self) -> Vec<Message> {
        let change = |list, params| {
            Message::notification(&format!("notifications/{list}/list_changed"), params)
        };
        let changes_for = |(subject, message): &(Subject, Message)| match (subject, message) {
            (Subject::Handshake, _) => LISTS.map(|list| change(list, None)).to_vec(),
            (Subject::Stream(id), Message::Request { params, .. }) => {
                let wanted = Object::of(params.as_deref()).take_object("notifications");
                let meta = Object::default().with(SUBSCRIPTION_KEY, id);
                let params = Object::default().with("_meta", &meta);
                LISTS
                    .into_iter()
                    .filter(|list| wanted.get(&format!("{list}ListChanged")) == Some(true))
                    .map(|list| change(list, Some(params.to_json())))
                    .collect()
            }
            _ => Vec::new(),
        };
        self.0.iter().flat_map(changes_for).collect()
    }

    fn keep(&mut self, subject: Subject, message: Message) {
        if let Some((_, earlier)) = self.0.iter_mut().find(|(known, _)| *known == subject) {
            *earlier = message;
        } else if self.0.len() < 2 * MAX_SUBSCRIPTIONS {
            self.0.push((subject, message));
        }
    }

    fn forget(&mut self, subject: &Subject) {
        self.0.retain(|(known, _)| known != subject);
    }
}

pub fn is_repeat(request: &Id) -> bool {
    matches!(request, Id::Text(id) if id.starts_with(REPEATED))
}
