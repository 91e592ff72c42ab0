//! What a backend is known to list, in each workspace.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::handshake::Greeting;
use super::scope::Scope;
use super::tool::Tools;
use crate::variables::Variables;
use crate::wire::Json;
use crate::workspace::Workspace;

/// The lists of a workspace that was last used before this many others are forgotten.
const KEPT_WORKSPACES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Prompts,
    Resources,
    Templates,
    Tools,
}

impl Kind {
    pub const COUNT: usize = 4;
    pub const ALL: [Self; Self::COUNT] =
        [Self::Prompts, Self::Resources, Self::Templates, Self::Tools];
    pub const BESIDES_TOOLS: [Self; 3] = [Self::Prompts, Self::Resources, Self::Templates];

    pub fn method(self) -> &'static str {
        [
            "prompts/list",
            "resources/list",
            "resources/templates/list",
            "tools/list",
        ][self as usize]
    }

    /// The member of the result that holds the items.
    pub fn member(self) -> &'static str {
        ["prompts", "resources", "resourceTemplates", "tools"][self as usize]
    }

    /// The member of an item that identifies it.
    pub fn key(self) -> &'static str {
        ["name", "uri", "uriTemplate", "name"][self as usize]
    }

    pub fn capability(self) -> &'static str {
        ["prompts", "resources", "resources", "tools"][self as usize]
    }
}

/// A prompt, a resource or a template.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Item {
    pub key: String,
    pub definition: Json,
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        self.definition.get() == other.definition.get()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Listing {
    pub greeting: Greeting,
    pub tools: Arc<Tools>,
    /// Fetched after the tools, so that a slow list of resources holds up no call.
    others: [Option<Arc<[Item]>>; 3],
    /// What was left out of those, or repaired.
    other_warnings: [Vec<String>; 3],
}

impl Listing {
    pub fn has(&self, kind: Kind) -> bool {
        kind == Kind::Tools
            || !self.greeting.offers(kind.capability())
            || self.others[kind as usize].is_some()
    }

    pub fn items(&self, kind: Kind) -> &[Item] {
        self.others[kind as usize]
            .as_deref()
            .filter(|_| self.greeting.offers(kind.capability()))
            .unwrap_or_default()
    }

    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.tools
            .warnings
            .iter()
            .chain(self.other_warnings.iter().flatten())
    }

    /// `None` is a fetch that failed, which keeps what was known.
    pub(super) fn set_items(&mut self, kind: Kind, fetched: Option<(Vec<Item>, Vec<String>)>) {
        let known = &mut self.others[kind as usize];
        match fetched {
            Some((items, warnings)) => {
                *known = Some(items.into());
                self.other_warnings[kind as usize] = warnings;
            }
            None => *known = Some(known.take().unwrap_or_default()),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct KnownLists {
    pub asks_for_roots: bool,
    /// Oldest first. A backend with one copy for all has only the empty workspace.
    by_workspace: Vec<(Source, Arc<Listing>)>,
}

/// The copy that a listing came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
struct Source {
    workspace: Workspace,
    /// Values never reach the disk.
    #[serde(skip)]
    variables: Variables,
}

impl Source {
    fn is(&self, scope: &Scope) -> bool {
        self.workspace == scope.workspace && self.variables == scope.variables
    }
}

impl KnownLists {
    /// The copy's own, or else the latest of its workspace.
    pub fn of(&self, scope: &Scope) -> Option<&Arc<Listing>> {
        let in_workspace = || self.last_where(|source| source.workspace == scope.workspace);
        self.last_where(|source| source.is(scope))
            .or_else(in_workspace)
    }

    fn last_where(&self, matches: impl Fn(&Source) -> bool) -> Option<&Arc<Listing>> {
        let found = self.by_workspace.iter().rfind(|(it, _)| matches(it));
        found.map(|(_, listing)| listing)
    }

    pub fn last_folder(&self) -> Option<PathBuf> {
        let mut sources = self.by_workspace.iter().rev();
        sources.find_map(|(source, _)| source.workspace.first_folder())
    }

    pub fn latest(&self) -> Option<&Arc<Listing>> {
        self.listings().last()
    }

    pub fn listings(&self) -> impl Iterator<Item = &Arc<Listing>> {
        self.by_workspace.iter().map(|(_, listing)| listing)
    }

    /// Returns whether anything changed.
    pub fn update(&mut self, scope: Scope, change: impl FnOnce(&mut Listing)) -> bool {
        let before = self.last_where(|source| source.is(&scope));
        let mut listing = (self.of(&scope))
            .map(|listing| Listing::clone(listing))
            .unwrap_or_default();
        change(&mut listing);
        if before.is_some_and(|before| **before == listing) {
            return false;
        }
        // Workspaces mostly list the same tools, which are then held once.
        if let Some(same) = self.listings().find(|other| other.tools == listing.tools) {
            listing.tools = same.tools.clone();
        }
        self.by_workspace.retain(|(known, _)| !known.is(&scope));
        if self.by_workspace.len() == KEPT_WORKSPACES {
            self.by_workspace.remove(0);
        }
        let source = Source {
            workspace: scope.workspace,
            variables: scope.variables,
        };
        self.by_workspace.push((source, Arc::new(listing)));
        true
    }

    pub fn move_shared_list_to(&mut self, workspace: Workspace) {
        for (source, _) in &mut self.by_workspace {
            if source.workspace.is_empty() {
                source.workspace = workspace.clone();
            }
        }
    }

    pub fn forget_lists(&mut self) {
        self.by_workspace.clear();
    }
}
