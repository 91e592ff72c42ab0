//! Calls that a backend runs as tasks: the host that started one, and no other, can follow it.
//!
//! Two servers, or two runs of one, may give tasks the same id, so hosts get ids of the router's.

use std::sync::Arc;

use futures::future::join_all;
use indexmap::IndexMap;
use parking_lot::Mutex;

use super::scope::Scope;
use super::{Backend, Caller};
use crate::wire::content::mentions;
use crate::wire::{Json, Object, Outcome, RpcError};

const KEPT_TASKS: usize = 4_096;
const RELATED_TASK_KEY: &str = "io.modelcontextprotocol/related-task";

#[derive(Clone)]
pub(super) struct Task {
    /// As the host knows it.
    pub id: String,
    pub own_id: String,
    /// `None` in 2026-07-28, where a task outlives its connection and its id is what entitles to it.
    pub connection: Option<u64>,
    server: Arc<str>,
    copy: Scope,
}

/// By the id that the host knows.
#[derive(Default)]
pub(crate) struct Tasks(Mutex<IndexMap<String, Task>>);

impl Tasks {
    /// If a call's result announces a task, remembers it, and gives the result the host's id for it.
    pub(super) fn adopt(
        &self,
        server: &Arc<str>,
        copy: impl FnOnce() -> Scope,
        caller: &dyn Caller,
        result: Json,
    ) -> Json {
        if !mentions(&result, "\"taskId\"") {
            return result;
        }
        let mut members = Object::of(Some(&result));
        let Some(own_id) = id_in(&members) else {
            return result;
        };
        let (id, copy) = (uuid::Uuid::new_v4().to_string(), copy());
        let mut tasks = self.0.lock();
        // A server that was restarted numbers afresh, and the earlier task is gone.
        tasks.retain(|_, task| !task.is(server, &copy, &own_id));
        if tasks.len() >= KEPT_TASKS {
            tasks.drain(..KEPT_TASKS / 2);
        }
        replace_id(&mut members, &own_id, &id);
        let task = Task {
            id: id.clone(),
            own_id,
            connection: owner(caller),
            server: server.clone(),
            copy,
        };
        tasks.insert(id, task);
        members.to_json()
    }

    /// The task that a copy's own id stands for.
    pub(super) fn of_copy(&self, server: &str, copy: &Scope, own_id: &str) -> Option<Task> {
        let tasks = self.0.lock();
        let task = tasks.values().find(|task| task.is(server, copy, own_id));
        task.cloned()
    }

    /// Answers any request that names a task, if one of these backends runs it for this caller.
    pub async fn serve(
        &self,
        backends: &[Arc<Backend>],
        method: &str,
        params: Object,
        caller: &Arc<dyn Caller>,
    ) -> Outcome {
        let task = (params.text("taskId")).and_then(|id| self.0.lock().get(&id).cloned());
        let found = task.and_then(|task| Some((task.backend(backends, &**caller)?, task)));
        let (backend, task) = found.ok_or_else(|| RpcError::invalid_params("Task not found"))?;
        let params = params.with("taskId", &task.own_id);
        let result = backend.serve(method, params, caller).await?;
        Ok(with_id_replaced(result, &task.own_id, &task.id))
    }

    /// A backend's own list would hold the tasks of every host, so each of this caller's is asked for.
    pub async fn list(&self, backends: &[Arc<Backend>], caller: &Arc<dyn Caller>) -> Json {
        let (mut own, viewer) = (self.0.lock().clone(), caller.viewer());
        own.retain(|_, task| {
            let backend = task.backend(backends, &**caller);
            backend.is_some_and(|backend| backend.running(&viewer).is_some())
        });
        let asked = own.keys().map(|id| {
            let params = Object::default().with("taskId", id);
            self.serve(backends, "tasks/get", params, caller)
        });
        let tasks: Vec<_> = join_all(asked).await.into_iter().flatten().collect();
        Object::default().with("tasks", &tasks).to_json()
    }
}

impl Task {
    fn is(&self, server: &str, copy: &Scope, own_id: &str) -> bool {
        self.own_id == own_id && *self.server == *server && self.copy == *copy
    }

    /// `None` unless it is this caller's, and the caller still uses the copy that runs it.
    fn backend<'a>(
        &self,
        backends: &'a [Arc<Backend>],
        caller: &dyn Caller,
    ) -> Option<&'a Arc<Backend>> {
        let backend = (backends.iter()).find(|backend| backend.name == self.server)?;
        let viewer = caller.viewer();
        let is_theirs = self.connection == owner(caller)
            && backend.state.lock().scope_for(&viewer) == self.copy;
        is_theirs.then_some(backend)
    }
}

fn owner(caller: &dyn Caller) -> Option<u64> {
    let envelope = caller.envelope();
    (envelope.connection).filter(|_| !envelope.identity.is_modern())
}

/// The task that a result or a notification describes.
pub(super) fn id_in(members: &Object) -> Option<String> {
    let nested = members.get::<Object>("task");
    nested.as_ref().unwrap_or(members).text("taskId")
}

/// The task that a message says it belongs to.
pub(super) fn related_id_in(params: &Object) -> Option<String> {
    let related: Object = params.get::<Object>("_meta")?.get(RELATED_TASK_KEY)?;
    related.text("taskId")
}

/// Changes a task's id wherever the protocol puts one. Returns whether it was there.
pub(super) fn replace_id(members: &mut Object, from: &str, to: &str) -> bool {
    let replace = |holder: &mut Object| {
        let is_there = holder.text("taskId").is_some_and(|id| id == from);
        if is_there {
            holder.set("taskId", to);
        }
        is_there
    };
    replace(members)
        | members.edit("task", replace)
        | members.edit("_meta", |meta| meta.edit(RELATED_TASK_KEY, replace))
}

pub(super) fn with_id_replaced(result: Json, from: &str, to: &str) -> Json {
    let mut members = Object::of(Some(&result));
    if replace_id(&mut members, from, to) {
        members.to_json()
    } else {
        result
    }
}
