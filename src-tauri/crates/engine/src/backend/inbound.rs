//! Sends each message of a backend's to whom it concerns. Nothing here waits, so no host can hold up another.

use std::sync::Arc;

use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::instance::Instance;
use super::session::Session;
use super::{Backend, Failure, Kind};
use crate::host::{Caller, Connection};
use crate::limits::MAX_REQUESTS_IN_FLIGHT;
use crate::wire::{self, Frame, Id, Message, Object, Outcome, RpcError};
use crate::workspace::Viewer;

const RELATED_TASK_KEY: &str = "io.modelcontextprotocol/related-task";

pub(super) fn handle(
    backend: &Arc<Backend>,
    instance: &Instance,
    session: &Arc<Session>,
    frame: Frame,
) {
    let inbound = Inbound {
        backend,
        instance,
        session,
        related: frame.related,
    };
    match frame.message {
        Message::Response { id, outcome } => {
            if let Some(id) = id.as_ref().and_then(Id::number) {
                session.answer(id, outcome.map_err(|error| inbound.masked(error)));
            }
        }
        Message::Notification { method, params } => {
            inbound.notification(&method, Object::of(params.as_deref()))
        }
        Message::Request { id, method, params } => {
            if let Some(outcome) = inbound.request(&id, method, Object::of(params.as_deref())) {
                session.tell(Message::response(id, outcome));
            }
        }
    }
}

struct Inbound<'a> {
    backend: &'a Arc<Backend>,
    instance: &'a Instance,
    session: &'a Arc<Session>,
    related: Option<Id>,
}

impl Inbound<'_> {
    fn masked(&self, mut error: RpcError) -> Failure {
        let redactor = &self.backend.services.redactor;
        error.message = redactor.mask(&error.message).into_owned();
        error.data = error
            .data
            .and_then(|data| serde_json::from_str(&redactor.mask(data.get())).ok());
        Failure::Answered(error)
    }

    fn notification(&self, method: &str, params: Object) {
        let session = self.session;
        match method {
            "notifications/progress" => {
                let id = params
                    .get::<Id>("progressToken")
                    .as_ref()
                    .and_then(Id::number);
                if let Some(caller) = id.and_then(|id| session.renew(id)) {
                    caller.report_progress(params);
                }
            }
            "notifications/tools/list_changed" => session.mark_stale(Kind::Tools),
            "notifications/prompts/list_changed" => session.mark_stale(Kind::Prompts),
            "notifications/resources/list_changed" => {
                session.mark_stale(Kind::Resources);
                session.mark_stale(Kind::Templates);
            }
            "notifications/resources/updated" => session.followed.updated(params),
            "notifications/subscriptions/acknowledged" => {
                session.followed.acknowledged.notify_waiters()
            }
            "notifications/cancelled" => {
                if let Some(relayed) = params
                    .get("requestId")
                    .and_then(|id: Id| session.relayed.lock().remove(&id))
                {
                    relayed.cancel();
                }
            }
            "notifications/message" => self.log(params),
            "notifications/tasks/status" => {
                let (services, task) = (
                    &self.backend.services,
                    params.text("taskId").unwrap_or_default(),
                );
                if let Some(host) = services
                    .tasks
                    .connection_of(&self.backend.name, &task)
                    .and_then(|id| services.host(id))
                {
                    host.notify(method, &params, None);
                }
            }
            "notifications/elicitation/complete" => {
                for host in self.users() {
                    host.complete_elicitation(&params);
                }
            }
            _ => {
                if let Some(caller) = self.cause(&params).map(|(_, caller)| caller) {
                    caller.notify(method, &params);
                }
            }
        }
    }

    fn log(&self, params: Object) {
        let masked = self
            .backend
            .services
            .redactor
            .mask(params.to_json().get())
            .into_owned();
        let Ok(params) = serde_json::from_str::<Object>(&masked) else {
            return;
        };
        self.backend
            .log
            .push(&params.text("data").unwrap_or(masked));
        match self.session.cause_of(self.related.as_ref()) {
            Some((_, caller)) => caller.log(&params),
            None => self.users().iter().for_each(|host| host.log(&params)),
        }
    }

    /// `None` when a host will answer it later.
    fn request(&self, id: &Id, method: String, params: Object) -> Option<Outcome> {
        match method.as_str() {
            "ping" => Some(Ok(wire::json(&json!({})))),
            "roots/list" => Some(self.roots()),
            _ => self.pass_to_host(id.clone(), method, params).err().map(Err),
        }
    }

    fn roots(&self) -> Outcome {
        let now = |user: Viewer| {
            let host = user
                .connection
                .and_then(|id| self.backend.services.host(id));
            host.map_or(user, |host| host.viewer()).workspace
        };
        let users: Vec<_> = self.session.users().into_iter().map(now).collect();
        let asker = || {
            Some(
                self.session
                    .cause_of(self.related.as_ref())?
                    .1
                    .viewer()
                    .workspace,
            )
        };
        let roots = self.backend.roots_for(self.instance, &users).or_else(asker);
        let roots = roots
            .ok_or_else(|| RpcError::internal("This copy of the server has no single workspace"))?;
        Ok(wire::json(&json!({ "roots": roots })))
    }

    fn pass_to_host(&self, id: Id, method: String, params: Object) -> Result<(), RpcError> {
        let (call, caller) = self.cause(&params).ok_or_else(|| {
            RpcError::internal(format!(
                "MCP Router cannot tell which host this {method} request is for"
            ))
        })?;
        let (session, cancelled) = (self.session.clone(), self.session.closed.child_token());
        let mut relayed = session.relayed.lock();
        if relayed.len() >= MAX_REQUESTS_IN_FLIGHT {
            return Err(RpcError::internal(format!(
                "The limit is {MAX_REQUESTS_IN_FLIGHT} unanswered requests"
            )));
        }
        relayed.insert(id.clone(), CancellationToken::clone(&cancelled));
        drop(relayed);
        tokio::spawn(async move {
            let renew = || call.and_then(|call| session.renew(call));
            renew();
            let outcome = cancelled
                .run_until_cancelled(caller.ask(&method, params))
                .await;
            renew();
            session.relayed.lock().remove(&id);
            if let Some(outcome) = outcome {
                session.deliver(Message::response(id, outcome));
            }
        });
        Ok(())
    }

    /// The call or the task behind a message; or, between calls, the only host that has ever used this copy.
    fn cause(&self, params: &Object) -> Option<(Option<u64>, Arc<Caller>)> {
        let services = &self.backend.services;
        let task = params
            .get::<Object>("_meta")
            .and_then(|meta| meta.get::<Object>(RELATED_TASK_KEY));
        let (call, idle_host) = if let Some(task) = task {
            let owner = services
                .tasks
                .connection_of(&self.backend.name, &task.text("taskId")?)?;
            (self.session.request_of(owner), Some(owner))
        } else {
            let only_user = match self.session.users().as_slice() {
                [only] => only.connection,
                _ => self.instance.scope().connection,
            };
            (self.session.cause_of(self.related.as_ref()), only_user)
        };
        match call {
            Some((call, caller)) => Some((Some(call), caller)),
            None => Some((
                None,
                Arc::new(Caller::between_requests(&services.host(idle_host?)?)?),
            )),
        }
    }

    fn users(&self) -> Vec<Arc<Connection>> {
        let users = self.session.users();
        users
            .iter()
            .filter_map(|user| self.backend.services.host(user.connection?))
            .collect()
    }
}
