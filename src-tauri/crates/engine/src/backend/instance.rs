//! One copy of a backend, as callers see it: its phase, and the claims that keep it running.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::scope::Scope;
use super::session::Session;
use crate::BackendError;

/// A call waits this long for a failed backend's next start, and is otherwise told the cause at once.
const WAIT_FOR_RETRY: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) enum Phase {
    Starting {
        installing: bool,
    },
    Running(Arc<Session>),
    /// A call may bring the next start forward to `not_before`.
    Failed {
        error: BackendError,
        not_before: Instant,
    },
    Stopped,
}

pub(super) struct Instance {
    phase: watch::Sender<Phase>,
    state: Mutex<State>,
    /// Fires when a call finds it not running.
    demand: Notify,
    pub stop: CancellationToken,
    pub ended: CancellationToken,
}

struct State {
    scope: Scope,
    claims: usize,
    idle_since: Instant,
    retired: bool,
    has_listed: bool,
    has_served: bool,
    is_renewal: bool,
    /// Stands until the tools are listed again, so it outlasts the pause between two starts.
    error: Option<BackendError>,
}

impl Instance {
    pub fn new(scope: Scope) -> Self {
        let idle_since = Instant::now();
        let state = State {
            scope,
            claims: 0,
            idle_since,
            retired: false,
            has_listed: false,
            has_served: false,
            is_renewal: false,
            error: None,
        };
        Self {
            phase: watch::Sender::new(Phase::Starting { installing: false }),
            state: Mutex::new(state),
            demand: Notify::new(),
            stop: CancellationToken::new(),
            ended: CancellationToken::new(),
        }
    }

    pub fn scope(&self) -> Scope {
        self.state.lock().scope.clone()
    }

    pub fn set_scope(&self, scope: Scope) {
        self.state.lock().scope = scope;
    }

    pub fn phase(&self) -> Phase {
        self.phase.borrow().clone()
    }

    pub fn enter(&self, phase: Phase) {
        let mut state = self.state.lock();
        match &phase {
            Phase::Running(_) => (state.has_listed, state.idle_since) = (true, Instant::now()),
            Phase::Failed { error, .. } => state.error = Some(error.clone()),
            Phase::Starting { .. } | Phase::Stopped => {}
        }
        drop(state);
        self.phase.send_replace(phase);
    }

    pub fn error(&self) -> Option<BackendError> {
        self.state.lock().error.clone()
    }

    /// Returns whether that changed anything.
    pub fn set_error(&self, error: Option<BackendError>) -> bool {
        let mut state = self.state.lock();
        let changed = state.error != error;
        state.error = error;
        changed
    }

    /// Not if it was started only to learn its lists, and has.
    pub fn is_worth_keeping(&self) -> bool {
        let state = self.state.lock();
        state.has_served || !state.has_listed
    }

    pub fn mark_as_renewal(&self) {
        self.state.lock().is_renewal = true;
    }

    /// Whether it was started only to list again what is known from the disk, and nobody has called it since.
    pub fn is_renewal(&self) -> bool {
        let state = self.state.lock();
        state.is_renewal && !state.has_served
    }

    pub fn is_claimed(&self) -> bool {
        self.state.lock().claims > 0
    }

    /// Stops it once the requests that it is working on are over.
    pub fn retire(&self) {
        let mut state = self.state.lock();
        state.retired = true;
        if state.claims == 0 {
            self.stop.cancel();
        }
    }

    pub fn claim(self: &Arc<Self>) -> Claim {
        let mut state = self.state.lock();
        state.claims += 1;
        state.has_served = true;
        Claim(self.clone())
    }

    /// Looking at a list is no use of the backend, so this does not put off its idle stop.
    pub fn lease_if_running(self: &Arc<Self>) -> Option<Lease> {
        let Phase::Running(session) = self.phase() else {
            return None;
        };
        Some(Lease {
            instance: self.clone(),
            _claim: None,
            session,
        })
    }

    /// Completes when a call is waiting.
    pub async fn demanded(&self) {
        loop {
            let demand = self.demand.notified();
            if self.is_claimed() {
                return;
            }
            demand.await;
        }
    }

    /// The soonest moment at which it will have gone unused for `timeout`.
    pub fn idle_at(&self, timeout: Duration) -> Instant {
        let state = self.state.lock();
        let since = if state.claims > 0 {
            Instant::now()
        } else {
            state.idle_since
        };
        since + timeout
    }
}

/// Keeps a copy from being stopped as idle or unwanted.
pub(super) struct Claim(Arc<Instance>);

impl Claim {
    /// Waits through at most one start. `None` if the copy was stopped.
    pub async fn into_lease(self) -> Result<Option<Lease>, BackendError> {
        let mut phases = self.0.phase.subscribe();
        let mut has_waited = false;
        loop {
            let phase = phases.borrow_and_update().clone();
            match phase {
                Phase::Running(session) if !session.closed.is_cancelled() => {
                    return Ok(Some(Lease {
                        instance: self.0.clone(),
                        _claim: Some(self),
                        session,
                    }));
                }
                Phase::Failed { error, not_before }
                    if has_waited || not_before > Instant::now() + WAIT_FOR_RETRY =>
                {
                    return Err(error);
                }
                Phase::Stopped => return Ok(None),
                Phase::Running(_) => {}
                Phase::Starting { .. } | Phase::Failed { .. } => {
                    has_waited = true;
                    self.0.demand.notify_waiters();
                }
            }
            let _ = phases.changed().await;
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.claims -= 1;
        state.idle_since = Instant::now();
        if state.claims == 0 && state.retired {
            self.0.stop.cancel();
        }
    }
}

/// A running copy.
pub(crate) struct Lease {
    instance: Arc<Instance>,
    _claim: Option<Claim>,
    pub(super) session: Arc<Session>,
}

impl Lease {
    pub(super) fn instance(&self) -> &Instance {
        &self.instance
    }
}
