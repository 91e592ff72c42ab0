//! Which hosts share a copy of a backend, and which copies should exist.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::instance::Instance;
use super::{Backend, State};
use crate::BackendError;
use crate::variables::Variables;
use crate::workspace::{Viewer, Workspace};

const VARIABLES_WAIT: Duration = Duration::from_secs(5);

/// Whom a copy serves. The default is everybody without a copy of their own.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Scope {
    pub workspace: Workspace,
    pub connection: Option<u64>,
    pub variables: Variables,
    /// The host has yet to say them. No copy has such a scope.
    pub awaits_variables: bool,
}

impl State {
    /// Whether there is a copy for each workspace or connection.
    pub(super) fn is_divided(&self) -> bool {
        self.follows_workspace() || !self.entry.shared
    }

    fn follows_workspace(&self) -> bool {
        let entry = &self.entry;
        self.uses_workspace
            || entry.in_workspace()
            || entry.project_folder().is_some()
            || self.known.asks_for_roots
    }

    pub(super) fn scope_for(&self, viewer: &Viewer) -> Scope {
        let variables = viewer.variables.of(&self.variable_names);
        let mut scope = Scope {
            awaits_variables: variables.is_none(),
            variables: variables.unwrap_or_default(),
            ..Scope::default()
        };
        if self.is_divided() {
            scope.workspace = viewer.workspace.clone();
            scope.connection = viewer.connection.filter(|_| !self.entry.shared);
        }
        // The host's is for a project's own tools. One with no project often has a bare one.
        if self.entry.in_workspace() && scope.workspace.is_empty() {
            scope.variables.0.remove("PATH");
        }
        scope
    }

    fn retire(&mut self, is_unwanted: impl Fn(&Instance) -> bool) {
        for instance in self
            .instances
            .extract_if(.., |instance| is_unwanted(instance))
        {
            instance.retire();
            // One that is finishing a call may take minutes, and nothing should wait for that.
            if instance.stop.is_cancelled() {
                self.predecessors.push(instance.ended.clone());
            }
        }
    }
}

impl Backend {
    /// The attached hosts that may use it, and have said where they work.
    fn viewers(&self) -> Vec<Viewer> {
        let (hosts, entry) = (self.common.hosts.lock().clone(), self.entry());
        hosts
            .iter()
            .filter_map(|host| host.viewer_of(&entry))
            .collect()
    }

    pub fn depends_on_workspace(&self) -> bool {
        let state = self.state.lock();
        state.follows_workspace() || !state.entry.workspaces.is_empty()
    }

    /// The viewer anew, if the entry is so new that its host had not yet been asked for the variables.
    pub(super) async fn with_its_variables(
        &self,
        viewer: &Viewer,
    ) -> Result<Option<Viewer>, BackendError> {
        let is_told = |viewer: &Viewer| !self.state.lock().scope_for(viewer).awaits_variables;
        if is_told(viewer) {
            return Ok(None);
        }
        let told = || Some(self.common.host(viewer.connection?)?.viewer()).filter(is_told);
        let deadline = Instant::now() + VARIABLES_WAIT;
        (self.services.wait_until(deadline, || told().is_some())).await;
        let silent = "the host has not sent the variables that its entry names";
        (told().map(Some)).ok_or_else(|| BackendError::new("variables_unknown", silent))
    }

    /// Starts the copies whose lists are unknown, and ends those whose last host has left.
    pub fn reconcile(self: &Arc<Self>) {
        if self.cache.is_none() {
            return; // It is on trial, and has no hosts.
        }
        let state = self.state.lock();
        let (is_divided, has_variables) = (state.is_divided(), !state.variable_names.is_empty());
        drop(state);
        let viewers = if is_divided || has_variables {
            self.viewers()
        } else {
            Vec::new()
        };
        let mut state = self.state.lock();
        let mut wanted: Vec<_> = viewers
            .iter()
            .map(|viewer| state.scope_for(viewer))
            .collect();
        if !is_divided && wanted.is_empty() {
            wanted = vec![Scope::default()];
        }
        // Without a host's folder or variables it may be bound to fail, and to hide that theirs work.
        let is_in_the_way = |instance: &Instance| instance.error().is_some() && !wanted.is_empty();
        state.retire(|instance| match instance.scope() {
            // Hosts without a folder come and go, as every stateless HTTP request does: theirs stays.
            scope
                if scope == Scope::default()
                    && instance.is_worth_keeping()
                    && !is_in_the_way(instance) =>
            {
                false
            }
            scope => !wanted.contains(&scope),
        });
        for scope in wanted {
            if !state.knows(&scope) && !state.lacks_folder(&scope) {
                self.instance(&mut state, scope);
            }
        }
    }

    /// For a user who wants to see the tools of a backend that no host has needed yet.
    pub fn start_if_unlisted(self: &Arc<Self>) {
        let mut state = self.state.lock();
        let needs_folder = state.uses_workspace || state.entry.project_folder().is_some();
        if state.known.latest().is_none() && state.instances.is_empty() && !needs_folder {
            self.instance(&mut state, Scope::default());
        }
    }

    /// The roots for a copy that asks. A shared copy belongs to that workspace from then on.
    /// `None` if hosts of several workspaces have used it: it is replaced by one for each.
    pub(super) fn roots_for(
        self: &Arc<Self>,
        instance: &Instance,
        users: &[Workspace],
    ) -> Option<Workspace> {
        let first_host = self.viewers().into_iter().next();
        let mut state = self.state.lock();
        if state.is_divided() {
            return state.holds(instance).then(|| instance.scope().workspace);
        }
        state.known.asks_for_roots = true;
        let owner = users
            .first()
            .cloned()
            .or(first_host.map(|host| host.workspace))
            .unwrap_or_default();
        let undisputed = users.iter().all(|workspace| *workspace == owner);
        if undisputed {
            state.known.move_shared_list_to(owner.clone());
            instance.set_scope(Scope {
                workspace: owner.clone(),
                ..instance.scope()
            });
        } else {
            state.retire(|_| true);
        }
        drop(state);
        self.services.lists_changed();
        self.save_lists();
        self.reconcile();
        undisputed.then_some(owner)
    }

    /// Gives up an idle copy, unless a call has claimed it meanwhile.
    pub(super) fn release_if_unused(&self, instance: &Instance) -> bool {
        let mut state = self.state.lock();
        let unused = !instance.is_claimed();
        if unused {
            state
                .instances
                .retain(|held| !std::ptr::eq(held.as_ref(), instance));
            state.predecessors.push(instance.ended.clone());
        }
        unused
    }
}
