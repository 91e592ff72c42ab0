//! One request to a hosted server, kept so that it can be sent again.

use axum::body::Bytes;

use crate::wire::{Frame, Id, Json, Message, Object, revision};

pub(super) struct Call {
    pub(super) id: Id,
    pub(super) method: String,
    pub(super) params: Option<Json>,
    /// A question whose failure changes nothing: see [`Outgoing::is_probe`](super::outgoing::Outgoing::is_probe).
    pub(super) is_probe: bool,
}

impl Call {
    /// A request that the transport makes on its own account.
    pub(super) fn own(method: &str, params: Option<Json>) -> Self {
        Self {
            id: Id::Text(format!("remote-{}", uuid::Uuid::new_v4().simple())),
            method: method.to_owned(),
            params,
            is_probe: false,
        }
    }

    pub(super) fn params(&self) -> Object {
        Object::of(self.params.as_deref())
    }

    pub(super) fn is_modern(&self) -> bool {
        Object::of(self.params().raw("_meta")).has(revision::VERSION_KEY)
    }

    pub(super) fn body(&self) -> Bytes {
        encode(&Message::Request {
            id: self.id.clone(),
            method: self.method.clone(),
            params: self.params.clone(),
        })
    }

    /// Whether running it twice is as good as running it once.
    pub(super) fn is_repeatable(&self) -> bool {
        self.method.ends_with("/list")
            || matches!(
                self.method.as_str(),
                "initialize"
                    | "server/discover"
                    | "ping"
                    | "logging/setLevel"
                    | "resources/subscribe"
                    | "resources/unsubscribe"
                    | "subscriptions/listen"
            )
    }
}

pub(super) fn encode(message: &Message) -> Bytes {
    let mut body = Vec::new();
    message.write_to(&mut body);
    body.into()
}

/// After a gap, a server may have announced changes unheard, or be a newer version.
pub(super) fn lists_may_have_changed() -> [Frame; 3] {
    ["tools", "prompts", "resources"].map(|list| {
        Message::notification(&format!("notifications/{list}/list_changed"), None).into()
    })
}
