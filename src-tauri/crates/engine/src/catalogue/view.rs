//! The part of the catalogue that one viewer may list, find and call.

use std::sync::Arc;

use super::{Catalogue, ListedTool, Server};
use crate::BackendError;
use crate::backend::{Backend, Kind, Listing};
use crate::workspace::Viewer;

/// Longer names are compared by their start only, as the cost grows with the product of the lengths.
const COMPARED_CHARS: usize = 100;

pub(crate) struct View {
    pub catalogue: Arc<Catalogue>,
    pub viewer: Viewer,
    pub backends: Vec<Seen>,
    /// Positions in the catalogue.
    pub servers: Vec<usize>,
    pub tools: Vec<usize>,
    /// For each tool of the catalogue.
    pub visible: Vec<bool>,
}

pub(crate) struct Seen {
    pub backend: Arc<Backend>,
    /// `None` until it has listed its tools.
    pub listing: Option<Arc<Listing>>,
}

impl View {
    pub fn new(catalogue: Arc<Catalogue>, viewer: Viewer) -> Self {
        let admitted = catalogue
            .backends
            .iter()
            .filter(|backend| backend.admits(&viewer));
        let backends: Vec<_> = admitted
            .map(|backend| Seen {
                listing: backend.listing(&viewer),
                backend: backend.clone(),
            })
            .collect();
        let is_seen = |server: &Server| {
            let seen = backends
                .iter()
                .find(|seen| Arc::ptr_eq(&seen.backend, &server.backend));
            seen.and_then(|seen| seen.listing.as_ref())
                .is_some_and(|listing| listing.tools == server.listing.tools)
        };
        let servers: Vec<_> = (0..catalogue.servers.len())
            .filter(|server| is_seen(&catalogue.servers[*server]))
            .collect();
        let tools: Vec<_> = servers
            .iter()
            .flat_map(|server| catalogue.servers[*server].tools.clone())
            .collect();
        let mut visible = vec![false; catalogue.tools.len()];
        tools.iter().for_each(|tool| visible[*tool] = true);
        Self {
            catalogue,
            viewer,
            backends,
            servers,
            tools,
            visible,
        }
    }

    pub fn tool(&self, position: usize) -> &ListedTool {
        &self.catalogue.tools[position]
    }

    pub fn server(&self, position: usize) -> &Server {
        &self.catalogue.servers[position]
    }

    /// The tool that hosts see under exactly this name.
    pub fn named(&self, name: &str) -> Option<usize> {
        self.catalogue
            .by_name
            .get(name)?
            .iter()
            .copied()
            .find(|tool| self.visible[*tool])
    }

    /// Also by its unshortened name, or by its own if no other tool has that, as an MCP App calls it.
    pub fn resolve(&self, name: &str) -> Option<usize> {
        self.named(name).or_else(|| {
            let mut matches = self.tools.iter().copied().filter(|position| {
                let listed = self.tool(*position);
                name.strip_suffix(&*listed.tool.name).is_some_and(|before| {
                    let entry = &self.server(listed.server).entry;
                    before.is_empty()
                        || before.strip_suffix("::") == Some(&entry.name)
                        || entry.full_tool_name(&listed.tool.name) == name
                })
            });
            matches.next().filter(|_| matches.next().is_none())
        })
    }

    pub fn nearest_names(&self, name: &str, count: usize) -> Vec<&str> {
        let wanted: String = name.to_lowercase().chars().take(COMPARED_CHARS).collect();
        let likeness =
            |other: &str| strsim::normalized_damerau_levenshtein(&wanted, &other.to_lowercase());
        let names = self.tools.iter().map(|tool| &self.tool(*tool).names);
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
        self.backends
            .iter()
            .map(|seen| &seen.backend)
            .filter(move |backend| backend.is_loading(&self.viewer, kind))
    }

    pub fn down(&self) -> impl Iterator<Item = (&str, BackendError)> {
        self.backends
            .iter()
            .filter_map(|seen| Some((&*seen.backend.name, seen.backend.trouble(&self.viewer)?)))
    }
}
