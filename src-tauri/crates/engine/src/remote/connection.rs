//! The task behind a hosted backend's link: it runs requests side by side, and answers every one.
//!
//! One link can carry both eras, since many servers speak both.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use mcp_router_config::RemoteKind;
use tokio::sync::mpsc;
use tokio::task::{AbortHandle, JoinSet};

use super::RemoteError;
use super::call::Call;
use super::endpoint::Endpoint;
use super::legacy::{INITIALIZED, Legacy};
use super::modern::Modern;
use crate::wire::{Frame, Id, Link, Message, Object, Outcome, RpcError};

const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
const NOTICE_TIMEOUT: Duration = Duration::from_secs(60);

enum Done {
    Request(Id, Result<Outcome, RemoteError>),
    Handshake(Id, Arc<Legacy>, Outcome),
    Listening(RemoteError),
    Notice,
}

struct Running {
    task: AbortHandle,
    is_in_session: bool,
    is_repeatable: bool,
}

struct Connection {
    endpoint: Arc<Endpoint>,
    deliver: mpsc::Sender<Frame>,
    modern: Arc<Modern>,
    /// There once `initialize` has been answered.
    legacy: Option<Arc<Legacy>>,
    tasks: JoinSet<Done>,
    running: HashMap<Id, Running>,
}

/// Sets `cause` before the engine can notice a failure that ends the link.
pub(super) async fn run(endpoint: Endpoint, mut link: Link, cause: &OnceLock<RemoteError>) {
    let endpoint = Arc::new(endpoint);
    let mut connection = Connection {
        modern: Arc::new(Modern::new(endpoint.clone(), link.outgoing.clone())),
        legacy: None,
        endpoint,
        deliver: link.outgoing,
        tasks: JoinSet::new(),
        running: HashMap::new(),
    };
    while cause.get().is_none() {
        tokio::select! {
            frame = link.incoming.recv() => match frame {
                Some(frame) => connection.send(frame.message).await,
                None => break,
            },
            Some(done) = connection.tasks.join_next() => if let Ok(done) = done {
                connection.settle(done, cause).await;
            },
        }
    }
    connection.tasks.abort_all();
    if let (Some(legacy), None) = (&connection.legacy, cause.get()) {
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, legacy.close()).await;
    }
}

impl Connection {
    async fn send(&mut self, message: Message) {
        if let Message::Request { id, method, params } = message {
            return self.start(Call { id, method, params });
        }
        if let Message::Notification { method, params } = &message
            && method == "notifications/cancelled"
        {
            let id = Object::of(params.as_deref()).get("requestId");
            let cancelled = id.and_then(|id| self.running.remove(&id));
            // Outside of a session, closing the stream says it all.
            if !cancelled
                .inspect(|running| running.task.abort())
                .is_some_and(|running| running.is_in_session)
            {
                return;
            }
        }
        // In 2026-07-28 a client sends nothing but requests.
        let Some(legacy) = self.legacy.clone() else {
            return;
        };
        if matches!(&message, Message::Notification { method, .. } if method == INITIALIZED) {
            // Awaited here, so that no request overtakes it.
            notify(legacy.clone(), message).await;
            self.tasks
                .spawn(async move { Done::Listening(legacy.listen().await) });
        } else {
            self.tasks.spawn(notify(legacy, message));
        }
    }

    fn start(&mut self, call: Call) {
        let (id, is_repeatable) = (call.id.clone(), call.is_repeatable());
        let session = self.legacy.clone().filter(|_| !call.is_modern());
        let is_in_session = session.is_some();
        let (endpoint, deliver, modern) = (
            self.endpoint.clone(),
            self.deliver.clone(),
            self.modern.clone(),
        );
        let task = self.tasks.spawn(async move {
            let answer = match session {
                Some(legacy) => legacy.request(&call).await,
                None if call.method == "initialize" => {
                    match Legacy::open(endpoint, deliver, &call).await {
                        Ok((legacy, outcome)) => {
                            return Done::Handshake(call.id, Arc::new(legacy), outcome);
                        }
                        Err(error) => Err(error),
                    }
                }
                None if endpoint.kind == RemoteKind::Sse => {
                    Ok(Err(RpcError::method_not_found(&call.method)))
                }
                None => modern.request(&call).await,
            };
            Done::Request(call.id, answer)
        });
        self.running.insert(
            id,
            Running {
                task,
                is_in_session,
                is_repeatable,
            },
        );
    }

    async fn settle(&mut self, done: Done, cause: &OnceLock<RemoteError>) {
        let (id, answer) = match done {
            Done::Notice => return,
            Done::Listening(error) => return drop(cause.set(error)),
            Done::Request(id, answer) => (id, answer),
            Done::Handshake(id, legacy, outcome) => {
                self.legacy = outcome.is_ok().then_some(legacy);
                (id, Ok(outcome))
            }
        };
        self.running.remove(&id);
        // Calls that are under way have connections of their own, and may still succeed.
        if let Err(error) = &answer
            && error.is_fatal()
            && self.running.values().all(|running| running.is_repeatable)
        {
            let _ = cause.set(error.clone());
        }
        let outcome = answer.unwrap_or_else(|error| Err(error.into()));
        let frame = Frame {
            related: Some(id.clone()),
            message: Message::response(id, outcome),
        };
        let _ = self.deliver.send(frame).await;
    }
}

async fn notify(legacy: Arc<Legacy>, message: Message) -> Done {
    if let Ok(Err(error)) = tokio::time::timeout(NOTICE_TIMEOUT, legacy.notify(&message)).await {
        tracing::debug!("a notification or an answer was not delivered: {error}");
    }
    Done::Notice
}
