//! The host's side of one request, through which a backend reports progress, logs and asks questions.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rmcp::model::ErrorCode;
use tokio::sync::{mpsc, oneshot};

use super::Connection;
use super::identity::{Identity, LogLevel};
use crate::wire::revision::LOG_LEVEL_KEY;
use crate::wire::{Id, Json, Object, Outcome, RpcError};
use crate::workspace::Viewer;

pub(crate) struct Caller {
    /// `None` is the user.
    host: Option<Arc<Connection>>,
    pub identity: Arc<Identity>,
    /// The request's `_meta`, without the keys that belong to this hop.
    pub meta: Object,
    /// The least severe log message that it wants, if any.
    pub log_level: Option<LogLevel>,
    pub chose_log_level: bool,
    pub cancel_reason: Arc<OnceLock<String>>,
    pub(super) address: Mutex<Option<Address>>,
    /// Where questions for a 2026-07-28 host go, to become an `input_required` result.
    pub(super) questions: Option<mpsc::Sender<Question>>,
}

/// Where messages about the request go. It changes when a 2026-07-28 host sends the request again.
#[derive(Clone)]
pub(super) struct Address {
    pub connection: Arc<Connection>,
    pub request: Option<Id>,
    pub progress_token: Option<Json>,
}

pub(super) struct Question {
    pub method: String,
    pub params: Object,
    pub reply: oneshot::Sender<Outcome>,
}

impl Caller {
    pub(super) fn new(
        connection: &Arc<Connection>,
        identity: Arc<Identity>,
        request: Option<Id>,
        mut meta: Object,
    ) -> Self {
        let chosen = if identity.is_modern() {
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
        Self {
            host: Some(connection.clone()),
            log_level: chosen.or((!identity.is_modern()).then_some(LogLevel::Debug)),
            chose_log_level: chosen.is_some(),
            address: Mutex::new(Some(address)),
            identity,
            meta,
            ..Self::user()
        }
    }

    /// The window or the command line.
    pub fn user() -> Self {
        Self {
            host: None,
            identity: Arc::new(Identity::of_user()),
            meta: Object::default(),
            log_level: None,
            chose_log_level: false,
            cancel_reason: Arc::default(),
            address: Mutex::default(),
            questions: None,
        }
    }

    /// A host that has no request under way, if its revision lets it be asked then.
    pub fn between_requests(connection: &Arc<Connection>) -> Option<Self> {
        let identity = connection
            .identity()
            .filter(|identity| !identity.is_modern())?;
        Some(Self::new(connection, identity, None, Object::default()))
    }

    pub(super) fn host(&self) -> Option<&Arc<Connection>> {
        self.host.as_ref()
    }

    pub fn connection_id(&self) -> Option<u64> {
        self.host.as_ref().map(|host| host.id)
    }

    pub fn viewer(&self) -> Viewer {
        self.host
            .as_ref()
            .map(|host| host.viewer())
            .unwrap_or_default()
    }

    pub fn wants_progress(&self) -> bool {
        self.address
            .lock()
            .as_ref()
            .is_some_and(|address| address.progress_token.is_some())
    }

    pub fn report_progress(&self, mut params: Object) {
        let token = self
            .address
            .lock()
            .as_ref()
            .and_then(|address| address.progress_token.clone());
        if let Some(token) = token {
            params.set_raw("progressToken", token);
            self.notify("notifications/progress", &params);
        }
    }

    pub fn log(&self, params: &Object) {
        if self.log_level.is_some_and(|least| {
            params
                .get("level")
                .is_none_or(|level: LogLevel| level >= least)
        }) {
            self.notify("notifications/message", params);
        }
    }

    pub fn notify(&self, method: &str, params: &Object) {
        if let Some(address) = &*self.address.lock() {
            address
                .connection
                .notify(method, params, address.request.clone());
        }
    }

    /// Puts a request to the host, in whichever way its revision has.
    pub async fn ask(&self, method: &str, mut params: Object) -> Outcome {
        let refusal = |cause| {
            RpcError::new(
                ErrorCode::METHOD_NOT_FOUND,
                format!("{} {cause} {method}", self.identity.client),
            )
        };
        if !self.identity.can_answer(method, &params) {
            return Err(refusal("has not declared the capability for"));
        }
        let address = self.address.lock().clone();
        if let Some(questions) = &self.questions {
            let (reply, answer) = oneshot::channel();
            let _ = questions
                .send(Question {
                    method: method.to_owned(),
                    params,
                    reply,
                })
                .await;
            return answer
                .await
                .unwrap_or_else(|_| Err(refusal("gave no answer to")));
        }
        let address = address
            .filter(|_| !self.identity.is_modern())
            .ok_or_else(|| refusal("cannot now be sent"))?;
        if method == "elicitation/create" && params.has("url") {
            // 2025-11-25 requires the id that 2026-07-28 dropped.
            let id = params
                .text("elicitationId")
                .unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
            params.set("elicitationId", &id);
            address.connection.expect_completion(id);
        }
        address
            .connection
            .ask(method, params.to_json(), address.request)
            .await
    }
}
