//! The tools that one host is listed, and how that set follows its requests.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use mcp_router_config::{ToolList, host_id};
use mcp_router_telemetry::{Door, PickSource, RoutingEvent};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::find::MAX_LIMIT;
use super::tool_set::ToolSet;
use super::{Mode, ToolSession};
use crate::backend::Kind;
use crate::catalogue::View;
use crate::search::{Decision, Picker, Request, Search, decide};
use crate::wire::Json;

/// They fetch a changed list at once, but do not hold the model's next request back for it.
const HOSTS_THAT_RELIST: [&str; 3] = ["gemini-cli", "kilo-code", "opencode"];
/// For such a host to take in the list that it has fetched.
const INTAKE: Duration = Duration::from_millis(100);

pub(crate) struct Listed {
    state: Mutex<State>,
    /// The digest of the set that the host last fetched.
    fetched: watch::Sender<Option<u64>>,
    /// Fires when a query or another workspace may have changed the list.
    pub changed: watch::Sender<()>,
}

#[derive(Default)]
struct State {
    /// As it was when the host attached, so that calls leave the list alone.
    most_used: Arc<[Arc<str>]>,
    /// Set for 2026-07-28, where the list must be the same for every connection and request.
    is_fixed: bool,
    /// The latest query, with the servers that the router model picked for it.
    query: Option<(String, Vec<String>)>,
    query_has_steps: bool,
    current: Option<Arc<ToolSet>>,
    is_stale: bool,
    offered: HashSet<Arc<str>>,
    /// Those of them that only a lesson brought.
    offered_by_lesson: HashSet<Arc<str>>,
    last_ranking: Vec<Arc<str>>,
}

/// How a host came to know a tool.
pub(super) struct Standing {
    pub offered: bool,
    pub by_lesson: bool,
    /// Its place in the last routing.
    pub rank: Option<u32>,
}

impl Listed {
    pub(super) fn new(search: &Search) -> Self {
        let state = State {
            most_used: search.usage.most_used(),
            ..State::default()
        };
        Self {
            state: Mutex::new(state),
            fetched: watch::Sender::new(None),
            changed: watch::Sender::new(()),
        }
    }

    pub fn set_fixed(&self, is_fixed: bool) {
        self.state.lock().is_fixed = is_fixed;
    }

    /// Whether a setting or a server has changed the list since the host last fetched it.
    pub fn is_stale(&self) -> bool {
        self.state.lock().is_stale
    }

    pub(super) fn standing_of(&self, name: &Arc<str>) -> Standing {
        let state = self.state.lock();
        let place = state.last_ranking.iter().position(|ranked| ranked == name);
        Standing {
            offered: state.offered.contains(name),
            by_lesson: state.offered_by_lesson.contains(name),
            rank: place.map(|place| place as u32 + 1),
        }
    }

    fn follows_queries(&self, view: &View) -> bool {
        view.snapshot.applied.config.tool_list == ToolList::Dynamic
            && !self.state.lock().is_fixed
            && Mode::of(view) == Mode::Routed
    }
}

impl ToolSession {
    /// Takes in a routing of which the model has seen the first `limit` results, for each step.
    pub async fn follow(&self, decision: &Decision, limit: usize) {
        let (view, listed) = (&decision.view, &self.listed);
        let best = (decision.ranked.iter().take(MAX_LIMIT))
            .map(|it| view.tool(it.tool).names.name.clone());
        let follows = !decision.is_narrowed && listed.follows_queries(&self.view());
        let set = if follows {
            Some(ToolSet::new(self, decision, None).await)
        } else {
            None
        };
        let mut state = listed.state.lock();
        state.last_ranking = best.collect();
        for tool in decision.shown(limit) {
            let name = &view.tool(tool).names.name;
            let is_new = state.offered.insert(name.clone());
            if !decision.owes_to_lesson(tool, limit) {
                state.offered_by_lesson.remove(name);
            } else if is_new {
                state.offered_by_lesson.insert(name.clone());
            }
        }
        if let Some(set) = set {
            let by_model = decision.event.pick_source == Some(PickSource::Llm);
            let picked = if by_model {
                decision.event.servers.clone()
            } else {
                Vec::new()
            };
            state.query = decision.query.clone().map(|query| (query, picked));
            state.query_has_steps = !decision.steps().is_empty();
            state.current = Some(Arc::new(set));
            listed.changed.send_replace(());
        }
    }

    /// Gives a host time to fetch a changed list, so that what was just found is in the model's next request.
    pub async fn wait_for_fetch(&self, patience: Duration) {
        let host = self.viewer().client.as_deref().and_then(host_id);
        if !host.is_some_and(|host| HOSTS_THAT_RELIST.contains(&host)) {
            return;
        }
        let (digest, mut fetched) = (self.list_digest().await, self.listed.fetched.subscribe());
        let is_behind = fetched.borrow().is_some_and(|known| known != digest);
        if is_behind && timeout(patience, fetched.changed()).await.is_ok() {
            sleep(INTAKE).await;
        }
    }

    pub async fn list_digest(&self) -> u64 {
        self.tool_set().await.digest
    }

    /// The answer to `tools/list`, and its digest.
    pub async fn list(&self) -> (Json, u64) {
        self.first_view(Kind::Tools).await;
        let set = self.tool_set().await;
        let mut state = self.listed.state.lock();
        state
            .offered
            .extend(set.tools().map(|listed| listed.names.name.clone()));
        let was_stale = std::mem::take(&mut state.is_stale);
        drop(state);
        let is_new = self.listed.fetched.send_replace(Some(set.digest)) != Some(set.digest);
        if was_stale {
            self.search.services.status_changed();
        }
        if let Some(event) = set.event.clone().filter(|_| is_new) {
            self.search.record(&set.view, event);
        }
        (set.to_json(self), set.digest)
    }

    /// Made again only when the host's view has changed.
    async fn tool_set(&self) -> Arc<ToolSet> {
        loop {
            let (view, before) = (self.view(), self.listed.state.lock().current.clone());
            if let Some(current) = before.as_ref().filter(|it| Arc::ptr_eq(&it.view, &view)) {
                return current.clone();
            }
            let decision = decide(&self.search, self.request_for_list(view)).await;
            // The query may have been a hook's prompt.
            let event = RoutingEvent {
                query: None,
                ..decision.event.clone()
            };
            let set = Arc::new(ToolSet::new(self, &decision, Some(event)).await);
            let mut state = self.listed.state.lock();
            if state.current.as_ref().map(Arc::as_ptr) != before.as_ref().map(Arc::as_ptr) {
                continue; // A query came in meanwhile.
            }
            if before.is_some_and(|before| before.digest != set.digest) {
                state.is_stale = self
                    .listed
                    .fetched
                    .borrow()
                    .is_some_and(|it| it != set.digest);
                self.search.services.status_changed();
            }
            return state.current.insert(set).clone();
        }
    }

    fn request_for_list(&self, view: Arc<View>) -> Request {
        let follows = self.listed.follows_queries(&view);
        let state = self.listed.state.lock();
        let (query, picked) = state.query.clone().filter(|_| follows).unzip();
        let most_used = match state.is_fixed {
            true => &self.search.usage.most_used_at_start,
            false => &state.most_used,
        };
        Request {
            picker: Picker::Earlier(picked.unwrap_or_default()),
            most_used: most_used.clone(),
            has_steps: state.query_has_steps,
            ..Request::new(view, Door::List, query.as_deref())
        }
    }
}
