//! One server on its way from its hosts to the router.

use mcp_router_config::Entry;
use serde_json::{Map, Value};

use super::ImportAction;
use super::sources::Source;
use crate::Host;
use crate::rules::{Rules, ServerRules};

/// One server, however many hosts have it.
pub(super) struct Move {
    pub key: String,
    pub parts: Vec<Part>,
    pub action: ImportAction,
    /// Why it stays.
    pub reason: Option<String>,
    /// Its name in router.json.
    pub name: String,
    /// The router's entry, with its tokens still in it.
    pub entry: Value,
    pub backend: Option<Entry>,
    /// The backend of router.json that takes its place.
    pub existing: Option<Entry>,
    pub dropped: Vec<String>,
    /// The ids of the tokens that go to the keyring.
    pub secrets: Vec<String>,
}

/// What one host has of a server.
pub(super) struct Part {
    pub source: Source,
    /// The keys of its entry that only the host understands.
    pub extras: Map<String, Value>,
    pub rules: ServerRules,
}

/// Each host of an import, with its rules.
pub(super) type HostRules = Vec<(&'static Host, Rules)>;

impl Move {
    pub fn is_moving(&self) -> bool {
        matches!(self.action, ImportAction::Add | ImportAction::AlreadyThere)
    }

    pub fn is_enabled(&self) -> bool {
        self.backend.as_ref().is_none_or(|backend| backend.enabled)
    }

    /// Whether it will be on behind the router, which may have it already.
    pub fn ends_enabled(&self) -> bool {
        (self.existing.as_ref()).map_or(self.is_enabled(), |existing| existing.enabled)
    }

    pub fn in_workspace(&self) -> bool {
        self.entry["inWorkspace"] == true
    }

    /// Whether the backend that takes its place has started at home so far.
    pub fn moves_into_workspace(&self) -> bool {
        self.in_workspace() && self.existing.as_ref().is_some_and(|it| !it.in_workspace())
    }

    /// The project that it will be limited to.
    pub fn workspace(&self) -> Option<&str> {
        let is_global = (self.existing.as_ref()).is_some_and(|it| it.workspaces.is_empty());
        self.source().project.as_deref().filter(|_| !is_global)
    }

    pub fn parts_from(&self, host: &Host) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |it| it.source.host == host)
    }

    pub fn is_from(&self, host: &Host) -> bool {
        self.parts_from(host).next().is_some()
    }

    pub fn source(&self) -> &Source {
        &self.parts[0].source
    }

    pub fn stay(&mut self, reason: impl Into<String>) {
        self.action = ImportAction::Stay;
        self.reason = Some(reason.into());
    }

    pub fn new(part: Part) -> Self {
        Self {
            key: part.source.key(),
            action: ImportAction::Add,
            reason: None,
            name: part.source.name.clone(),
            entry: part.source.entry.clone(),
            backend: None,
            existing: None,
            dropped: Vec::new(),
            secrets: Vec::new(),
            parts: vec![part],
        }
    }

    /// Takes in the same server from another entry. Profiles keep it off where it was off.
    pub fn absorb(&mut self, other: Self) {
        let in_workspace = self.in_workspace() || other.in_workspace();
        if other.is_enabled() && !self.is_enabled() {
            (self.entry, self.backend) = (other.entry, other.backend);
        }
        if in_workspace {
            self.entry["inWorkspace"] = true.into();
        }
        self.parts.extend(other.parts);
        let new_keys: Vec<_> = other
            .dropped
            .into_iter()
            .filter(|key| !self.dropped.contains(key))
            .collect();
        self.dropped.extend(new_keys);
    }

    /// Lets each entry get its own switch back, where the backend's says something else.
    pub fn settle_switches(&mut self) {
        let ends_enabled = self.ends_enabled();
        for part in &mut self.parts {
            match (part.rules.is_off_in_entry(), ends_enabled) {
                (true, true) => _ = part.extras.insert("disabled".to_owned(), true.into()),
                (true, false) => part.rules.leave_switch_to_backend(),
                (false, false) => part.extras.extend(
                    ["enabled", "disabled"]
                        .map(|key| (key.to_owned(), part.source.entry[key].clone())),
                ),
                (false, true) => {}
            }
        }
    }
}
