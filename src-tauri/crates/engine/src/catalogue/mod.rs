//! Every enabled tool of every backend, under the names that hosts see. A snapshot: it never changes.

mod index;
mod uris;
mod view;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use mcp_router_config::{Backend as Entry, tool_prefix};

pub(crate) use index::LazyIndex;
pub(crate) use uris::{Links, Owners};
pub(crate) use view::View;

use crate::backend::{Backend, Listing, Tool};
use crate::host::META_TOOLS;
use crate::plugins::ToolRef;
use crate::services::Settings;

/// A rough figure for JSON under the common tokenizers.
pub(crate) const BYTES_PER_TOKEN: usize = 4;

pub(crate) struct Catalogue {
    pub generation: u64,
    pub settings: Arc<Settings>,
    pub backends: Vec<Arc<Backend>>,
    pub servers: Vec<Server>,
    /// Numbered server after server, as in the index.
    pub tools: Vec<ListedTool>,
    pub index: Arc<LazyIndex>,
    by_name: HashMap<Arc<str>, Vec<usize>>,
}

/// A backend with one list of tools. If its workspaces list different tools, it is several servers.
pub(crate) struct Server {
    pub backend: Arc<Backend>,
    pub entry: Arc<Entry>,
    pub listing: Arc<Listing>,
    pub tools: Range<usize>,
}

pub(crate) struct ListedTool {
    pub server: usize,
    pub names: ToolRef,
    pub tool: Arc<Tool>,
    pub always_include: bool,
    pub confirm: bool,
    pub read_only: bool,
}

impl ListedTool {
    pub fn tokens(&self) -> usize {
        self.tool.definition.get().len() / BYTES_PER_TOKEN
    }
}

impl Catalogue {
    pub fn new(
        generation: u64,
        settings: Arc<Settings>,
        backends: Vec<Arc<Backend>>,
        previous: Option<&Self>,
    ) -> Self {
        let (mut servers, mut tools) = (Vec::<Server>::new(), Vec::<ListedTool>::new());
        let mut by_name = HashMap::<Arc<str>, Vec<usize>>::new();
        let config = &settings.config;
        for backend in &backends {
            let (entry, first_server) = (backend.entry(), servers.len());
            for listing in backend.listings() {
                if servers[first_server..]
                    .iter()
                    .any(|server| server.listing.tools == listing.tools)
                {
                    continue;
                }
                let first_tool = tools.len();
                for tool in listing
                    .tools
                    .valid
                    .iter()
                    .filter(|tool| !config.disabled_tools.matches(&entry, &tool.name))
                {
                    let is_free = |name: &str| {
                        let holder = by_name.get(name).map(|holders| &tools[holders[0]].names);
                        !META_TOOLS.contains(&name)
                            && holder.is_none_or(|holder| {
                                holder.server == backend.name && holder.tool == tool.name
                            })
                    };
                    let name: Arc<str> = free_name(&entry, &tool.name, is_free).into();
                    by_name.entry(name.clone()).or_default().push(tools.len());
                    tools.push(ListedTool {
                        server: servers.len(),
                        names: ToolRef {
                            server: backend.name.clone(),
                            tool: tool.name.clone(),
                            name,
                        },
                        always_include: config.always_include.matches(&entry, &tool.name),
                        confirm: config.confirm_tools.matches(&entry, &tool.name),
                        read_only: tool.read_only_hint || entry.lists_as_read_only(&tool.name),
                        tool: tool.clone(),
                    });
                }
                servers.push(Server {
                    backend: backend.clone(),
                    entry: entry.clone(),
                    listing,
                    tools: first_tool..tools.len(),
                });
            }
        }
        let index = LazyIndex::for_tools(
            &servers,
            &tools,
            config,
            previous.map(|previous| &previous.index),
        );
        Self {
            generation,
            settings,
            backends,
            servers,
            tools,
            index,
            by_name,
        }
    }
}

/// The usual name of a tool or a prompt; if that is taken, one with its backend's name, then with a number too.
pub(crate) fn free_name(entry: &Entry, own_name: &str, is_free: impl Fn(&str) -> bool) -> String {
    let usual = entry.tool_name(own_name);
    if is_free(&usual) {
        return usual;
    }
    let prefix = entry
        .prefix
        .clone()
        .unwrap_or_else(|| tool_prefix(&entry.name));
    let prefixed = Entry {
        prefix: Some(prefix),
        ..entry.clone()
    };
    let numbered = (2..).map(|number: u32| prefixed.tool_name(&format!("{own_name}_{number}")));
    std::iter::once(prefixed.tool_name(own_name))
        .chain(numbered)
        .find(|name| is_free(name))
        .unwrap_or(usual)
}
