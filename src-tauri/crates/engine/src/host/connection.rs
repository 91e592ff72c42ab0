//! One attached host: who it is, where it works, and the way to send it messages.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::identity::{Identity, LogLevel};
use super::listed::Listed;
use crate::catalogue::{Links, View};
use crate::wire::{Frame, Id, Json, Message, Object, Outcome, RpcError};
use crate::workspace::{Viewer, Workspace};

/// Numbers connections, and the requests to their hosts. The process id keeps a late answer
/// to an engine that has died from being taken for the answer to its successor's request.
static LAST_NUMBER: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Connection {
    pub id: u64,
    pub attached_at: Instant,
    /// From the host's environment, for when it gives no roots.
    pub(super) launch_workspace: Workspace,
    /// `None` while the host is being asked for its roots.
    pub(super) workspace: watch::Sender<Option<Workspace>>,
    pub(super) state: Mutex<State>,
    pub(super) listed: Listed,
    pub(super) links: Mutex<Links>,
    pub(super) closed: CancellationToken,
    outgoing: mpsc::WeakSender<Frame>,
}

#[derive(Default)]
pub(super) struct State {
    pub identity: Option<Arc<Identity>>,
    pub view: Option<Arc<View>>,
    pub log_level: Option<LogLevel>,
    pub was_asked_for_roots: bool,
    /// By the URI as the host knows it.
    pub subscriptions: HashMap<String, AbortOnDropHandle<()>>,
    /// The backends whose instructions it has been given.
    pub briefed: HashSet<Arc<str>>,
    url_elicitations: HashSet<String>,
    questions: HashMap<Id, oneshot::Sender<Outcome>>,
}

impl Connection {
    pub(super) fn new(
        outgoing: &mpsc::Sender<Frame>,
        launch_workspace: Workspace,
        listed: Listed,
    ) -> Self {
        Self {
            id: LAST_NUMBER.fetch_add(1, Ordering::Relaxed),
            attached_at: Instant::now(),
            workspace: watch::Sender::new(None),
            state: Mutex::default(),
            links: Mutex::default(),
            closed: CancellationToken::new(),
            outgoing: outgoing.downgrade(),
            launch_workspace,
            listed,
        }
    }

    pub fn identity(&self) -> Option<Arc<Identity>> {
        self.state.lock().identity.clone()
    }

    /// As far as it is known.
    pub fn viewer(&self) -> Viewer {
        Viewer {
            client: Some(
                self.identity()
                    .map(|identity| identity.client.clone())
                    .unwrap_or_default(),
            ),
            workspace: self
                .workspace
                .borrow()
                .clone()
                .unwrap_or_else(|| self.launch_workspace.clone()),
            connection: Some(self.id),
        }
    }

    pub fn settled_viewer(&self) -> Option<Viewer> {
        let is_settled = self.workspace.borrow().is_some();
        is_settled.then(|| self.viewer())
    }

    /// Waits while the host is not reading.
    pub(super) async fn send(&self, message: Message, related: Option<Id>) {
        if let Some(outgoing) = self.outgoing.upgrade() {
            self.closed
                .run_until_cancelled(outgoing.send(Frame { message, related }))
                .await;
        }
    }

    /// Never waits: a host that is not reading loses the notification.
    pub fn notify(&self, method: &str, params: &Object, related: Option<Id>) {
        if let Some(outgoing) = self.outgoing.upgrade() {
            let _ = outgoing.try_send(Frame {
                message: Message::notification(method, Some(params.to_json())),
                related,
            });
        }
    }

    /// Sends a request to a host of an older revision. Dropping the future cancels it.
    pub(super) async fn ask(&self, method: &str, params: Json, related: Option<Id>) -> Outcome {
        let id = Id::from(
            u64::from(std::process::id()) << 28
                | LAST_NUMBER.fetch_add(1, Ordering::Relaxed) & 0xfff_ffff,
        );
        let (reply, answer) = oneshot::channel();
        self.state.lock().questions.insert(id.clone(), reply);
        let _question = Question {
            connection: self,
            id: id.clone(),
            related: related.clone(),
        };
        self.send(Message::request(id, method, params), related)
            .await;
        let answer = self
            .closed
            .run_until_cancelled(answer)
            .await
            .and_then(Result::ok);
        answer.unwrap_or_else(|| Err(RpcError::internal("The host has gone")))
    }

    pub(super) fn answered(&self, id: &Id, outcome: Outcome) {
        if let Some(reply) = self.state.lock().questions.remove(id) {
            let _ = reply.send(outcome);
        }
    }

    /// A log message that belongs to no request, which 2026-07-28 has no place for.
    pub fn log(&self, params: &Object) {
        let chosen = self.state.lock().log_level;
        if self
            .identity()
            .is_some_and(|identity| !identity.is_modern())
            && params.get("level") >= chosen
        {
            self.notify("notifications/message", params, None);
        }
    }

    pub(super) fn expect_completion(&self, elicitation: String) {
        let expected = &mut self.state.lock().url_elicitations;
        if expected.len() < crate::limits::MAX_REQUESTS_IN_FLIGHT {
            expected.insert(elicitation);
        }
    }

    /// Passed on only to the host that was asked.
    pub fn complete_elicitation(&self, params: &Object) {
        if params
            .text("elicitationId")
            .is_some_and(|id| self.state.lock().url_elicitations.remove(&id))
        {
            self.notify("notifications/elicitation/complete", params, None);
        }
    }
}

struct Question<'a> {
    connection: &'a Connection,
    id: Id,
    related: Option<Id>,
}

impl Drop for Question<'_> {
    fn drop(&mut self) {
        if self
            .connection
            .state
            .lock()
            .questions
            .remove(&self.id)
            .is_some()
        {
            let params = Object::default().with("requestId", &self.id);
            self.connection
                .notify("notifications/cancelled", &params, self.related.take());
        }
    }
}
