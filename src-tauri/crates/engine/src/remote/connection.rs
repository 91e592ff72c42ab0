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
use super::error::Failed;
use super::inbox::Queues;
use super::legacy::{INITIALIZED, Legacy};
use super::modern::Modern;
use crate::wire::{Frame, Id, Link, Message, Object, Outcome, RpcError};

const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
const NOTICE_TIMEOUT: Duration = Duration::from_secs(60);
/// A server of both eras that is slower than this is spoken to in the older.
const PROBE_TIMEOUT: Duration = Duration::from_millis(1500);

enum Finished {
    Request(Id, Result<Outcome, Failed>),
    Handshake(Id, Result<(Box<Legacy>, Outcome), RemoteError>),
    Listening(RemoteError),
    Notice,
}

struct Running {
    task: AbortHandle,
    is_in_session: bool,
    is_repeatable: bool,
    is_probe: bool,
}

struct Connection {
    endpoint: Arc<Endpoint>,
    queues: Queues,
    modern: Arc<Modern>,
    /// There once `initialize` has been answered.
    legacy: Option<Arc<Legacy>>,
    /// Until then `server/discover` is only a probe, which older servers refuse in every way.
    has_refused_handshake: bool,
    tasks: JoinSet<Finished>,
    running: HashMap<Id, Running>,
}

/// Sets `cause` before the engine can notice a failure that ends the link.
pub(super) async fn run(
    endpoint: Endpoint,
    mut link: Link,
    reply: mpsc::WeakSender<Frame>,
    cause: &OnceLock<RemoteError>,
) {
    let endpoint = Arc::new(endpoint);
    let mut connection = Connection {
        modern: Arc::new(Modern::new(endpoint.clone(), link.outgoing.clone())),
        legacy: None,
        endpoint,
        queues: Queues {
            deliver: link.outgoing,
            reply,
        },
        has_refused_handshake: false,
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
            let is_probe = method == "server/discover" && !self.has_refused_handshake;
            return self.start(Call {
                id,
                method,
                params,
                is_probe,
            });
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
                .spawn(async move { Finished::Listening(legacy.listen().await) });
        } else {
            self.tasks.spawn(notify(legacy, message));
        }
    }

    fn start(&mut self, call: Call) {
        let (id, is_repeatable, is_probe) = (call.id.clone(), call.is_repeatable(), call.is_probe);
        let session = self.legacy.clone().filter(|_| !call.is_modern());
        let is_in_session = session.is_some();
        let (endpoint, queues, modern) = (
            self.endpoint.clone(),
            self.queues.clone(),
            self.modern.clone(),
        );
        let task = self.tasks.spawn(async move {
            let answer = match session {
                Some(legacy) => legacy.request(&call).await,
                None if call.method == "initialize" => {
                    let opened = Legacy::open(endpoint, queues, &call).await;
                    let opened = opened.map(|(legacy, outcome)| (Box::new(legacy), outcome));
                    return Finished::Handshake(call.id, opened);
                }
                None if endpoint.kind == RemoteKind::Sse => {
                    Ok(Err(RpcError::method_not_found(&call.method)))
                }
                None if is_probe => probe(&endpoint, &modern, &call).await.map_err(Failed::from),
                None => modern.request(&call).await.map_err(Failed::from),
            };
            Finished::Request(call.id, answer)
        });
        self.running.insert(
            id,
            Running {
                task,
                is_in_session,
                is_repeatable,
                is_probe,
            },
        );
    }

    async fn settle(&mut self, done: Finished, cause: &OnceLock<RemoteError>) {
        let (id, answer) = match done {
            Finished::Notice => return,
            Finished::Listening(error) => return drop(cause.set(error)),
            Finished::Request(id, answer) => (id, answer),
            Finished::Handshake(id, Ok((legacy, outcome))) => {
                self.has_refused_handshake = outcome.is_err();
                self.legacy = outcome.is_ok().then(|| legacy.into());
                (id, Ok(outcome))
            }
            Finished::Handshake(id, Err(error)) => {
                self.has_refused_handshake = !error.is_temporary();
                (id, Err(error.into()))
            }
        };
        let was_probe = self.running.remove(&id).is_some_and(|done| done.is_probe);
        // Calls that are under way have connections of their own, and may still succeed.
        if let Err(Failed { error, .. }) = &answer
            && error.is_fatal()
            && !was_probe
            && self.running.values().all(|running| running.is_repeatable)
        {
            let _ = cause.set(error.clone());
        }
        let outcome = answer.unwrap_or_else(Failed::into_outcome);
        let frame = Frame {
            related: Some(id.clone()),
            message: Message::response(id, outcome),
        };
        let _ = self.queues.deliver.send(frame).await;
    }
}

async fn probe(endpoint: &Endpoint, modern: &Modern, call: &Call) -> Result<Outcome, RemoteError> {
    // The keyring's time is not the server's.
    endpoint.token().await?;
    let answer = tokio::time::timeout(PROBE_TIMEOUT, modern.request(call)).await;
    answer.map_err(|_| endpoint.unusable("it did not answer in time"))?
}

async fn notify(legacy: Arc<Legacy>, message: Message) -> Finished {
    if let Ok(Err(error)) = tokio::time::timeout(NOTICE_TIMEOUT, legacy.notify(&message)).await {
        tracing::debug!("a notification or an answer was not delivered: {error}");
    }
    Finished::Notice
}
