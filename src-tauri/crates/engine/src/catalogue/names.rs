//! The names of tools and prompts.

use std::sync::Arc;

use mcp_router_config::{Backend, tool_prefix};

/// A backend's tool, however it was reached: by name, or through a meta-tool.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ToolRef {
    /// The backend's name in router.json.
    pub server: Arc<str>,
    /// The tool's name on that backend.
    pub tool: Arc<str>,
    /// The name that hosts see, such as `github__create_issue`.
    pub name: Arc<str>,
}

/// The usual name of a tool or a prompt; if that is taken, one with its backend's name, then with a number too.
pub(crate) fn free_name(entry: &Backend, own_name: &str, is_free: impl Fn(&str) -> bool) -> String {
    let usual = entry.tool_name(own_name);
    if is_free(&usual) {
        return usual;
    }
    let prefix = entry
        .prefix
        .clone()
        .unwrap_or_else(|| tool_prefix(&entry.name));
    let prefixed = Backend {
        prefix: Some(prefix),
        ..entry.clone()
    };
    let numbered = (2..).map(|number: u32| prefixed.tool_name(&format!("{own_name}_{number}")));
    std::iter::once(prefixed.tool_name(own_name))
        .chain(numbered)
        .find(|name| is_free(name))
        .unwrap_or(usual)
}
