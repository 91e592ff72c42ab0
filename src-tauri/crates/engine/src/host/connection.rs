//! One attached host: who it is, where it works, and the way to send it messages.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mcp_router_config::{Entry, starts_servers_in_project};
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::announce::KnownDigests;
use super::caller::HostCaller;
use super::{HostContext, Hosts};
use crate::backend::{AttachedHost, Caller};
use crate::tools::ToolSession;
use crate::variables::HostVariables;
use crate::wire::identity::{Identity, LogLevel};
use crate::wire::{Frame, Id, Json, Message, Object, Outbox, Outcome, RpcError};
use crate::workspace::{Viewer, Workspace};

/// Numbers connections, and the requests to their hosts. The process id keeps a late answer
/// to an engine that has died from being taken for the answer to its successor's request.
static LAST_NUMBER: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Connection {
    pub id: u64,
    pub tools: ToolSession,
    pub(super) hosts: Arc<Hosts>,
    pub(super) over_http: bool,
    /// From the host's environment.
    named_workspace: Workspace,
    working_folder: Workspace,
    pub(super) has_told_variables: CancellationToken,
    /// False while the host is being asked for its roots.
    pub(super) is_settled: watch::Sender<bool>,
    pub(super) state: Mutex<State>,
    /// The lists as the host last fetched them, or was last told that they changed.
    pub(super) known: KnownDigests,
    pub(super) closed: CancellationToken,
    pub(super) outbox: Arc<Outbox>,
}

#[derive(Default)]
pub(super) struct State {
    pub identity: Option<Arc<Identity>>,
    pub log_level: Option<LogLevel>,
    pub was_asked_for_roots: bool,
    /// By the URI as the host knows it.
    pub subscriptions: HashMap<String, AbortOnDropHandle<()>>,
    url_elicitations: HashSet<String>,
    questions: HashMap<Id, oneshot::Sender<Outcome>>,
}

impl Connection {
    pub(super) fn new(
        hosts: &Arc<Hosts>,
        outgoing: &mpsc::Sender<Frame>,
        [named_workspace, working_folder]: [Workspace; 2],
        context: HostContext,
    ) -> Self {
        let id = LAST_NUMBER.fetch_add(1, Ordering::Relaxed);
        let (has_told_variables, mut variables) = (CancellationToken::new(), HostVariables::Absent);
        match context.has_variables {
            true => variables = HostVariables::awaited(),
            false => has_told_variables.cancel(),
        }
        let viewer = Viewer {
            client: Some(Arc::default()),
            workspace: named_workspace.clone(),
            connection: Some(id),
            profile: context.profile.map(Arc::from),
            variables,
        };
        let mut tools = ToolSession::new(&hosts.dispatcher.search, viewer);
        tools.results_owner.take_if(|_| context.is_one_request);
        Self {
            id,
            tools,
            hosts: hosts.clone(),
            over_http: context.over_http,
            named_workspace,
            working_folder,
            has_told_variables,
            is_settled: watch::Sender::new(false),
            state: Mutex::default(),
            known: KnownDigests::default(),
            closed: CancellationToken::new(),
            outbox: Arc::new(Outbox::new(outgoing)),
        }
    }

    pub fn identity(&self) -> Option<Arc<Identity>> {
        self.state.lock().identity.clone()
    }

    /// Where it works if it gives no roots.
    pub(super) fn launch_workspace(&self) -> Workspace {
        let is_in_project = |host: Arc<Identity>| starts_servers_in_project(&host.client);
        match self.named_workspace.is_empty() && self.identity().is_some_and(is_in_project) {
            true => self.working_folder.clone(),
            false => self.named_workspace.clone(),
        }
    }

    pub(super) fn is_modern(&self) -> bool {
        self.identity().is_some_and(|identity| identity.is_modern())
    }

    /// Waits while the host is not reading.
    pub(super) async fn send(&self, message: Message, related: Option<Id>) {
        self.outbox.send(Frame { message, related }).await;
    }

    /// Never waits: a host that is not reading loses the notification.
    pub(super) fn tell(&self, method: &str, params: &Object, related: Option<Id>) {
        let message = Message::notification(method, Some(params.to_json()));
        self.outbox.offer(Frame { message, related });
    }

    /// Sends a request to a host of an older revision. Dropping the future cancels it.
    pub(super) async fn ask(&self, method: &str, params: Json, related: Option<Id>) -> Outcome {
        let id = Id::from(
            u64::from(std::process::id()) << 28
                | LAST_NUMBER.fetch_add(1, Ordering::Relaxed) & 0xfff_ffff,
        );
        self.ask_as(id, method, params, related).await
    }

    pub(super) async fn ask_as(
        &self,
        id: Id,
        method: &str,
        params: Json,
        related: Option<Id>,
    ) -> Outcome {
        let (reply, answer) = oneshot::channel();
        self.state.lock().questions.insert(id.clone(), reply);
        let _guard = CancelOnDrop {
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

    pub(super) fn expect_completion(&self, elicitation: String) {
        let expected = &mut self.state.lock().url_elicitations;
        if expected.len() < crate::limits::MAX_REQUESTS_IN_FLIGHT {
            expected.insert(elicitation);
        }
    }
}

impl AttachedHost for Connection {
    fn id(&self) -> u64 {
        self.id
    }

    fn viewer(&self) -> Viewer {
        self.tools.viewer()
    }

    fn folders(&self) -> Vec<PathBuf> {
        let current = self.viewer().workspace;
        let all = [&current, &self.named_workspace, &self.working_folder];
        all.into_iter().flat_map(Workspace::real_folders).collect()
    }

    fn viewer_of(&self, entry: &Entry) -> Option<Viewer> {
        let is_settled = *self.is_settled.borrow();
        let view = is_settled.then(|| self.tools.view())?;
        view.policy
            .hides_server(entry)
            .is_none()
            .then(|| view.viewer.clone())
    }

    fn notify(&self, method: &str, params: &Object) {
        let mut state = self.state.lock();
        let is_for_it = match method {
            // 2026-07-28 has no place for a log message outside a request.
            "notifications/message" => {
                (state.identity.as_ref()).is_some_and(|identity| !identity.is_modern())
                    && params.get("level") >= state.log_level
            }
            "notifications/elicitation/complete" => {
                (params.text("elicitationId")).is_some_and(|id| state.url_elicitations.remove(&id))
            }
            _ => true,
        };
        if is_for_it {
            self.tell(method, params, None);
        }
    }

    fn between_requests(self: Arc<Self>) -> Option<Arc<dyn Caller>> {
        let identity = self.identity().filter(|identity| !identity.is_modern())?;
        Some(Arc::new(HostCaller::new(
            &self,
            identity,
            None,
            Object::default(),
            Arc::default(),
        )))
    }
}

struct CancelOnDrop<'a> {
    connection: &'a Connection,
    id: Id,
    related: Option<Id>,
}

impl Drop for CancelOnDrop<'_> {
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
                .tell("notifications/cancelled", &params, self.related.take());
        }
    }
}
