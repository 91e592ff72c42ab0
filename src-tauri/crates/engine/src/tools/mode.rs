//! How a viewer is given the tools: `smartRouting` and `listing`, with `auto` worked out.

use mcp_router_config::{ListingMode, searches_tools_itself};

use super::own;
use crate::catalogue::View;
use crate::search::ListSize;

/// Up to here, all definitions cost the model no more than a routed list and a search do.
const AUTO_BYTES: usize = 64 << 10;
/// Windsurf takes 100 tools in all, and VS Code 128.
const AUTO_TOOLS: usize = 90;
/// Codex drops the whole list past 2,048.
const AUTO_TOOLS_WITH_OWN_SEARCH: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    /// The tools that fit the request, and the router's own.
    Routed,
    /// Every tool, and `find_tools`.
    All,
    /// Every tool, and nothing else: smart routing is off.
    Plain,
}

impl Mode {
    pub fn of(view: &View) -> Self {
        let config = &view.snapshot.applied.config;
        let client = view.viewer.client.as_deref();
        let all_fit = || {
            let bytes = view
                .tools
                .iter()
                .map(|tool| view.tool(*tool).tool.definition.get().len());
            match host_searches(view) {
                true => view.tools.len() <= AUTO_TOOLS_WITH_OWN_SEARCH,
                false => view.tools.len() <= AUTO_TOOLS && bytes.sum::<usize>() <= AUTO_BYTES,
            }
        };
        match client.map(|client| config.listing_for(client)) {
            _ if !config.smart_routing => Self::Plain,
            Some(ListingMode::All) => Self::All,
            Some(ListingMode::Auto) if all_fit() => Self::All,
            _ => Self::Routed,
        }
    }
}

/// Whether the viewer keeps a tool's definition from its model until its own search has found it.
pub(super) fn host_searches(view: &View) -> bool {
    (view.viewer.client.as_deref()).is_some_and(searches_tools_itself)
}

pub(crate) fn size_of_list(view: &View) -> ListSize {
    let mode = Mode::of(view);
    let room = || {
        (view.snapshot.applied.config.max_tools).saturating_sub(own::listed_in(mode, view).count())
    };
    ListSize {
        cap: (mode == Mode::Routed).then(room),
        own_tokens: own::tokens(view, mode),
    }
}
