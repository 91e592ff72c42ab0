//! Which hosts share a copy of a backend, and which copies should exist.

use std::sync::Arc;

use super::instance::Instance;
use super::{Backend, State};
use crate::workspace::{Viewer, Workspace};

/// Whom a copy serves. The default is everybody without a copy of their own.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Scope {
    pub workspace: Workspace,
    pub connection: Option<u64>,
}

impl State {
    /// Whether there is a copy for each workspace or connection.
    pub(super) fn is_divided(&self) -> bool {
        self.uses_workspace || self.known.asks_for_roots || !self.entry.shared
    }

    pub(super) fn scope_for(&self, viewer: &Viewer) -> Scope {
        if !self.is_divided() {
            return Scope::default();
        }
        Scope {
            workspace: viewer.workspace.clone(),
            connection: viewer.connection.filter(|_| !self.entry.shared),
        }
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
        state.uses_workspace || state.known.asks_for_roots || !state.entry.workspaces.is_empty()
    }

    /// Starts the copies whose lists are unknown, and ends those whose last host has left.
    pub fn reconcile(self: &Arc<Self>) {
        if self.cache.is_none() {
            return; // It is on trial, and has no hosts.
        }
        let is_divided = self.state.lock().is_divided();
        let viewers = if is_divided {
            self.viewers()
        } else {
            Vec::new()
        };
        let mut state = self.state.lock();
        let mut wanted: Vec<_> = viewers
            .iter()
            .map(|viewer| state.scope_for(viewer))
            .collect();
        if !is_divided {
            wanted = vec![Scope::default()];
        }
        state.retire(|instance| match instance.scope() {
            // Hosts without a folder come and go, as every stateless HTTP request does: theirs stays.
            scope if scope == Scope::default() && instance.is_worth_keeping() => false,
            scope => !wanted.contains(&scope),
        });
        for scope in wanted {
            if !state.knows(&scope.workspace) && !state.lacks_folder(&scope) {
                self.instance(&mut state, scope);
            }
        }
    }

    /// For a user who wants to see the tools of a backend that no host has needed yet.
    pub fn start_if_unlisted(self: &Arc<Self>) {
        let mut state = self.state.lock();
        if state.known.latest().is_none() && state.instances.is_empty() && !state.uses_workspace {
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
                connection: None,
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
