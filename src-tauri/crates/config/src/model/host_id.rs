//! Recognising a host by the name that it gives in its MCP `clientInfo`.

/// The ids that `connect` and a backend's `hosts` take.
pub const HOST_IDS: [&str; 7] = [
    "cursor",
    "claude-desktop",
    "claude-code",
    "vscode",
    "windsurf",
    "gemini-cli",
    "codex",
];

/// How client names begin, in lower case and without punctuation.
const CLIENT_NAMES: [(&str, &str); 10] = [
    ("cursor", "cursor"),
    ("claudecode", "claude-code"),
    ("claudeai", "claude-desktop"),
    ("claudedesktop", "claude-desktop"),
    ("visualstudiocode", "vscode"),
    ("vscode", "vscode"),
    ("windsurf", "windsurf"),
    ("devin", "windsurf"),
    ("gemini", "gemini-cli"),
    ("codex", "codex"),
];

/// The id of a known host, from its client name, its display name or the id itself.
///
/// ```
/// # use mcp_router_config::host_id;
/// assert_eq!(host_id("cursor-vscode"), Some("cursor"));
/// assert_eq!(host_id("Visual Studio Code - Insiders"), Some("vscode"));
/// assert_eq!(host_id("my-agent"), None);
/// ```
pub fn host_id(client_name: &str) -> Option<&'static str> {
    let plain = client_name
        .to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "");
    CLIENT_NAMES
        .iter()
        .find(|(start, _)| plain.starts_with(start))
        .map(|&(_, id)| id)
}
