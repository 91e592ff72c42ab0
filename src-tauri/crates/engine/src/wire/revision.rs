//! The protocol's revisions, and the `_meta` keys that replace the handshake in the newest.

/// Has no `initialize`, and its servers send no requests.
pub const MODERN: &str = "2026-07-28";
/// The revisions with a handshake, newest first. Being dates, revisions compare as text.
pub const LEGACY: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

pub const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
pub const CLIENT_INFO_KEY: &str = "io.modelcontextprotocol/clientInfo";
pub const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
pub const LOG_LEVEL_KEY: &str = "io.modelcontextprotocol/logLevel";
pub const SERVER_INFO_KEY: &str = "io.modelcontextprotocol/serverInfo";
pub const SUBSCRIPTION_KEY: &str = "io.modelcontextprotocol/subscriptionId";

/// Every revision that the router speaks, newest first.
pub fn supported() -> Vec<&'static str> {
    [MODERN].into_iter().chain(LEGACY).collect()
}

/// How the router introduces itself, to hosts and to backends.
pub fn implementation() -> serde_json::Value {
    serde_json::json!({ "name": "mcp-router", "title": "MCP Router", "version": env!("CARGO_PKG_VERSION") })
}
