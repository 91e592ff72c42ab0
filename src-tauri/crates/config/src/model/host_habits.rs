//! What hosts do by themselves, where the router has to act on it.

use super::host_names::names_host;

/// A host's servers inherit the folder in which it was started, or its window's.
const START_SERVERS_IN_PROJECT: &[&str] = &[
    "amp",
    "claude-code",
    "codex",
    "continue",
    "copilot-cli",
    "crush",
    "factory-droid",
    "gemini-cli",
    "goose",
    "junie",
    "kilo-code",
    "kiro",
    "opencode",
    "qwen-code",
    "vscode",
    "zed",
];

/// Cursor is said to as well, but it was never measured.
const SEARCH_TOOLS_THEMSELVES: &[&str] = &["claude-code", "codex"];

/// Whether the folder in which this host starts a server is the user's project. The host is given
/// by its id or client name.
pub fn starts_servers_in_project(client_name: &str) -> bool {
    (START_SERVERS_IN_PROJECT.iter()).any(|id| names_host(id, client_name))
}

/// Whether this host keeps tools' definitions from its model until a search of its own finds them.
///
/// ```
/// # use mcp_router_config::searches_tools_itself;
/// assert!(searches_tools_itself("codex-mcp-client"));
/// assert!(!searches_tools_itself("cursor-vscode"));
/// ```
pub fn searches_tools_itself(client_name: &str) -> bool {
    (SEARCH_TOOLS_THEMSELVES.iter()).any(|id| names_host(id, client_name))
}
