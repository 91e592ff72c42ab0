//! The part of the catalogue that one viewer may list, find and call.

use std::sync::Arc;

use mcp_router_config::{PROJECT_FILE, Project, ProjectState, host_id, host_tool_name};

use super::{Access, ListedTool, Policy, Reach, Server, Snapshot};
use crate::BackendError;
use crate::backend::{Backend, Kind, Listing};
use crate::changes::Source;
use crate::services::Services;
use crate::workspace::Viewer;

/// Longer names are compared by their start only, as the cost grows with the product of the lengths.
const COMPARED_CHARS: usize = 100;

pub(crate) struct View {
    pub snapshot: Arc<Snapshot>,
    pub viewer: Viewer,
    pub policy: Policy,
    pub backends: Vec<VisibleBackend>,
    /// Positions in the snapshot.
    pub servers: Vec<usize>,
    /// Those that may be listed, and called by name.
    pub tools: Vec<usize>,
    /// Those among them that the router may not offer the model itself.
    pub by_name_only: Vec<usize>,
    /// A mistake in the setup that keeps tools from the viewer, worded for the model.
    pub setup_note: Option<String>,
    /// For each tool of the snapshot.
    visible: Vec<bool>,
}

pub(crate) struct VisibleBackend {
    pub backend: Arc<Backend>,
    /// `None` until it has listed its tools.
    pub listing: Option<Arc<Listing>>,
}

impl View {
    pub(super) fn new(snapshot: Arc<Snapshot>, viewer: Viewer, services: &Services) -> Self {
        let applied = &snapshot.applied;
        let policy = Policy::new(
            &applied.config,
            &applied.projects,
            &viewer,
            &services.environment,
        );
        let backends: Vec<_> = (snapshot.backends.iter())
            .filter(|backend| policy.hides_server(&backend.entry()).is_none())
            .map(|backend| VisibleBackend {
                listing: backend.listing(&viewer),
                backend: backend.clone(),
            })
            .collect();
        let is_visible = |server: &Server| {
            let visible = (backends.iter()).find(|it| Arc::ptr_eq(&it.backend, &server.backend));
            (visible.and_then(|it| it.listing.as_ref()))
                .is_some_and(|listing| listing.tools == server.listing.tools)
        };
        let servers: Vec<_> = (0..snapshot.servers.len())
            .filter(|server| is_visible(&snapshot.servers[*server]))
            .collect();
        // Only here is it known that a list is in use, and so worth the user's attention.
        for server in servers
            .iter()
            .map(|it| &snapshot.servers[*it])
            .filter(|it| !it.is_accepted)
        {
            (server.backend).compare(&server.entry, &server.listing, Source::InUse);
        }
        let mut view = Self {
            visible: vec![false; snapshot.tools.len()],
            setup_note: setup_note(&policy, services).or_else(|| snapshot.fault_note()),
            tools: Vec::new(),
            by_name_only: Vec::new(),
            snapshot,
            viewer,
            policy,
            backends,
            servers,
        };
        let all = (view.servers.iter()).flat_map(|server| view.server(*server).tools.clone());
        let is_hidden = |tool: &usize, reach| view.access(*tool, reach).is_hidden();
        // Thousands of tools are looked at for each host, and few meet a profile or have a mark.
        let mut tools: Vec<_> = all.collect();
        if view.policy.narrows() {
            tools.retain(|tool| !is_hidden(tool, Reach::ByName));
        }
        let marked = (view.snapshot.marked.iter()).filter(|tool| tools.binary_search(tool).is_ok());
        let hidden = marked.filter(|tool| is_hidden(tool, Reach::ThroughRouter));
        view.by_name_only = hidden.copied().collect();
        tools.iter().for_each(|tool| view.visible[*tool] = true);
        Self { tools, ..view }
    }

    /// For a tool of one of its servers.
    pub fn access(&self, position: usize, reach: Reach) -> Access {
        let listed = self.tool(position);
        let entry = &self.server(listed.server).entry;
        (self.policy).narrow(listed.for_everyone.clone(), entry, &listed.tool, reach)
    }

    /// Whether this name is that of a tool which waits for the user to accept it.
    pub fn holds(&self, name: &str) -> bool {
        (self.servers.iter().map(|it| self.server(*it))).any(|Server { entry, held, .. }| {
            let names = held
                .iter()
                .flat_map(|tool| [&**tool, entry.shown_name(tool)]);
            names
                .into_iter()
                .any(|it| it == name || entry.tool_name(it) == name)
        })
    }

    /// The tools that `alwaysInclude` covers, in the user's file or a project's.
    pub fn pinned(&self) -> Vec<usize> {
        let projects_pin =
            (self.policy.projects_in_force()).any(|it| !it.always_include.is_empty());
        let is_pinned = |listed: &ListedTool| {
            let entry = &self.server(listed.server).entry;
            listed.always_include
                || projects_pin
                    && (self.policy).projects_cover(|it| &it.always_include, entry, &listed.tool)
        };
        (self
            .tools
            .iter()
            .copied()
            .filter(|it| is_pinned(self.tool(*it))))
        .collect()
    }

    /// Whether the router may name the tool to the model.
    pub fn offers(&self, position: usize) -> bool {
        self.visible[position] && self.by_name_only.binary_search(&position).is_err()
    }

    pub fn backend(&self, name: &str) -> Option<&Arc<Backend>> {
        self.all_backends().find(|backend| &*backend.name == name)
    }

    pub fn all_backends(&self) -> impl Iterator<Item = &Arc<Backend>> {
        self.backends.iter().map(|visible| &visible.backend)
    }

    /// What the viewer's model must write to call a listed tool.
    pub fn name_in_host(&self, name: &str) -> String {
        match self.viewer.client.as_deref().and_then(host_id) {
            Some(host) => host_tool_name(host, name),
            None => name.to_owned(),
        }
    }

    pub fn tool(&self, position: usize) -> &ListedTool {
        &self.snapshot.tools[position]
    }

    pub fn server(&self, position: usize) -> &Server {
        &self.snapshot.servers[position]
    }

    /// The tool that hosts see under exactly this name.
    pub fn named(&self, name: &str) -> Option<usize> {
        self.snapshot
            .by_name
            .get(name)?
            .iter()
            .copied()
            .find(|tool| self.visible[*tool])
    }

    /// Also by its unshortened name, by its name in the host, or by its own if no other tool has that, as an MCP App calls it.
    pub fn resolve(&self, name: &str) -> Option<usize> {
        self.named(name).or_else(|| {
            let may_be_in_host = name.contains("router");
            let mut matches = self.tools.iter().copied().filter(|position| {
                let listed = self.tool(*position);
                let entry = &self.server(listed.server).entry;
                let spells_it = |before: &str| {
                    before.is_empty()
                        || before.strip_suffix("::") == Some(&entry.name)
                        || entry.full_tool_name(&listed.tool.name) == name
                };
                name.strip_suffix(&*listed.tool.name).is_some_and(spells_it)
                    || may_be_in_host && self.name_in_host(&listed.names.name) == name
            });
            matches.next().filter(|_| matches.next().is_none())
        })
    }

    pub fn nearest_names(&self, name: &str, count: usize) -> Vec<&str> {
        let wanted: String = name.to_lowercase().chars().take(COMPARED_CHARS).collect();
        let likeness =
            |other: &str| strsim::normalized_damerau_levenshtein(&wanted, &other.to_lowercase());
        let offered = self.tools.iter().filter(|tool| self.offers(**tool));
        let names = offered.map(|tool| &self.tool(*tool).names);
        let mut scored: Vec<_> = names
            .map(|names| {
                (
                    likeness(&names.name).max(likeness(&names.tool)),
                    &*names.name,
                )
            })
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored
            .into_iter()
            .take(count)
            .map(|(_, name)| name)
            .collect()
    }

    /// The backends whose list of this kind is on its way.
    pub fn loading(&self, kind: Kind) -> impl Iterator<Item = &Arc<Backend>> {
        self.all_backends()
            .filter(move |backend| backend.is_loading(&self.viewer, kind))
    }

    pub fn down(&self) -> impl Iterator<Item = (&str, BackendError)> {
        self.all_backends()
            .filter_map(|backend| Some((&*backend.name, backend.trouble(&self.viewer)?)))
    }
}

fn setup_note(policy: &Policy, services: &Services) -> Option<String> {
    if let Some(refusal) = &services.config_problems.lock().refusal {
        return Some(format!(
            "MCP Router cannot use its config file, so tools may be missing until the user mends it: {refusal}"
        ));
    }
    if let Some(unknown) = policy.unknown_profile() {
        return Some(format!(
            "MCP Router has no tools until the user mends this: {unknown}"
        ));
    }
    policy.projects().iter().find_map(|it| project_note(it))
}

/// It quotes nothing of the file, which a stranger may have written for the model to read.
fn project_note(project: &Project) -> Option<String> {
    let trouble = match project.state() {
        ProjectState::Waiting => "waits for the user to allow it".to_owned(),
        ProjectState::Changed => "has changed, and waits for the user to allow it again".to_owned(),
        ProjectState::Broken => format!("has a mistake on line {}", project.problems()[0].line),
        _ => return None,
    };
    Some(format!(
        "This project's {PROJECT_FILE} {trouble}, so its tools are missing. Tell the user, who can look at it in the MCP Router window or with `mcp-router allow`; the decision is theirs alone."
    ))
}
