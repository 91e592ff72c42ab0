//! The latest calls with their arguments and results. They are recorded only on request, and only in memory.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use mcp_router_config::MAX_SECRET_BYTES;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use ts_rs::TS;

use super::Call;
use crate::services::Services;
use crate::wire::Outcome;
use crate::wire::content::is_error;

const KEPT_CALLS: usize = 200;
/// Of the arguments, and of the result.
const KEPT_BYTES: usize = 32 << 10;
/// A command that follows the calls asks again well within this time.
const FOLLOWED_FOR: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RecentCall {
    /// Higher for a later call of the same engine.
    pub id: u32,
    #[ts(type = "string")]
    pub time: Timestamp,
    pub host: String,
    pub workspace: Option<String>,
    /// As the host called it.
    pub name: String,
    /// `None` for a tool of the router's own, or an unknown one.
    pub server: Option<String>,
    /// JSON as the host sent it, with known secrets masked, and cut at 32 KiB.
    pub arguments: String,
    pub arguments_are_cut: bool,
    pub state: CallState,
    /// The same for what the host was answered.
    pub result: String,
    pub result_bytes: usize,
    pub duration_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum CallState {
    Running,
    Ok,
    Error,
    Cancelled,
}

pub(crate) struct RecentCalls {
    services: Arc<Services>,
    /// All that a call looks at while nothing is recorded.
    is_on: AtomicBool,
    state: Mutex<State>,
    pub changed: watch::Sender<()>,
}

#[derive(Default)]
struct State {
    is_switched_on: bool,
    followed_until: Option<Instant>,
    last_id: u32,
    calls: VecDeque<RecentCall>,
}

impl RecentCalls {
    pub fn new(services: &Arc<Services>) -> Arc<Self> {
        Arc::new(Self {
            services: services.clone(),
            is_on: AtomicBool::new(false),
            state: Mutex::default(),
            changed: watch::Sender::new(()),
        })
    }

    pub fn is_on(&self) -> bool {
        self.is_on.load(Ordering::Relaxed)
    }

    pub fn is_switched_on(&self) -> bool {
        self.state.lock().is_switched_on
    }

    pub fn switch(&self, on: bool) {
        self.update(|state| state.is_switched_on = on);
    }

    /// Keeps the recording on for a moment, so that it ends by itself with a command that is killed.
    pub fn follow(self: &Arc<Self>) {
        let (this, until) = (self.clone(), Instant::now() + FOLLOWED_FOR);
        self.update(|state| state.followed_until = Some(until));
        self.services.spawn(async move {
            tokio::time::sleep_until(until.into()).await;
            this.update(|state| _ = state.followed_until.take_if(|latest| *latest == until));
        });
    }

    /// Oldest first.
    pub fn since(&self, id: u32) -> Vec<RecentCall> {
        let calls = &self.state.lock().calls;
        calls.iter().filter(|call| call.id > id).cloned().collect()
    }

    /// `None` while nothing is recorded.
    pub(super) fn begin(&self, call: &Call) -> Option<Recording<'_>> {
        if !self.is_on() {
            return None;
        }
        let view = call.session.view();
        let arguments = call.arguments.as_ref().map_or("{}", |it| it.get());
        let mut recent = RecentCall {
            id: 0,
            time: Timestamp::now(),
            host: view.viewer.label().to_owned(),
            workspace: (view.viewer.workspace.first_folder()).map(|it| it.display().to_string()),
            name: self.kept(&call.name),
            server: (view.resolve(&call.name)).map(|it| view.tool(it).names.server.to_string()),
            arguments: self.kept(arguments),
            arguments_are_cut: arguments.len() > KEPT_BYTES,
            state: CallState::Running,
            result: String::new(),
            result_bytes: 0,
            duration_ms: 0.0,
        };
        let mut id = 0;
        self.update(|state| {
            state.last_id += 1;
            (id, recent.id) = (state.last_id, state.last_id);
            state.calls.push_back(recent);
            state
                .calls
                .drain(..state.calls.len().saturating_sub(KEPT_CALLS));
        });
        let (calls, began) = (self, Instant::now());
        Some(Recording { calls, id, began })
    }

    /// A secret that the cut would split is masked too.
    fn kept(&self, text: &str) -> String {
        let start = &text[..text.floor_char_boundary(KEPT_BYTES + 2 * MAX_SECRET_BYTES)];
        let masked = self.services.redactor.mask(start);
        masked[..masked.floor_char_boundary(KEPT_BYTES)].to_owned()
    }

    /// When the recording ends, all of it is forgotten.
    fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        change(&mut state);
        let is_on = state.is_switched_on || state.followed_until.is_some();
        if !is_on {
            state.calls = VecDeque::new();
        }
        if self.is_on.swap(is_on, Ordering::Relaxed) != is_on {
            self.services.status_changed();
        }
        self.changed.send_replace(());
    }
}

/// Dropped before it ends, the call was cancelled.
pub(super) struct Recording<'a> {
    calls: &'a RecentCalls,
    id: u32,
    began: Instant,
}

impl Recording<'_> {
    pub fn end(&self, outcome: &Outcome) {
        let error;
        let (state, text) = match outcome {
            Ok(result) if is_error(result) => (CallState::Error, result.get()),
            Ok(result) => (CallState::Ok, result.get()),
            Err(refusal) => {
                error = crate::wire::json(refusal);
                (CallState::Error, error.get())
            }
        };
        self.finish(state, text);
    }

    fn finish(&self, state: CallState, result: &str) {
        let kept = self.calls.kept(result);
        self.calls.update(|all| {
            let mut running = all
                .calls
                .iter_mut()
                .filter(|it| it.state == CallState::Running);
            if let Some(call) = running.rfind(|call| call.id == self.id) {
                (call.state, call.result, call.result_bytes) = (state, kept, result.len());
                // The call may have started its server, and so made more secrets known.
                call.arguments = self.calls.kept(&call.arguments);
                call.duration_ms = self.began.elapsed().as_secs_f64() * 1e3;
            }
        });
    }
}

impl Drop for Recording<'_> {
    fn drop(&mut self) {
        self.finish(CallState::Cancelled, "");
    }
}
