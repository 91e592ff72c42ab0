//! Calls that a backend runs as tasks: the host that started one, and no other, can follow it.

use std::sync::Arc;

use futures::future::join_all;
use indexmap::IndexMap;
use parking_lot::Mutex;

use super::Caller;
use super::results::mentions;
use crate::Engine;
use crate::wire::{Json, Object, Outcome, RpcError};

const KEPT_TASKS: usize = 4_096;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Owner {
    Connection(Option<u64>),
    /// In 2026-07-28 a task outlives its connection, and its id is what entitles to it.
    AnyModernHost,
}

impl Owner {
    fn of(caller: &Caller) -> Self {
        if caller.identity.is_modern() {
            Self::AnyModernHost
        } else {
            Self::Connection(caller.connection_id())
        }
    }
}

/// The backend of each task, by its owner and its id.
#[derive(Default)]
pub(crate) struct Tasks(Mutex<IndexMap<(Owner, String), Arc<str>>>);

impl Tasks {
    /// Remembers the task that a call's result announces, if it does.
    pub(super) fn note(&self, caller: &Caller, server: &Arc<str>, result: &Json) {
        if !mentions(result, "\"taskId\"") {
            return;
        }
        let result = Object::of(Some(result));
        if let Some(id) = result.get("task").unwrap_or(result).text("taskId") {
            let mut tasks = self.0.lock();
            if tasks.len() >= KEPT_TASKS {
                tasks.drain(..KEPT_TASKS / 2);
            }
            tasks.insert((Owner::of(caller), id), server.clone());
        }
    }

    /// The connection that started a backend's task.
    pub fn connection_of(&self, server: &str, id: &str) -> Option<u64> {
        self.0
            .lock()
            .iter()
            .find_map(|((owner, known), backend)| match owner {
                Owner::Connection(connection) if known == id && **backend == *server => *connection,
                _ => None,
            })
    }
}

impl Engine {
    /// Any request that names a task.
    pub(super) async fn follow_task(
        &self,
        caller: &Arc<Caller>,
        method: &str,
        params: Object,
    ) -> Outcome {
        let key = (Owner::of(caller), params.text("taskId").unwrap_or_default());
        let server = self.services().tasks.0.lock().get(&key).cloned();
        let backend = server
            .and_then(|server| self.backend(&server).ok())
            .filter(|backend| backend.admits(&caller.viewer()));
        backend
            .ok_or_else(|| RpcError::invalid_params("Task not found"))?
            .serve(method, params, caller)
            .await
    }

    /// A backend's own list would hold the tasks of every host, so each of this host's is asked for.
    pub(super) async fn list_tasks(&self, caller: &Arc<Caller>) -> Json {
        let (owner, viewer) = (Owner::of(caller), caller.viewer());
        let mut own = self.services().tasks.0.lock().clone();
        own.retain(|(holder, _), server| {
            *holder == owner
                && self
                    .backend(server)
                    .is_ok_and(|backend| backend.running(&viewer).is_some())
        });
        let asked = own.keys().map(|(_, id)| {
            self.follow_task(caller, "tasks/get", Object::default().with("taskId", id))
        });
        let tasks: Vec<_> = join_all(asked).await.into_iter().flatten().collect();
        Object::default().with("tasks", &tasks).to_json()
    }
}
