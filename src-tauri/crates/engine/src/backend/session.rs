//! The requests in flight to one running backend.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Notify, OnceCell, mpsc, oneshot};
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use super::follow::Followed;
use super::handshake::Greeting;
use super::pace::{OutputCount, Pace};
use super::{Caller, Failure, Kind};
use crate::BackendError;
use crate::limits::MAX_REQUESTS_IN_FLIGHT;
use crate::wire::{Frame, Id, Json, Message, Object, json};
use crate::workspace::Viewer;

/// A backend may still act on a cancelled call for this long.
const CANCELLED_CALL_LINGERS: Duration = Duration::from_secs(10);
/// Hosts remembered as users of one session.
const MAX_USERS: usize = 256;

pub(super) struct Session {
    outgoing: mpsc::WeakSender<Frame>,
    pub is_remote: bool,
    is_modern: AtomicBool,
    /// The answer of a hosted 2026-07-28 server that was sent `initialize` too; `None` if it refused.
    pub second_greeting: OnceCell<Option<Greeting>>,
    pub wants_logs: AtomicBool,
    output: OutputCount,
    state: Mutex<State>,
    stale: [Notify; Kind::COUNT],
    /// When each list's last fetch began. It is held during a fetch, so those who wait share the next.
    pub last_fetch: [tokio::sync::Mutex<Option<Instant>>; Kind::COUNT],
    pub followed: Followed,
    /// The backend's own requests that hosts are working on, so that it can cancel them.
    pub relayed: Mutex<HashMap<Id, CancellationToken>>,
    pub closed: CancellationToken,
}

#[derive(Default)]
struct State {
    last_id: u64,
    in_flight: HashMap<u64, InFlight>,
    users: Vec<Viewer>,
    /// When each connection last cancelled a request.
    abandoned: HashMap<Option<u64>, Instant>,
    paces: HashMap<Option<u64>, Arc<Pace>>,
    /// No request times out while the router is not reading the answers.
    are_clocks_stopped: bool,
    closed_by: Option<BackendError>,
}

struct InFlight {
    reply: oneshot::Sender<Result<Json, Failure>>,
    caller: Option<Arc<dyn Caller>>,
    is_tool_call: bool,
    last_sign_of_life: Instant,
}

impl Session {
    pub fn new(outgoing: mpsc::WeakSender<Frame>, is_remote: bool, output: OutputCount) -> Self {
        Self {
            outgoing,
            is_remote,
            output,
            is_modern: AtomicBool::new(false),
            second_greeting: OnceCell::new(),
            wants_logs: AtomicBool::new(false),
            state: Mutex::default(),
            stale: Default::default(),
            last_fetch: Default::default(),
            followed: Followed::default(),
            relayed: Mutex::default(),
            closed: CancellationToken::new(),
        }
    }

    pub fn is_modern(&self) -> bool {
        self.is_modern.load(Ordering::Relaxed)
    }

    pub fn set_modern(&self, is_modern: bool) {
        self.is_modern.store(is_modern, Ordering::Relaxed);
    }

    pub fn mark_stale(&self, kind: Kind) {
        self.stale[kind as usize].notify_one();
    }

    pub async fn stale(&self, kind: Kind) {
        self.stale[kind as usize].notified().await;
    }

    /// Never waits: a backend that has stopped reading loses the message.
    pub fn tell(&self, message: Message) {
        if let Some(outgoing) = self.outgoing.upgrade() {
            let _ = outgoing.try_send(message.into());
        }
    }

    /// For a message that must arrive even if the queue is full now. There is at most one for each
    /// request that was sent or relayed, so those that wait are bounded too.
    pub fn deliver(&self, message: Message) {
        let Some(outgoing) = self.outgoing.upgrade() else {
            return;
        };
        if let Err(mpsc::error::TrySendError::Full(frame)) = outgoing.try_send(message.into()) {
            tokio::spawn(
                self.closed
                    .clone()
                    .run_until_cancelled_owned(async move { outgoing.send(frame).await }),
            );
        }
    }

    /// Sends a request once, at its host's pace. `params` is given the request's number, which doubles as its progress token.
    /// Dropping the future cancels the request.
    pub async fn exchange(
        &self,
        method: &str,
        params: impl FnOnce(u64) -> Json,
        caller: Option<&Arc<dyn Caller>>,
        patience: Duration,
    ) -> Result<Json, Failure> {
        let host = caller.map(|caller| caller.envelope());
        let mut admitted =
            match host.and_then(|host| Some((host.connection, host.outbox.as_ref()?))) {
                Some((host, outbox)) => {
                    self.closed
                        .run_until_cancelled(self.pace_of(host).admit(outbox))
                        .await
                }
                None => None,
            };
        let (reply, mut answer) = oneshot::channel();
        let id = self
            .register(reply, caller, method == "tools/call")
            .map_err(Failure::NotRun)?;
        let mut guard = CancelOnDrop {
            session: self,
            id,
            sent: false,
        };
        let mut deadline = Instant::now() + patience;
        if let Some(outgoing) = self.outgoing.upgrade() {
            let sending = outgoing.send(Message::request(id, method, params(id)).into());
            let sent = timeout_at(deadline, self.closed.run_until_cancelled(sending)).await;
            guard.sent = sent.map_err(|_| Failure::Timeout(patience))?.is_some();
        }
        loop {
            if let Ok(answer) = timeout_at(deadline, &mut answer).await {
                if let (Some(admitted), Ok(answer)) = (&mut admitted, &answer) {
                    admitted.answer_bytes = Some(answer.as_ref().map_or(0, |it| it.get().len()));
                }
                return answer.unwrap_or_else(|_| Err(BackendError::stopped().into()));
            }
            let state = self.state.lock();
            if state.are_clocks_stopped {
                deadline = Instant::now() + patience;
            } else if let Some(request) = state.in_flight.get(&id) {
                deadline = request.last_sign_of_life + patience;
                if deadline <= Instant::now() {
                    return Err(Failure::Timeout(patience));
                }
            }
        }
    }

    fn pace_of(&self, host: Option<u64>) -> Arc<Pace> {
        let paces = &mut self.state.lock().paces;
        if !paces.contains_key(&host) {
            paces.retain(|_, pace| Arc::strong_count(pace) > 1);
        }
        let new = || Arc::new(Pace::new(self.output.clone()));
        paces.entry(host).or_insert_with(new).clone()
    }

    /// Whether anybody but this host is waiting for an answer.
    pub fn works_for_others(&self, host: Option<u64>) -> bool {
        let state = self.state.lock();
        let mut callers = state.in_flight.values().filter_map(|it| it.caller.as_ref());
        callers.any(|caller| caller.envelope().connection != host)
    }

    /// Until the guard is dropped, which gives each request its whole time-out again.
    pub fn stop_clocks(&self) -> StoppedClocks<'_> {
        self.state.lock().are_clocks_stopped = true;
        StoppedClocks(self)
    }

    fn register(
        &self,
        reply: oneshot::Sender<Result<Json, Failure>>,
        caller: Option<&Arc<dyn Caller>>,
        is_tool_call: bool,
    ) -> Result<u64, BackendError> {
        let mut state = self.state.lock();
        if let Some(cause) = &state.closed_by {
            return Err(cause.clone());
        }
        if caller.is_some() && state.in_flight.len() >= MAX_REQUESTS_IN_FLIGHT {
            let busy = format!(
                "it has not answered {MAX_REQUESTS_IN_FLIGHT} earlier requests, which is the limit"
            );
            return Err(BackendError::new("overloaded", busy));
        }
        if let Some(caller) = caller
            && !state
                .users
                .iter()
                .any(|user| user.connection == caller.envelope().connection)
        {
            if state.users.len() == MAX_USERS {
                state.users.remove(0);
            }
            state.users.push(caller.viewer());
        }
        state.last_id += 1;
        let id = state.last_id;
        state.in_flight.insert(
            id,
            InFlight {
                reply,
                caller: caller.cloned(),
                is_tool_call,
                last_sign_of_life: Instant::now(),
            },
        );
        Ok(id)
    }

    /// An unknown id, or a second answer, is ignored.
    pub fn answer(&self, id: u64, answer: Result<Json, Failure>) {
        if let Some(request) = self.state.lock().in_flight.remove(&id) {
            let _ = request.reply.send(answer);
        }
    }

    /// Whose request this is, if it is a tool call.
    pub fn caller_of_tool_call(&self, id: u64) -> Option<Arc<dyn Caller>> {
        let state = self.state.lock();
        let request = state
            .in_flight
            .get(&id)
            .filter(|request| request.is_tool_call)?;
        request.caller.clone()
    }

    /// Renews a request's time-out, and says whose it is.
    pub fn renew(&self, id: u64) -> Option<Arc<dyn Caller>> {
        let mut state = self.state.lock();
        let request = state.in_flight.get_mut(&id)?;
        request.last_sign_of_life = Instant::now();
        request.caller.clone()
    }

    /// The request that a message of the backend's comes from, if it can only be one host's.
    pub fn cause_of(&self, related: Option<&Id>) -> Option<(u64, Arc<dyn Caller>)> {
        let state = self.state.lock();
        if let Some(id) = related.and_then(Id::number) {
            return Some((id, state.in_flight.get(&id)?.caller.clone()?));
        }
        let calls = || {
            state
                .in_flight
                .iter()
                .filter_map(|(id, request)| Some((*id, request.caller.as_ref()?)))
        };
        let (id, latest) = calls().max_by_key(|(id, _)| *id)?;
        let abandoning = state
            .abandoned
            .iter()
            .filter(|(_, at)| at.elapsed() < CANCELLED_CALL_LINGERS)
            .map(|(who, _)| *who);
        let mut suspects = calls()
            .map(|(_, caller)| caller.envelope().connection)
            .chain(abandoning);
        suspects
            .all(|suspect| suspect == latest.envelope().connection)
            .then(|| (id, latest.clone()))
    }

    /// A connection's latest request in flight.
    pub fn request_of(&self, connection: u64) -> Option<(u64, Arc<dyn Caller>)> {
        let state = self.state.lock();
        let calls = state
            .in_flight
            .iter()
            .filter_map(|(id, request)| Some((*id, request.caller.clone()?)));
        calls
            .filter(|(_, caller)| caller.envelope().connection == Some(connection))
            .max_by_key(|(id, _)| *id)
    }

    /// Everybody who has sent it a request, as they were then.
    pub fn users(&self) -> Vec<Viewer> {
        self.state.lock().users.clone()
    }

    pub fn close(&self, cause: BackendError) {
        let mut state = self.state.lock();
        for (_, request) in state.in_flight.drain() {
            let _ = request.reply.send(Err(cause.clone().into()));
        }
        state.closed_by = Some(cause);
        self.closed.cancel();
    }
}

pub(super) struct StoppedClocks<'a>(&'a Session);

impl Drop for StoppedClocks<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.are_clocks_stopped = false;
        for request in state.in_flight.values_mut() {
            request.last_sign_of_life = Instant::now();
        }
    }
}

/// Cancels its request if that is still unanswered when the waiter goes.
struct CancelOnDrop<'a> {
    session: &'a Session,
    id: u64,
    sent: bool,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        let mut state = self.session.state.lock();
        let Some(request) = state.in_flight.remove(&self.id).filter(|_| self.sent) else {
            return;
        };
        let mut params = Object::default().with("requestId", &self.id);
        if let Some(caller) = request.caller {
            state
                .abandoned
                .retain(|_, at| at.elapsed() < CANCELLED_CALL_LINGERS);
            state
                .abandoned
                .insert(caller.envelope().connection, Instant::now());
            if let Some(reason) = caller.envelope().cancel_reason.get() {
                params.set("reason", reason);
            }
        }
        self.session.deliver(Message::notification(
            "notifications/cancelled",
            Some(json(&params)),
        ));
    }
}
