//! The first seven rows of the table.

use super::{DAY_SECONDS, Hook, HookFormat, Host, OnWindows, Place, USUAL, Variables, WAITS_A_DAY};
use crate::rules::Format;

const GEMINI_SETTINGS: &[Place] = &[
    Place::Variable("GEMINI_CLI_HOME", ".gemini/settings.json"),
    Place::Home(".gemini/settings.json"),
];

/// The first seven of [`Host::all`].
pub static HOSTS: [Host; 7] = [
    Host {
        id: "cursor",
        name: "Cursor",
        reload: "In Cursor's MCP settings, switch \"router\" off and on again.",
        rules: Format::Cursor,
        oauth_callback: Some(("http://localhost:PORT/callback", Some(8787))),
        files: &[Place::Home(".cursor/mcp.json")],
        project_file: Some(".cursor/mcp.json"),
        stays_routed: true,
        variables: Variables::Editor,
        hook: Some(Hook {
            files: &[Place::Home(".cursor/hooks.json")],
            event: "beforeSubmitPrompt",
            format: HookFormat::Flat,
            timeout: 5,
            on_windows: OnWindows::PowerShell,
            approval: None,
        }),
        ..USUAL
    },
    Host {
        id: "claude-desktop",
        name: "Claude Desktop",
        reload: "Quit Claude Desktop and open it again.",
        files: &[
            Place::Packaged("Claude_", "Claude/claude_desktop_config.json"),
            Place::Config("Claude/claude_desktop_config.json"),
        ],
        ..USUAL
    },
    Host {
        id: "claude-code",
        name: "Claude Code",
        reload: "Start a new Claude Code session, or reconnect \"router\" under /mcp.",
        passes_variables: true,
        rules: Format::Claude,
        oauth_callback: Some(("http://localhost:PORT/callback", None)),
        files: &[
            Place::Variable("CLAUDE_CONFIG_DIR", ".claude.json"),
            Place::Home(".claude.json"),
        ],
        project_file: Some(".mcp.json"),
        variables: Variables::Braced,
        typed: true,
        starts_in_project: true,
        hook: Some(Hook {
            files: &[
                Place::Variable("CLAUDE_CONFIG_DIR", "settings.json"),
                Place::Home(".claude/settings.json"),
            ],
            event: "UserPromptSubmit",
            format: HookFormat::Grouped,
            timeout: 5,
            on_windows: OnWindows::Arguments,
            approval: None,
        }),
        ..USUAL
    },
    Host {
        id: "vscode",
        name: "VS Code",
        reload: "In VS Code, run \"MCP: List Servers\" and restart \"router\".",
        oauth_callback: Some(("http://127.0.0.1:PORT/", Some(33418))),
        files: &[Place::Config("Code/User/mcp.json")],
        servers_key: "servers",
        project_file: Some(".vscode/mcp.json"),
        variables: Variables::Editor,
        typed: true,
        starts_in_project: true,
        ..USUAL
    },
    Host {
        id: "windsurf",
        name: "Windsurf",
        reload: "In Windsurf, press Refresh in the list of MCP servers.",
        files: &[
            Place::XdgOrAppData("devin/mcp_config.json", "devin/mcp_config.json"),
            Place::Home(".codeium/windsurf/mcp_config.json"),
        ],
        variables: Variables::Editor,
        url_key: "serverUrl",
        project_file: Some(".devin/mcp_config.json"),
        ..USUAL
    },
    Host {
        id: "gemini-cli",
        name: "Gemini CLI",
        reload: "Start a new Gemini CLI session.",
        rules: Format::Gemini,
        files: GEMINI_SETTINGS,
        project_file: Some(".gemini/settings.json"),
        variables: Variables::Shell,
        starts_in_project: true,
        waits: WAITS_A_DAY,
        hook: Some(Hook {
            files: GEMINI_SETTINGS,
            event: "BeforeAgent",
            format: HookFormat::Grouped,
            timeout: 5000,
            on_windows: OnWindows::PowerShell,
            approval: None,
        }),
        ..USUAL
    },
    Host {
        id: "codex",
        name: "Codex",
        reload: "Start a new Codex session.",
        rules: Format::Codex,
        oauth_callback: Some(("http://127.0.0.1:PORT/callback", None)),
        files: &[
            Place::Variable("CODEX_HOME", "config.toml"),
            Place::Home(".codex/config.toml"),
        ],
        servers_key: "mcp_servers",
        project_file: Some(".codex/config.toml"),
        variables: Variables::Keys,
        starts_in_project: true,
        waits: &[
            ("startup_timeout_sec", 30),
            ("tool_timeout_sec", DAY_SECONDS),
        ],
        hook: Some(Hook {
            files: &[
                Place::Variable("CODEX_HOME", "hooks.json"),
                Place::Home(".codex/hooks.json"),
            ],
            event: "UserPromptSubmit",
            format: HookFormat::Grouped,
            timeout: 5,
            on_windows: OnWindows::SecondCommand,
            approval: Some(
                "Adding the hook also marks it as trusted in Codex. To review it, type /hooks in Codex.",
            ),
        }),
        ..USUAL
    },
];
