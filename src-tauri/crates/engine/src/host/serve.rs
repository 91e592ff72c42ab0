//! The loop that reads one host's messages. Each request gets a task, so none waits for another.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use mcp_router_otlp::{Peer, Session};
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::task::{AbortHandle, JoinSet};
use tokio_util::task::AbortOnDropHandle;

use super::caller::HostCaller;
use super::request_bytes::RequestBytes;
use super::{Connection, HostContext, Hosts, announce, greeting, requests, roots, variables};
use crate::limits::MAX_REQUESTS_IN_FLIGHT;
use crate::services::finished;
use crate::wire::{Frame, Id, Link, Message, Object, RpcError};
use crate::workspace::Workspace;

/// Serves a host until its link ends or the engine shuts down, then cancels its requests.
pub(crate) async fn attach(hosts: &Arc<Hosts>, link: Link, context: HostContext) {
    let services = &hosts.services;
    let open = |folders| Workspace::of_folders(folders).resolved(services);
    let named = open(&context.workspace_folders).await;
    let working = open(context.working_folder.as_slice()).await;
    hosts.backends.read_missing_lists().await;
    let connection = Arc::new(Connection::new(
        hosts,
        &link.outgoing,
        [named, working],
        context,
    ));
    hosts.connections.lock().push(connection.clone());
    hosts.backends.attach(connection.clone());
    let mut serving = Serving {
        connection,
        tasks: JoinSet::new(),
        in_flight: HashMap::new(),
        request_bytes: RequestBytes::new(),
        announcer: None,
        roots: None,
        timed_session: None,
    };
    let closing = services.closing.clone();
    let task = (services.runtime)
        .spawn(async move { closing.run_until_cancelled(serving.run(link)).await });
    finished(AbortOnDropHandle::new(task).await).await;
}

struct Serving {
    connection: Arc<Connection>,
    tasks: JoinSet<Id>,
    in_flight: HashMap<Id, InFlight>,
    request_bytes: RequestBytes,
    announcer: Option<AbortOnDropHandle<()>>,
    roots: Option<AbortOnDropHandle<()>>,
    timed_session: Option<Session>,
}

struct InFlight {
    task: AbortHandle,
    cancel_reason: Arc<OnceLock<String>>,
}

impl Serving {
    async fn run(&mut self, link: Link) {
        let connection = self.connection.clone();
        tokio::select! {
            biased;
            () = self.read(link.incoming) => {}
            () = connection.outbox.deliver(&link.outgoing) => {}
            () = variables::follow(&connection) => {}
        }
    }

    async fn read(&mut self, mut incoming: mpsc::Receiver<Frame>) {
        loop {
            tokio::select! {
                biased;
                Some(ended) = self.tasks.join_next_with_id() => self.forget(ended).await,
                frame = incoming.recv() => match frame {
                    Some(frame) => self.handle(frame).await,
                    None => return,
                },
            }
        }
    }

    async fn handle(&mut self, frame: Frame) {
        let bytes = frame.bytes();
        match frame.message {
            Message::Request { id, method, params } => {
                let room = self
                    .request_bytes
                    .reserve(bytes, &self.connection.outbox)
                    .await;
                let start =
                    |room| self.start(id.clone(), method, Object::of(params.as_deref()), room);
                if let Err(refusal) = room.and_then(start) {
                    self.connection
                        .send(Message::response(id.clone(), Err(refusal)), Some(id))
                        .await;
                }
            }
            Message::Notification { method, params } => {
                self.notification(&method, &Object::of(params.as_deref()))
            }
            Message::Response {
                id: Some(id),
                outcome,
            } => self.connection.answered(&id, outcome),
            Message::Response { id: None, .. } => {}
        }
    }

    fn start(
        &mut self,
        id: Id,
        method: String,
        mut params: Object,
        room: Option<OwnedSemaphorePermit>,
    ) -> Result<(), RpcError> {
        if self.tasks.len() >= MAX_REQUESTS_IN_FLIGHT {
            return Err(RpcError::internal(format!(
                "The limit is {MAX_REQUESTS_IN_FLIGHT} unanswered requests from one host"
            )));
        }
        let mut meta = params.take_object("_meta");
        let connection = self.connection.clone();
        // Here and not in the task, so that the next request finds it done.
        let identity = greeting::identify(&connection, &method, &params, &mut meta)?;
        if method == "initialize" {
            let announcer = announce::announce_to_session(connection.clone());
            self.announcer = Some(AbortOnDropHandle::new(tokio::spawn(announcer)));
            let host = Peer::host(identity.client.clone(), connection.over_http);
            self.timed_session = Some(connection.hosts.services.otlp.session(host));
        } else if method == "tools/list" && self.announcer.is_none() {
            let follower = announce::follow_tools(connection.clone());
            self.announcer = Some(AbortOnDropHandle::new(tokio::spawn(follower)));
        }
        let cancel_reason = Arc::<OnceLock<String>>::default();
        let caller = HostCaller::new(
            &connection,
            identity,
            Some(id.clone()),
            meta,
            cancel_reason.clone(),
        );
        let answered = id.clone();
        let task = self.tasks.spawn(async move {
            variables::wait_until_told(&connection).await;
            connection.outbox.caught_up().await;
            let outcome = requests::answer(&connection, caller, &answered, &method, params).await;
            drop(room);
            let response = Message::response(answered.clone(), outcome);
            connection.send(response, Some(answered.clone())).await;
            answered
        });
        self.in_flight.insert(
            id,
            InFlight {
                task,
                cancel_reason,
            },
        );
        Ok(())
    }

    async fn forget(&mut self, ended: Result<(tokio::task::Id, Id), tokio::task::JoinError>) {
        match ended {
            // A host may have used the id again already.
            Ok((task, id))
                if self
                    .in_flight
                    .get(&id)
                    .is_some_and(|request| request.task.id() == task) =>
            {
                self.in_flight.remove(&id);
            }
            Err(error) if error.is_panic() => {
                let id = self
                    .in_flight
                    .extract_if(|_, request| request.task.id() == error.id())
                    .next()
                    .map(|(id, _)| id);
                let outcome = Err(RpcError::internal(
                    "MCP Router hit a bug while handling this request",
                ));
                self.connection
                    .send(
                        Message::Response {
                            id: id.clone(),
                            outcome,
                        },
                        id,
                    )
                    .await;
            }
            _ => {}
        }
    }

    fn notification(&mut self, method: &str, params: &Object) {
        match method {
            "notifications/cancelled" => {
                if let Some(request) = params
                    .get("requestId")
                    .and_then(|id: Id| self.in_flight.remove(&id))
                {
                    params
                        .text("reason")
                        .map(|reason| request.cancel_reason.set(reason));
                    request.task.abort();
                }
            }
            "notifications/initialized" | "notifications/roots/list_changed" => {
                let asking = roots::learn(self.connection.clone());
                self.roots = Some(AbortOnDropHandle::new(tokio::spawn(asking)));
            }
            _ => {}
        }
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        self.connection.closed.cancel();
        self.connection.outbox.close();
        self.connection.state.lock().subscriptions.clear();
        let (hosts, id) = (&self.connection.hosts, self.connection.id);
        hosts.connections.lock().retain(|host| host.id != id);
        hosts.dispatcher.results.forget(id);
        hosts.backends.detach(id);
    }
}
