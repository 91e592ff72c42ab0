//! Everything that differs from one host to the next.

use mcp_router_config::host_id;

use crate::HostError;

#[derive(Debug, PartialEq, Eq)]
pub struct Host {
    /// What `connect` and a backend's `hosts` call it.
    pub id: &'static str,
    pub name: &'static str,
    /// How to make it read its file and fetch the tool list again.
    pub reload: &'static str,
    /// Where its file may be. The last is used when none exists. A `.toml` file is TOML.
    pub(crate) files: &'static [Place],
    pub(crate) servers_key: &'static str,
    /// The file, within a project, that holds the project's own servers.
    pub(crate) project_file: Option<&'static str>,
    pub(crate) variables: Variables,
    /// The key that holds the address of a Streamable HTTP server.
    pub(crate) url_key: &'static str,
    /// Whether its entries say their `type`.
    pub(crate) typed: bool,
    /// Whether it starts servers in the open folder, and not in the home folder.
    pub(crate) starts_in_project: bool,
    pub(crate) hook: Option<Hook>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Home(&'static str),
    /// In the OS config folder.
    Config(&'static str),
    /// In the folder that a variable names, if it is set.
    Variable(&'static str, &'static str),
    /// In the copy of the config folder that Windows keeps for an MSIX package.
    Packaged(&'static str, &'static str),
}

/// How an entry refers to an environment variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variables {
    /// `${env:NAME}`, along with `${workspaceFolder}` and the like, as in the router.
    Editor,
    /// `${NAME}` and `${NAME:-default}`.
    Braced,
    /// `$NAME` as well.
    Shell,
    /// It cannot.
    None,
    /// Through keys of their own, such as `env_vars`.
    Keys,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Hook {
    pub files: &'static [Place],
    pub event: &'static str,
    pub format: HookFormat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HookFormat {
    /// The event lists commands.
    Flat,
    /// The event lists groups, each with its `hooks`.
    Grouped,
}

pub static HOSTS: [Host; 7] = [
    Host {
        id: "cursor",
        name: "Cursor",
        reload: "In Cursor's MCP settings, switch \"router\" off and on again.",
        files: &[Place::Home(".cursor/mcp.json")],
        servers_key: "mcpServers",
        project_file: Some(".cursor/mcp.json"),
        variables: Variables::Editor,
        url_key: "url",
        typed: false,
        starts_in_project: false,
        hook: Some(Hook {
            files: &[Place::Home(".cursor/hooks.json")],
            event: "beforeSubmitPrompt",
            format: HookFormat::Flat,
        }),
    },
    Host {
        id: "claude-desktop",
        name: "Claude Desktop",
        reload: "Quit Claude Desktop and open it again.",
        files: &[
            Place::Packaged("Claude_", "Claude/claude_desktop_config.json"),
            Place::Config("Claude/claude_desktop_config.json"),
        ],
        servers_key: "mcpServers",
        project_file: None,
        variables: Variables::None,
        url_key: "url",
        typed: false,
        starts_in_project: false,
        hook: None,
    },
    Host {
        id: "claude-code",
        name: "Claude Code",
        reload: "Start a new Claude Code session, or reconnect \"router\" under /mcp.",
        files: &[
            Place::Variable("CLAUDE_CONFIG_DIR", ".claude.json"),
            Place::Home(".claude.json"),
        ],
        servers_key: "mcpServers",
        project_file: Some(".mcp.json"),
        variables: Variables::Braced,
        url_key: "url",
        typed: true,
        starts_in_project: true,
        hook: Some(Hook {
            files: &[
                Place::Variable("CLAUDE_CONFIG_DIR", "settings.json"),
                Place::Home(".claude/settings.json"),
            ],
            event: "UserPromptSubmit",
            format: HookFormat::Grouped,
        }),
    },
    Host {
        id: "vscode",
        name: "VS Code",
        reload: "In VS Code, run \"MCP: List Servers\" and restart \"router\".",
        files: &[Place::Config("Code/User/mcp.json")],
        servers_key: "servers",
        project_file: Some(".vscode/mcp.json"),
        variables: Variables::Editor,
        url_key: "url",
        typed: true,
        starts_in_project: true,
        hook: None,
    },
    Host {
        id: "windsurf",
        name: "Windsurf",
        reload: "In Windsurf, press Refresh in the list of MCP servers.",
        files: &[
            Place::Config("devin/mcp_config.json"),
            Place::Home(".codeium/windsurf/mcp_config.json"),
        ],
        servers_key: "mcpServers",
        project_file: None,
        variables: Variables::Editor,
        url_key: "serverUrl",
        typed: false,
        starts_in_project: false,
        hook: None,
    },
    Host {
        id: "gemini-cli",
        name: "Gemini CLI",
        reload: "Start a new Gemini CLI session.",
        files: &[Place::Home(".gemini/settings.json")],
        servers_key: "mcpServers",
        project_file: Some(".gemini/settings.json"),
        variables: Variables::Shell,
        url_key: "httpUrl",
        typed: false,
        starts_in_project: true,
        hook: None,
    },
    Host {
        id: "codex",
        name: "Codex",
        reload: "Start a new Codex session.",
        files: &[
            Place::Variable("CODEX_HOME", "config.toml"),
            Place::Home(".codex/config.toml"),
        ],
        servers_key: "mcp_servers",
        project_file: Some(".codex/config.toml"),
        variables: Variables::Keys,
        url_key: "url",
        typed: false,
        starts_in_project: true,
        hook: None,
    },
];

impl Host {
    pub fn with_id(id: &str) -> Result<&'static Self, HostError> {
        HOSTS
            .iter()
            .find(|host| host.id == id)
            .ok_or_else(|| HostError::UnknownHost { id: id.to_owned() })
    }

    /// The host that gives this name in its MCP `clientInfo`.
    pub fn for_client(client_name: &str) -> Option<&'static Self> {
        Self::with_id(host_id(client_name)?).ok()
    }
}
