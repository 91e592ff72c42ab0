//! Sends each message of a backend's to whom it concerns. Nothing here waits, so no host can hold up another.

use std::sync::Arc;

use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::instance::Instance;
use super::session::Session;
use super::tasks::{self, Task};
use super::{AttachedHost, Backend, Caller, Failure, Kind};
use crate::limits::MAX_REQUESTS_IN_FLIGHT;
use crate::wire::{self, Frame, Id, Json, Message, Object, Outcome, RpcError};
use crate::workspace::Viewer;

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
                let outcome = outcome.map(|result| inbound.with_task_adopted(id, result));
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

/// Whom a message of the backend's is for.
struct Cause {
    call: Option<u64>,
    task: Option<Task>,
    caller: Arc<dyn Caller>,
}

struct Inbound<'a> {
    backend: &'a Arc<Backend>,
    instance: &'a Instance,
    session: &'a Arc<Session>,
    related: Option<Id>,
}

impl Inbound<'_> {
    /// Here and not in the call's own task, as the backend's next message may already name the task.
    fn with_task_adopted(&self, request: u64, result: Json) -> Json {
        let Some(caller) = self.session.caller_of_tool_call(request) else {
            return result;
        };
        let (backend, copy) = (self.backend, || self.instance.scope());
        (backend.common.tasks).adopt(&backend.name, copy, &*caller, result)
    }

    /// The task with this id of the backend's. `params` gets the host's id for it.
    fn task(&self, own_id: &str, params: &mut Object) -> Option<Task> {
        let (backend, copy) = (self.backend, self.instance.scope());
        let task = backend.common.tasks.of_copy(&backend.name, &copy, own_id)?;
        tasks::replace_id(params, own_id, &task.id);
        Some(task)
    }

    fn masked(&self, error: RpcError) -> Failure {
        let redactor = &self.backend.services.redactor;
        Failure::of(error, |text| redactor.mask(text).into_owned())
    }

    fn notification(&self, method: &str, mut params: Object) {
        let session = self.session;
        match method {
            "notifications/progress" => {
                let id = params
                    .get::<Id>("progressToken")
                    .as_ref()
                    .and_then(Id::number);
                if let Some(caller) = id.and_then(|id| session.renew(id)) {
                    if let Some(own_id) = tasks::related_id_in(&params) {
                        self.task(&own_id, &mut params);
                    }
                    caller.notify(method, params);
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
            "notifications/message" => self.log(method, params),
            "notifications/tasks/status" => {
                let task = tasks::id_in(&params).and_then(|id| self.task(&id, &mut params));
                if let Some(host) = task.and_then(|task| self.backend.common.host(task.connection?))
                {
                    host.notify(method, &params);
                }
            }
            "notifications/elicitation/complete" => {
                for host in self.users() {
                    host.notify(method, &params);
                }
            }
            _ => {
                if let Some(cause) = self.cause(&mut params) {
                    cause.caller.notify(method, params);
                }
            }
        }
    }

    fn log(&self, method: &str, params: Object) {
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
            Some((_, caller)) => caller.notify(method, params),
            None => self
                .users()
                .iter()
                .for_each(|host| host.notify(method, &params)),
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
            let host = user.connection.and_then(|id| self.backend.common.host(id));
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

    fn pass_to_host(&self, id: Id, method: String, mut params: Object) -> Result<(), RpcError> {
        let Cause { call, task, caller } = self.cause(&mut params).ok_or_else(|| {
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
            if let Some(mut outcome) = outcome {
                if let Some(task) = task {
                    outcome = outcome
                        .map(|answer| tasks::with_id_replaced(answer, &task.id, &task.own_id));
                }
                session.deliver(Message::response(id, outcome));
            }
        });
        Ok(())
    }

    /// The call or the task behind a message; or, between calls, the only host that has ever used this copy.
    fn cause(&self, params: &mut Object) -> Option<Cause> {
        let task = match tasks::related_id_in(params) {
            Some(own_id) => Some(self.task(&own_id, params)?),
            None => None,
        };
        let (request, idle_host) = if let Some(task) = &task {
            (self.session.request_of(task.connection?), task.connection)
        } else {
            let only_user = match self.session.users().as_slice() {
                [only] => only.connection,
                _ => self.instance.scope().connection,
            };
            (self.session.cause_of(self.related.as_ref()), only_user)
        };
        let (call, caller) = match request {
            Some((call, caller)) => (Some(call), caller),
            None => (
                None,
                self.backend.common.host(idle_host?)?.between_requests()?,
            ),
        };
        Some(Cause { call, task, caller })
    }

    fn users(&self) -> Vec<Arc<dyn AttachedHost>> {
        let users = self.session.users();
        users
            .iter()
            .filter_map(|user| self.backend.common.host(user.connection?))
            .collect()
    }
}
