//! Hosts' names: their ids, what they give in their MCP `clientInfo`, and what they call a tool.

/// The first seven of [`ALL_HOST_IDS`].
pub const HOST_IDS: [&str; 7] = [
    "cursor",
    "claude-desktop",
    "claude-code",
    "vscode",
    "windsurf",
    "gemini-cli",
    "codex",
];

/// The ids that `connect` and a backend's `hosts` take.
pub const ALL_HOST_IDS: &[&str] = &[
    "cursor",
    "claude-desktop",
    "claude-code",
    "vscode",
    "windsurf",
    "gemini-cli",
    "codex",
    "opencode",
    "kilo-code",
    "zed",
    "copilot-cli",
    "cline",
    "kiro",
    "antigravity",
    "qwen-code",
    "junie",
    "factory-droid",
    "amp",
    "warp",
    "lm-studio",
    "crush",
    "goose",
    "continue",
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

/// The same, but only as whole words, since "amplify" is not Amp.
const CLIENT_WORDS: &[(&str, &str)] = &[
    ("opencode", "opencode"),
    ("kilo", "kilo-code"),
    ("kilocode", "kilo-code"),
    ("zed", "zed"),
    ("copilotcli", "copilot-cli"),
    ("githubcopilotdeveloper", "copilot-cli"),
    ("cline", "cline"),
    ("kiro", "kiro"),
    ("antigravity", "antigravity"),
    ("qwen", "qwen-code"),
    ("junie", "junie"),
    ("factorycli", "factory-droid"),
    ("factorydroid", "factory-droid"),
    ("amp", "amp"),
    ("warp", "warp"),
    ("lmstudio", "lm-studio"),
    ("crush", "crush"),
    ("goose", "goose"),
    ("continue", "continue"),
];

/// Gemini CLI cuts the middle out of a longer name.
const GEMINI_NAME_CHARS: usize = 63;

/// The id of a known host, from its client name, its display name or the id itself.
///
/// ```
/// # use mcp_router_config::host_id;
/// assert_eq!(host_id("cursor-vscode"), Some("cursor"));
/// assert_eq!(host_id("Visual Studio Code - Insiders"), Some("vscode"));
/// assert_eq!(host_id("amp-mcp-client"), Some("amp"));
/// assert_eq!(host_id("amplify-agent"), None);
/// ```
pub fn host_id(client_name: &str) -> Option<&'static str> {
    let name = client_name.to_lowercase();
    let mut plain = String::new();
    for word in name.split(|c: char| !c.is_alphanumeric()) {
        plain += word;
        let by_start = CLIENT_NAMES
            .iter()
            .find(|(start, _)| plain.starts_with(start));
        let by_words = || CLIENT_WORDS.iter().find(|(words, _)| plain == *words);
        if let Some((_, id)) = by_start.or_else(by_words) {
            return Some(id);
        }
    }
    None
}

/// What a host's model must call a tool that the entry `router` lists.
///
/// ```
/// # use mcp_router_config::host_tool_name;
/// assert_eq!(host_tool_name("claude-code", "a__b-c"), "mcp__router__a__b-c");
/// assert_eq!(host_tool_name("codex", "a__b-c"), "mcp__router__a__b_c");
/// assert_eq!(host_tool_name("gemini-cli", "a__b-c"), "mcp_router_a__b-c");
/// assert_eq!(host_tool_name("opencode", "a__b-c"), "router_a__b-c");
/// assert_eq!(host_tool_name("cursor", "a__b-c"), "a__b-c");
/// assert_eq!(
///     host_tool_name("gemini-cli", "github__list_repository_security_advisories_for_an_org"),
///     "mcp_router_github__list_reposi...security_advisories_for_an_org"
/// );
/// ```
pub fn host_tool_name(host_id: &str, tool: &str) -> String {
    match host_id {
        "claude-code" => format!("mcp__router__{tool}"),
        "codex" => format!("mcp__router__{tool}").replace('-', "_"),
        "gemini-cli" => without_middle(format!("mcp_router_{tool}")),
        "opencode" => format!("router_{tool}"),
        _ => tool.to_owned(),
    }
}

fn without_middle(name: String) -> String {
    const KEPT: usize = (GEMINI_NAME_CHARS - "...".len()) / 2;
    let length = name.chars().count();
    if length <= GEMINI_NAME_CHARS {
        return name;
    }
    let end: String = name.chars().skip(length - KEPT).collect();
    format!("{name:.KEPT$}...{end}")
}
