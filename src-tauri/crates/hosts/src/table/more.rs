//! The table's rows after the first seven.

use super::Place::{Config, Home, IfPresent, Variable, Xdg, XdgOrAppData};
use super::{Host, USUAL, Variables, WAITS_A_DAY, shapes};
use crate::rules::Format;

pub(super) static MORE_HOSTS: &[Host] = &[
    Host {
        id: "opencode",
        name: "opencode",
        reload: "Start a new opencode session.",
        passes_variables: true,
        rules: Format::OpenCode("opencode"),
        oauth_callback: Some(("http://127.0.0.1:PORT/mcp/oauth/callback", Some(19876))),
        files: &[
            IfPresent(&Xdg("opencode/opencode.jsonc")),
            Xdg("opencode/opencode.json"),
        ],
        servers_key: "mcp",
        shape: &shapes::OPENCODE,
        project_file: Some("opencode.json"),
        waits: WAITS_A_DAY,
        starts_in_project: true,
        ..USUAL
    },
    Host {
        id: "kilo-code",
        name: "Kilo Code",
        reload: "Start a new Kilo Code session.",
        passes_variables: true,
        rules: Format::OpenCode("kilo"),
        oauth_callback: Some(("http://127.0.0.1:PORT/mcp/oauth/callback", Some(19876))),
        files: &[IfPresent(&Xdg("kilo/kilo.json")), Xdg("kilo/kilo.jsonc")],
        servers_key: "mcp",
        shape: &shapes::OPENCODE,
        waits: WAITS_A_DAY,
        starts_in_project: true,
        ..USUAL
    },
    Host {
        id: "zed",
        name: "Zed",
        reload: "In Zed's agent settings, switch \"router\" off and on again.",
        files: &[XdgOrAppData("zed/settings.json", "Zed/settings.json")],
        servers_key: "context_servers",
        shape: &shapes::ZED,
        project_file: Some(".zed/settings.json"),
        // The most that it takes.
        waits: &[("timeout", 600_000)],
        starts_in_project: true,
        ..USUAL
    },
    Host {
        id: "copilot-cli",
        name: "Copilot CLI",
        reload: "Start a new Copilot CLI session.",
        files: &[
            Variable("COPILOT_HOME", "mcp-config.json"),
            Home(".copilot/mcp-config.json"),
        ],
        shape: &shapes::COPILOT,
        variables: Variables::Shell,
        waits: WAITS_A_DAY,
        starts_in_project: true,
        ..USUAL
    },
    Host {
        id: "cline",
        name: "Cline",
        reload: "In Cline's list of MCP servers, restart \"router\".",
        rules: Format::Approving("autoApprove"),
        files: &[
            Home(".cline/data/settings/cline_mcp_settings.json"),
            IfPresent(&Config(
                "Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
            )),
        ],
        own_folder: Some(Home(".cline")),
        shape: &shapes::CLINE,
        variables: Variables::Editor,
        // The most that its settings offer.
        waits: &[("timeout", 3_600_000)],
        ..USUAL
    },
    Host {
        id: "kiro",
        name: "Kiro",
        reload: "In Kiro's list of MCP servers, reconnect \"router\".",
        rules: Format::Approving("autoApprove"),
        files: &[Home(".kiro/settings/mcp.json")],
        own_folder: Some(Home(".kiro")),
        project_file: Some(".kiro/settings/mcp.json"),
        variables: Variables::Braced,
        starts_in_project: true,
        ..USUAL
    },
    Host {
        id: "antigravity",
        name: "Antigravity",
        reload: "In Antigravity, press Refresh in the list of MCP servers.",
        files: &[
            Home(".gemini/config/mcp_config.json"),
            IfPresent(&Home(".gemini/antigravity/mcp_config.json")),
        ],
        own_folder: Some(Home(".gemini/antigravity")),
        project_file: Some(".agents/mcp_config.json"),
        url_key: "serverUrl",
        ..USUAL
    },
    Host {
        id: "qwen-code",
        name: "Qwen Code",
        reload: "Start a new Qwen Code session.",
        rules: Format::Qwen,
        files: &[
            Variable("QWEN_HOME", "settings.json"),
            Home(".qwen/settings.json"),
        ],
        project_file: Some(".qwen/settings.json"),
        variables: Variables::Shell,
        url_key: "httpUrl",
        waits: WAITS_A_DAY,
        starts_in_project: true,
        ..USUAL
    },
    Host {
        id: "junie",
        name: "Junie",
        reload: "Start a new Junie session.",
        files: &[Home(".junie/mcp/mcp.json")],
        own_folder: Some(Home(".junie")),
        project_file: Some(".junie/mcp/mcp.json"),
        starts_in_project: true,
        ..USUAL
    },
    Host {
        id: "factory-droid",
        name: "Factory Droid",
        reload: "Start a new Droid session.",
        files: &[Home(".factory/mcp.json")],
        shape: &shapes::TYPED,
        variables: Variables::Braced,
        starts_in_project: true,
        ..USUAL
    },
    Host {
        id: "amp",
        name: "Amp",
        reload: "Start a new Amp session.",
        files: &[
            IfPresent(&Xdg("amp/settings.jsonc")),
            Xdg("amp/settings.json"),
        ],
        servers_key: "amp.mcpServers",
        project_file: Some(".amp/settings.json"),
        variables: Variables::Braced,
        starts_in_project: true,
        ..USUAL
    },
    Host {
        id: "warp",
        name: "Warp",
        reload: "In Warp's list of MCP servers, stop and start \"router\".",
        files: &[Home(".warp/.mcp.json")],
        shape: &shapes::WARP,
        project_file: Some(".warp/.mcp.json"),
        variables: Variables::Braced,
        ..USUAL
    },
    Host {
        id: "lm-studio",
        name: "LM Studio",
        reload: "In LM Studio's integrations, switch \"router\" off and on again.",
        files: &[
            Home(".cache/lm-studio/mcp.json"),
            Home(".lmstudio/mcp.json"),
        ],
        ..USUAL
    },
    Host {
        id: "crush",
        name: "Crush",
        reload: "Start a new Crush session.",
        files: &[
            Variable("CRUSH_GLOBAL_CONFIG", "crush.json"),
            Xdg("crush/crush.json"),
        ],
        servers_key: "mcp",
        shape: &shapes::CRUSH,
        variables: Variables::Shell,
        starts_in_project: true,
        ..USUAL
    },
    Host {
        id: "goose",
        name: "Goose",
        reload: "Start a new Goose session.",
        files: &[XdgOrAppData(
            "goose/config.yaml",
            "Block/goose/config/config.yaml",
        )],
        servers_key: "extensions",
        shape: &shapes::GOOSE,
        waits: WAITS_A_DAY,
        starts_in_project: true,
        ..USUAL
    },
    Host {
        id: "continue",
        name: "Continue",
        reload: "In Continue, reload the config.",
        files: &[Home(".continue/config.yaml")],
        supersedes: Some("config.json"),
        required: &[
            ("name", "Local Config"),
            ("version", "1.0.0"),
            ("schema", "v1"),
        ],
        shape: &shapes::CONTINUE,
        starts_in_project: true,
        ..USUAL
    },
];
