//! A configured server: what it lists, and the copies of it that run.

mod all;
mod cached;
mod caller;
mod error;
mod fetch;
mod follow;
mod forward;
mod handshake;
mod inbound;
mod instance;
mod last_failure;
mod launch;
mod listing;
mod log;
mod marks;
mod overrides;
mod pace;
mod pause;
mod process;
mod renewal;
mod repair;
mod report;
mod sandbox;
mod scope;
mod session;
mod span;
mod supervisor;
mod tasks;
#[cfg(test)]
pub(crate) mod testing;
mod tool;
mod transport;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use mcp_router_config::{Entry, ResolveError};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

pub(crate) use all::{Backends, Common, Newcomers};
pub(crate) use caller::{AttachedHost, Caller, Envelope, User};
pub(crate) use error::Failure;
pub(crate) use follow::Follower;
pub(crate) use instance::Lease;
pub(crate) use last_failure::LastFailure;
pub(crate) use listing::{Item, Kind, Listing};
pub(crate) use overrides::with_fixed_arguments;
pub(crate) use tasks::Tasks;
pub(crate) use tool::Tool;

use crate::BackendError;
use crate::cache_file::CacheFile;
use crate::changes::{Record, Seen, Source};
use crate::services::Services;
use crate::workspace::Viewer;
use cached::cache_for;
use instance::Instance;
use listing::KnownLists;
use log::Log;
use scope::Scope;

const SAVE_EVERY: Duration = Duration::from_secs(60 * 60);

pub(crate) struct Backend {
    pub name: Arc<str>,
    pub log: Arc<Log>,
    services: Arc<Services>,
    common: Arc<Common>,
    /// `None` for an entry that is only being tried.
    cache: Option<CacheFile>,
    state: Mutex<State>,
}

struct State {
    /// Replaced in place by an edit that needs no restart.
    entry: Arc<Entry>,
    uses_workspace: bool,
    /// The variables whose values are the host's.
    variable_names: BTreeSet<String>,
    known: KnownLists,
    /// The lists came from an earlier form of the entry, and stand in until this one answers.
    inherited: bool,
    /// When a copy last listed its tools, for this engine or an earlier one.
    listed_at: Option<SystemTime>,
    has_listed: bool,
    instances: Vec<Arc<Instance>>,
    /// Each fires when an earlier copy has ended, and so freed its ports and locks.
    predecessors: Vec<CancellationToken>,
    closed: bool,
}

impl Backend {
    /// Leaves no trace in the cache.
    pub fn on_trial(common: &Arc<Common>, entry: Entry) -> Arc<Self> {
        Self::new(common, entry, None)
    }

    fn new(common: &Arc<Common>, entry: Entry, cache: Option<CacheFile>) -> Arc<Self> {
        Arc::new(Self {
            name: entry.name.as_str().into(),
            log: Arc::new(Log::new(common.services.redactor.clone())),
            services: common.services.clone(),
            common: common.clone(),
            state: Mutex::new(State {
                uses_workspace: entry.uses_workspace(),
                variable_names: entry.variable_names(),
                entry: Arc::new(entry),
                known: KnownLists::default(),
                inherited: false,
                listed_at: None,
                has_listed: false,
                instances: Vec::new(),
                predecessors: Vec::new(),
                closed: false,
            }),
            cache,
        })
    }

    /// Stops this backend, and returns the one that takes its place.
    pub fn succeed_with(&self, entry: Entry) -> Arc<Self> {
        let cache = cache_for(&self.services, &entry);
        let successor = Self::new(&self.common, entry, Some(cache));
        let predecessors = self.close();
        let mut known = self.state.lock().known.clone();
        known.asks_for_roots &= self.entry().transport == successor.entry().transport;
        let mut state = successor.state.lock();
        (state.predecessors, state.known, state.inherited) = (predecessors, known, true);
        drop(state);
        successor
    }

    pub fn entry(&self) -> Arc<Entry> {
        self.state.lock().entry.clone()
    }

    pub fn set_entry(&self, entry: Entry) {
        self.state.lock().entry = Arc::new(entry);
    }

    /// Stops every copy for good. The tokens fire as the copies end.
    pub fn close(&self) -> Vec<CancellationToken> {
        let mut state = self.state.lock();
        state.closed = true;
        state.stop_all();
        state.predecessors.clone()
    }

    /// Starts every copy afresh, or one if there is none.
    pub fn restart(self: &Arc<Self>) {
        let mut state = self.state.lock();
        let mut scopes: Vec<_> = state
            .instances
            .iter()
            .map(|instance| instance.scope())
            .collect();
        if scopes.is_empty() && !state.uses_workspace {
            scopes.push(Scope::default());
        }
        state.stop_all();
        for scope in scopes {
            self.instance(&mut state, scope);
        }
    }

    /// The copy for this viewer, started if need be, and kept running while the lease is held.
    pub async fn acquire(self: &Arc<Self>, viewer: &Viewer) -> Result<Lease, BackendError> {
        let told = self.with_its_variables(viewer).await?;
        let viewer = told.as_ref().unwrap_or(viewer);
        loop {
            let claim = {
                let mut state = self.state.lock();
                let scope = state.scope_for(viewer);
                if state.lacks_folder(&scope) {
                    return Err(ResolveError::NeedsWorkspace.into());
                }
                self.instance(&mut state, scope)
                    .ok_or_else(BackendError::stopped)?
                    .claim()
            };
            // While it started, it may have been replaced, or asked for roots and gone to another workspace.
            if let Some(lease) = claim.into_lease().await?
                && lease.instance().scope() == self.state.lock().scope_for(viewer)
            {
                return Ok(lease);
            }
        }
    }

    /// The copy for this viewer, only if it is running.
    pub fn running(&self, viewer: &Viewer) -> Option<Lease> {
        self.state.lock().find(viewer)?.lease_if_running()
    }

    fn instance(self: &Arc<Self>, state: &mut State, scope: Scope) -> Option<Arc<Instance>> {
        if state.closed || scope.awaits_variables {
            return None;
        }
        if let Some(existing) = state
            .instances
            .iter()
            .find(|instance| instance.scope() == scope)
        {
            return Some(existing.clone());
        }
        let instance = Arc::new(Instance::new(scope));
        state.instances.push(instance.clone());
        state.predecessors.retain(|ended| !ended.is_cancelled());
        let supervisor =
            supervisor::supervise(self.clone(), instance.clone(), state.predecessors.clone());
        self.services
            .background
            .spawn_on(supervisor, &self.services.runtime);
        self.services.status_changed();
        Some(instance)
    }

    pub fn listing(&self, viewer: &Viewer) -> Option<Arc<Listing>> {
        let state = self.state.lock();
        let own = state.listing_for(&state.scope_for(viewer));
        own.or_else(|| state.known.latest().filter(|_| viewer.client.is_none()))
            .cloned()
    }

    /// What it lists in each workspace.
    pub fn listings(&self) -> Vec<Arc<Listing>> {
        self.state.lock().known.listings().cloned().collect()
    }

    /// Changes what a copy's workspace lists, and tells hosts and the cache if that made a difference.
    fn record(self: &Arc<Self>, instance: &Instance, change: impl FnOnce(&mut Listing)) {
        let mut state = self.state.lock();
        if !state.holds(instance) {
            return;
        }
        if std::mem::take(&mut state.inherited) {
            state.known.forget_lists();
        }
        let was_due = state
            .listed_at
            .is_none_or(|at| at.elapsed().unwrap_or(SAVE_EVERY) >= SAVE_EVERY);
        let is_first = !std::mem::replace(&mut state.has_listed, true);
        let before = state.known.of(&instance.scope()).cloned();
        let changed = state.known.update(instance.scope(), change);
        if let Some(now) = (state.known.of(&instance.scope())).filter(|_| self.cache.is_some()) {
            let is_same =
                before.is_some_and(|it| it.tools == now.tools && it.greeting == now.greeting);
            self.compare(
                &state.entry,
                now,
                if is_same {
                    Source::InUse
                } else {
                    Source::Fresh
                },
            );
        }
        // The file's age is the lists' age, so it is written again even if they are the same.
        if changed || is_first || was_due {
            state.listed_at = Some(SystemTime::now());
            drop(state);
            self.save_lists();
        }
        if changed {
            self.services.lists_changed();
        }
    }

    /// With what the user has accepted. `None` if all of it is trusted.
    pub fn compare(&self, entry: &Entry, listing: &Listing, source: Source) -> Option<Arc<Record>> {
        let tools = listing.tools.valid.iter().map(|tool| Seen {
            name: &tool.name,
            digest: tool.meaning,
            definition: &tool.definition,
        });
        (self.common.changes).notice(entry, &listing.greeting.instructions, tools, source)
    }

    pub fn changes_fault(&self) -> Option<String> {
        self.common.changes.fault()
    }

    fn forget_inherited_lists(&self) {
        let mut state = self.state.lock();
        if std::mem::take(&mut state.inherited) {
            state.known.forget_lists();
            self.services.lists_changed();
        }
    }
}

impl State {
    fn lacks_folder(&self, scope: &Scope) -> bool {
        self.uses_workspace && scope.workspace.is_empty()
    }

    fn find(&self, viewer: &Viewer) -> Option<&Arc<Instance>> {
        let scope = self.scope_for(viewer);
        self.instances
            .iter()
            .find(|instance| instance.scope() == scope)
    }

    fn holds(&self, instance: &Instance) -> bool {
        self.instances
            .iter()
            .any(|held| std::ptr::eq(held.as_ref(), instance))
    }

    /// A server that only starts in the workspace is taken to list the same in a new one.
    fn listing_for(&self, scope: &Scope) -> Option<&Arc<Listing>> {
        let elsewhere = || self.known.latest().filter(|_| self.entry.in_workspace());
        self.known.of(scope).or_else(elsewhere)
    }

    fn knows(&self, scope: &Scope) -> bool {
        let is_whole = |listing: &Arc<Listing>| Kind::ALL.into_iter().all(|kind| listing.has(kind));
        !self.inherited && self.listing_for(scope).is_some_and(is_whole)
    }

    fn stop_all(&mut self) {
        for instance in self.instances.drain(..) {
            instance.stop.cancel();
            self.predecessors.push(instance.ended.clone());
        }
    }
}
