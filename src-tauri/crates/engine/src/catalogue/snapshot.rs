//! Every enabled tool of every backend at one moment. It never changes.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use mcp_router_config::Entry;

use super::index::LazyIndex;
use super::policy::is_read_only;
use super::presented::{holds_instructions, is_accepted, present};
use super::{Access, ToolRef, free_name};
use crate::backend::{Backend, Listing, Tool};
use crate::changes::Source;
use crate::services::Applied;

/// A rough figure for JSON under the common tokenizers.
pub(crate) const BYTES_PER_TOKEN: usize = 4;

pub(crate) struct Snapshot {
    pub generation: u64,
    pub applied: Arc<Applied>,
    pub backends: Vec<Arc<Backend>>,
    pub servers: Vec<Server>,
    /// Numbered server after server, as in the index.
    pub tools: Vec<ListedTool>,
    pub index: Arc<LazyIndex>,
    /// The tools whose `_meta` asks something of hosts.
    pub(super) marked: Vec<usize>,
    pub(super) by_name: HashMap<Arc<str>, Vec<usize>>,
}

/// A backend with one list of tools. If its workspaces list different tools, it is several servers.
pub(crate) struct Server {
    pub backend: Arc<Backend>,
    pub entry: Arc<Entry>,
    pub listing: Arc<Listing>,
    pub tools: Range<usize>,
    /// Its tools that wait for the user to accept them, by its own names.
    pub held: Vec<Arc<str>>,
    holds_instructions: bool,
    /// Nothing in its list waits for the user.
    pub(super) is_accepted: bool,
}

impl Server {
    pub fn instructions(&self) -> &str {
        match self.holds_instructions {
            true => "",
            false => &self.listing.greeting.instructions,
        }
    }
}

pub(crate) struct ListedTool {
    pub server: usize,
    pub names: ToolRef,
    pub tool: Arc<Tool>,
    pub always_include: bool,
    pub(super) for_everyone: Access,
    pub read_only: bool,
}

impl ListedTool {
    pub fn tokens(&self) -> usize {
        self.tool.definition.get().len() / BYTES_PER_TOKEN
    }
}

impl Snapshot {
    /// Why every tool is held, worded for the model.
    pub fn fault_note(&self) -> Option<String> {
        let fault = self.backends.first()?.changes_fault()?;
        Some(format!(
            "MCP Router holds every tool until the user mends this: {fault}"
        ))
    }

    pub(super) fn new(
        generation: u64,
        applied: Arc<Applied>,
        backends: Vec<Arc<Backend>>,
        reserved_names: &[&str],
        previous: Option<&Self>,
    ) -> Self {
        let (mut servers, mut tools) = (Vec::<Server>::new(), Vec::<ListedTool>::new());
        let mut by_name = HashMap::<Arc<str>, Vec<usize>>::new();
        let config = &applied.config;
        for backend in &backends {
            let (entry, first_server) = (backend.entry(), servers.len());
            for listing in backend.listings() {
                if servers[first_server..]
                    .iter()
                    .any(|server| server.listing.tools == listing.tools)
                {
                    continue;
                }
                let (first_tool, mut held) = (tools.len(), Vec::new());
                let record = backend.compare(&entry, &listing, Source::Stored);
                for own in &listing.tools.valid {
                    let Some(tool) = &present(config, &entry, record.as_deref(), own) else {
                        held.push(own.name.clone());
                        continue;
                    };
                    let for_everyone = Access::for_everyone(config, &entry, tool);
                    if for_everyone.is_hidden() {
                        continue;
                    }
                    let shown = entry.shown_name(&tool.name);
                    // A host may have rules for the tool that has this name by right.
                    let is_usurped = shown != &*tool.name
                        && (listing.tools.valid.iter())
                            .any(|it| &*it.name == shown && entry.shown_name(shown) == shown);
                    let may_share = |holder: &ListedTool| {
                        let held_by = servers.get(holder.server).map_or(&entry, |it| &it.entry);
                        holder.names.server == backend.name && holder.names.tool == tool.name
                            || are_of_two_projects(&entry, held_by)
                    };
                    let is_free = |name: &str| {
                        let mut holders = by_name.get(name).into_iter().flatten();
                        !(reserved_names.contains(&name)
                            || is_usurped && name == entry.tool_name(shown))
                            && holders.all(|holder| may_share(&tools[*holder]))
                    };
                    let name: Arc<str> = free_name(&entry, shown, is_free).into();
                    by_name.entry(name.clone()).or_default().push(tools.len());
                    tools.push(ListedTool {
                        server: servers.len(),
                        names: ToolRef {
                            server: backend.name.clone(),
                            tool: tool.name.clone(),
                            name,
                        },
                        always_include: config.always_include.covers(&entry, &tool.name),
                        for_everyone,
                        read_only: is_read_only(&entry, tool),
                        tool: tool.clone(),
                    });
                }
                servers.push(Server {
                    backend: backend.clone(),
                    entry: entry.clone(),
                    holds_instructions: holds_instructions(
                        config,
                        record.as_deref(),
                        &listing.greeting.instructions,
                    ),
                    held,
                    is_accepted: is_accepted(record.as_deref(), &listing),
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
            marked: (0..tools.len())
                .filter(|it| !tools[*it].tool.marks.is_empty())
                .collect(),
            generation,
            applied,
            backends,
            servers,
            tools,
            index,
            by_name,
        }
    }
}

/// No viewer sees both where their names could meet.
fn are_of_two_projects(one: &Entry, other: &Entry) -> bool {
    let both = one.project_folder().zip(other.project_folder());
    both.is_some_and(|(one, other)| one != other)
}
