//! A host as the caller of one request, through which a backend reports progress, logs and asks questions.

use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use parking_lot::Mutex;
use rmcp::model::ErrorCode;
use tokio::sync::{mpsc, oneshot};

use super::Connection;
use crate::backend::{Caller, Envelope};
use crate::wire::identity::{Identity, LogLevel};
use crate::wire::revision::LOG_LEVEL_KEY;
use crate::wire::{Id, Json, Object, Outcome, RpcError};
use crate::workspace::Viewer;

pub(super) struct HostCaller {
    connection: Arc<Connection>,
    pub envelope: Envelope,
    /// `None` between two rounds of a 2026-07-28 request.
    pub address: Mutex<Option<Address>>,
    /// Where questions for a 2026-07-28 host go, to become an `input_required` result.
    pub questions: Option<mpsc::Sender<Question>>,
}

/// Where messages about the request go. It changes when a 2026-07-28 host sends the request again.
#[derive(Clone)]
pub(super) struct Address {
    connection: Arc<Connection>,
    request: Option<Id>,
    progress_token: Option<Json>,
}

pub(super) struct Question {
    pub method: String,
    pub params: Object,
    pub reply: oneshot::Sender<Outcome>,
}

impl HostCaller {
    pub fn new(
        connection: &Arc<Connection>,
        identity: Arc<Identity>,
        request: Option<Id>,
        mut meta: Object,
        cancel_reason: Arc<OnceLock<String>>,
    ) -> Self {
        let log_level = if identity.is_modern() {
            meta.get(LOG_LEVEL_KEY)
        } else {
            connection.state.lock().log_level
        };
        meta.take(LOG_LEVEL_KEY);
        let address = Address {
            connection: connection.clone(),
            request,
            progress_token: meta.take("progressToken"),
        };
        let envelope = Envelope {
            connection: Some(connection.id),
            outbox: Some(connection.outbox.clone()),
            wants_progress: address.progress_token.is_some(),
            identity,
            meta,
            trace: None,
            log_level,
            cancel_reason,
        };
        Self {
            connection: connection.clone(),
            envelope,
            address: Mutex::new(Some(address)),
            questions: None,
        }
    }

    fn wants_log(&self, params: &Object) -> bool {
        match self.envelope.log_level {
            Some(least) => (params.get("level")).is_none_or(|level: LogLevel| level >= least),
            None => !self.envelope.identity.is_modern(),
        }
    }
}

#[async_trait]
impl Caller for HostCaller {
    fn viewer(&self) -> Viewer {
        self.connection.tools.viewer()
    }

    fn envelope(&self) -> &Envelope {
        &self.envelope
    }

    fn notify(&self, method: &str, mut params: Object) {
        let Some(address) = &*self.address.lock() else {
            return;
        };
        match (method, &address.progress_token) {
            ("notifications/progress", Some(token)) => {
                params.set_raw("progressToken", token.clone())
            }
            ("notifications/progress", None) => return,
            ("notifications/message", _) if !self.wants_log(&params) => return,
            _ => {}
        }
        (address.connection).tell(method, &params, address.request.clone());
    }

    /// In whichever way the host's revision has.
    async fn ask(&self, method: &str, mut params: Object) -> Outcome {
        let identity = &self.envelope.identity;
        let refusal = |cause| {
            let message = format!("{} {cause} {method}", identity.client);
            RpcError::new(ErrorCode::METHOD_NOT_FOUND, message)
        };
        if !identity.can_answer(method, &params) {
            return Err(refusal("has not declared the capability for"));
        }
        if let Some(questions) = &self.questions {
            let (reply, answer) = oneshot::channel();
            let method = method.to_owned();
            let _ = questions
                .send(Question {
                    method,
                    params,
                    reply,
                })
                .await;
            return (answer.await).unwrap_or_else(|_| Err(refusal("gave no answer to")));
        }
        let address = self
            .address
            .lock()
            .clone()
            .filter(|_| !identity.is_modern());
        let address = address.ok_or_else(|| refusal("cannot now be sent"))?;
        if method == "elicitation/create" && params.has("url") {
            // 2025-11-25 requires the id that 2026-07-28 dropped.
            let id = params
                .text("elicitationId")
                .unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
            params.set("elicitationId", &id);
            address.connection.expect_completion(id);
        }
        (address.connection)
            .ask(method, params.to_json(), address.request)
            .await
    }
}
