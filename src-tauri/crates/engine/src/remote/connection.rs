//! The task behind a hosted backend's link: it runs requests side by side, and answers every one.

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

/// A link is of the newer era until `initialize` has been answered.
#[derive(Clone)]
enum Era {
    Modern(Arc<Modern>),
    Legacy(Arc<Legacy>),
}

enum Done {
    Request(Call, Result<Outcome, RemoteError>),
    Handshake(Call, Arc<Legacy>, Outcome),
    Listening(RemoteError),
    Notice,
}

struct Running {
    task: AbortHandle,
    /// A subscription never ends by itself, so it is no reason to keep a failing link.
    is_awaited: bool,
}

struct Connection {
    endpoint: Arc<Endpoint>,
    deliver: mpsc::Sender<Frame>,
    era: Era,
    tasks: JoinSet<Done>,
    running: HashMap<Id, Running>,
}

/// Sets `cause` before the engine can notice a failure that ends the link.
pub(super) async fn run(endpoint: Endpoint, mut link: Link, cause: &OnceLock<RemoteError>) {
    let endpoint = Arc::new(endpoint);
    let mut connection = Connection {
        era: Era::Modern(Arc::new(Modern::new(
            endpoint.clone(),
            link.outgoing.clone(),
        ))),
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
    if let (Era::Legacy(legacy), None) = (&connection.era, cause.get()) {
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, legacy.close()).await;
    }
}

impl Connection {
    async fn send(&mut self, message: Message) {
        match message {
            Message::Request { id, method, params } => self.start(Call { id, method, params }),
            Message::Notification { ref method, .. } if method == INITIALIZED => {
                // Awaited here, so that no request overtakes it.
                notify(self.era.clone(), message).await;
                if let Era::Legacy(legacy) = self.era.clone() {
                    self.tasks
                        .spawn(async move { Done::Listening(legacy.listen().await) });
                }
            }
            Message::Notification {
                ref method,
                ref params,
            } if method == "notifications/cancelled" => {
                let id = Object::of(params.as_deref()).get("requestId");
                if let Some(running) = id.and_then(|id| self.running.remove(&id)) {
                    running.task.abort();
                }
                // In the newer era, closing the stream says it all.
                if matches!(self.era, Era::Legacy(_)) {
                    self.tasks.spawn(notify(self.era.clone(), message));
                }
            }
            message => drop(self.tasks.spawn(notify(self.era.clone(), message))),
        }
    }

    fn start(&mut self, call: Call) {
        let (id, is_awaited) = (call.id.clone(), call.method != "subscriptions/listen");
        let (era, endpoint, deliver) = (
            self.era.clone(),
            self.endpoint.clone(),
            self.deliver.clone(),
        );
        let task = self.tasks.spawn(async move {
            let answer = match era {
                Era::Legacy(legacy) => legacy.request(&call).await,
                Era::Modern(_) if call.method == "initialize" => {
                    match Legacy::open(endpoint, deliver, &call).await {
                        Ok((legacy, outcome)) => {
                            return Done::Handshake(call, Arc::new(legacy), outcome);
                        }
                        Err(error) => Err(error),
                    }
                }
                Era::Modern(_) if endpoint.kind == RemoteKind::Sse => {
                    Ok(Err(RpcError::method_not_found(&call.method)))
                }
                Era::Modern(modern) => modern.request(&call).await,
            };
            Done::Request(call, answer)
        });
        self.running.insert(id, Running { task, is_awaited });
    }

    async fn settle(&mut self, done: Done, cause: &OnceLock<RemoteError>) {
        let (call, answer) = match done {
            Done::Notice => return,
            Done::Listening(error) => return drop(cause.set(error)),
            Done::Request(call, answer) => (call, answer),
            Done::Handshake(call, legacy, outcome) => {
                if outcome.is_ok() {
                    self.era = Era::Legacy(legacy);
                }
                (call, Ok(outcome))
            }
        };
        self.running.remove(&call.id);
        if let Err(error) = &answer
            && (error.is_fatal() || call.method == "initialize")
            // Calls that are under way keep their connections, and may still succeed.
            && !self.running.values().any(|running| running.is_awaited)
        {
            let _ = cause.set(error.clone());
        }
        let outcome = answer.unwrap_or_else(|error| Err(error.into()));
        let frame = Frame {
            related: Some(call.id.clone()),
            message: Message::response(call.id, outcome),
        };
        let _ = self.deliver.send(frame).await;
    }
}

async fn notify(era: Era, message: Message) -> Done {
    let sent = tokio::time::timeout(NOTICE_TIMEOUT, async {
        match era {
            Era::Modern(modern) => modern.notify(&message).await,
            Era::Legacy(legacy) => legacy.notify(&message).await,
        }
    });
    if let Ok(Err(error)) = sent.await {
        tracing::debug!("a notification or an answer was not delivered: {error}");
    }
    Done::Notice
}
