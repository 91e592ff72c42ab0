//! The definitions of the router's own three tools.

use std::sync::LazyLock;

use mcp_router_routing::Outline;
use serde_json::{Value, json};

use crate::catalogue::{BYTES_PER_TOKEN, View};

pub(super) const FIND_TOOLS: &str = "find_tools";
pub(super) const CALL_TOOL: &str = "call_tool";
pub(super) const CALL_READ_TOOL: &str = "call_read_tool";
pub(crate) const META_TOOLS: [&str; 3] = [FIND_TOOLS, CALL_TOOL, CALL_READ_TOOL];

pub(super) const DEFAULT_LIMIT: usize = 8;
pub(super) const MAX_LIMIT: usize = 50;
/// With more servers than this, the description only names them.
const MAX_DESCRIBED_SERVERS: usize = 40;
const TOKENS_PER_DESCRIBED_SERVER: usize = 25;

/// The servers, for the description of `find_tools`.
pub(super) fn server_list(view: &View, outline: &Outline) -> String {
    let servers = view
        .servers
        .iter()
        .copied()
        .filter(|server| !view.server(*server).tools.is_empty());
    let line = |server: usize| match &view.server(server).entry.name {
        name if view.servers.len() > MAX_DESCRIBED_SERVERS => format!("\n- {name}"),
        name => format!("\n- {name}: {}", outline.summary(server)),
    };
    servers.map(line).collect()
}

pub(super) fn definitions(server_list: &str) -> [Value; 3] {
    let find = json!({
        "name": FIND_TOOLS,
        "title": "Find tools",
        "description": format!(
            "Search all the tools of the servers below; most are not listed. Say what you want to do, in plain words, \
             and run a result with {CALL_TOOL}. Search for a tool's name to get its input schema.\nServers:{}",
            if server_list.is_empty() { " none yet" } else { server_list },
        ),
        "inputSchema": {
            "type": "object",
            "properties": {
                "query": { "type": "string", "description": "What you want to do, or a tool's name" },
                "limit": { "type": "integer", "minimum": 1, "maximum": MAX_LIMIT, "default": DEFAULT_LIMIT },
                "server": { "type": "string", "description": "Search only this server" },
            },
            "required": ["query"],
        },
        "annotations": { "readOnlyHint": true, "openWorldHint": false },
    });
    let call_schema = json!({
        "type": "object",
        "properties": {
            "name": { "type": "string", "description": "The tool's name, as find_tools gave it" },
            "arguments": { "type": "object", "description": "The tool's arguments", "additionalProperties": true },
        },
        "required": ["name"],
    });
    let call = json!({
        "name": CALL_TOOL,
        "title": "Call a tool",
        "description": format!("Run any tool that {FIND_TOOLS} found, whether or not it is listed."),
        "inputSchema": call_schema,
        "annotations": { "readOnlyHint": false, "destructiveHint": true },
    });
    let call_read = json!({
        "name": CALL_READ_TOOL,
        "title": "Call a read-only tool",
        "description": format!("Run a tool that {FIND_TOOLS} marked read-only. Prefer this to {CALL_TOOL}: it may need no approval."),
        "inputSchema": call_schema,
        "annotations": { "readOnlyHint": true },
    });
    [find, call, call_read]
}

/// An estimate of what the three cost the model.
pub(crate) fn meta_tool_tokens(view: &View) -> usize {
    static FIXED: LazyLock<usize> =
        LazyLock::new(|| json!(definitions("")).to_string().len() / BYTES_PER_TOKEN);
    *FIXED + view.servers.len().min(MAX_DESCRIBED_SERVERS) * TOKENS_PER_DESCRIBED_SERVER
}
