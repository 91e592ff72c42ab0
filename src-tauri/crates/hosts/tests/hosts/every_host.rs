//! Connecting, importing and putting back, for each host and from a file as that host writes it.

use mcp_router_config::Transport;
use serde_json::json;

use crate::*;

const URL: &str = "https://web.example/mcp";

/// A host's id, its file, its section, and its spelling of one local and one remote server.
type Row = (&'static str, &'static str, &'static str, Value, Value);

#[rustfmt::skip]
fn rows() -> Vec<Row> {
    let (args, env, headers) = (json!(["-x", "a b"]), json!({"API_KEY": "hunter2"}), json!({"X-Team": "t"}));
    let local = || json!({"command": "db", "args": args, "env": env});
    let stdio = || json!({"type": "stdio", "command": "db", "args": args, "env": env});
    let listed = || json!({"type": "local", "command": ["db", "-x", "a b"], "environment": env, "enabled": true});
    let at = |key: &str| json!({key: URL, "headers": headers});
    let typed = |kind: &str| json!({"type": kind, "url": URL, "headers": headers});
    let with = |mut entry: Value, key: &str, value: Value| { entry[key] = value; entry };
    let usual = "mcpServers";
    vec![
        ("cursor", CURSOR, usual, local(), at("url")),
        ("claude-desktop", ".config/Claude/claude_desktop_config.json", usual, local(), at("url")),
        ("claude-code", ".claude.json", usual, stdio(), typed("http")),
        ("vscode", ".config/Code/User/mcp.json", "servers", stdio(), typed("http")),
        ("windsurf", ".config/devin/mcp_config.json", usual, local(), at("serverUrl")),
        ("gemini-cli", ".gemini/settings.json", usual, local(), typed("http")),
        ("codex", ".codex/config.toml", "mcp_servers", local(), json!({"url": URL, "http_headers": headers})),
        ("opencode", ".config/opencode/opencode.json", "mcp", listed(), typed("remote")),
        ("kilo-code", ".config/kilo/kilo.jsonc", "mcp", listed(), typed("remote")),
        ("zed", ".config/zed/settings.json", "context_servers", with(local(), "enabled", json!(true)), at("url")),
        ("copilot-cli", ".copilot/mcp-config.json", usual, with(stdio(), "tools", json!(["*"])), with(typed("http"), "tools", json!(["*"]))),
        ("cline", ".cline/data/settings/cline_mcp_settings.json", usual, with(local(), "timeout", json!(90)), typed("streamableHttp")),
        ("kiro", ".kiro/settings/mcp.json", usual, local(), at("url")),
        ("antigravity", ".gemini/antigravity/mcp_config.json", usual, local(), at("serverUrl")),
        ("qwen-code", ".qwen/settings.json", usual, local(), at("httpUrl")),
        ("junie", ".junie/mcp/mcp.json", usual, local(), at("url")),
        ("factory-droid", ".factory/mcp.json", usual, stdio(), typed("http")),
        ("amp", ".config/amp/settings.json", "amp.mcpServers", local(), at("url")),
        ("warp", ".warp/.mcp.json", usual, with(local(), "working_directory", json!("/srv")), at("url")),
        ("lm-studio", ".lmstudio/mcp.json", usual, local(), at("url")),
        ("crush", ".config/crush/crush.json", "mcp", stdio(), typed("http")),
        ("goose", ".config/goose/config.yaml", "extensions",
            json!({"enabled": true, "type": "stdio", "name": "db", "description": "", "cmd": "db", "args": args, "envs": env, "env_keys": [], "timeout": 300}),
            json!({"enabled": true, "type": "streamable_http", "name": "Web", "description": "", "uri": URL, "headers": headers})),
        ("continue", ".continue/config.yaml", usual, with(local(), "name", json!("db")),
            json!({"name": "web", "type": "streamable-http", "url": URL, "requestOptions": {"headers": headers}})),
    ]
}

fn commented(file: &str, value: &Value) -> String {
    match file.rsplit('.').next() {
        Some("toml") => format!(
            "# mine\n{}",
            toml_edit::ser::to_string_pretty(value).unwrap()
        ),
        Some("yaml") => format!("# mine\n{}", yaml_serde::to_string(value).unwrap()),
        _ => format!("// mine\n{value:#}\n"),
    }
}

#[test]
fn each_host_is_connected_imported_from_and_given_its_servers_back() {
    let ids: Vec<_> = rows().iter().map(|row| row.0).collect();
    assert_eq!(ids, mcp_router_config::ALL_HOST_IDS);
    for (id, file, section, local, remote) in rows() {
        let home = Home::new();
        let original = match id {
            "continue" => {
                json!({"name": "n", "version": "1", "schema": "v1", section: [local, remote]})
            }
            _ => json!({"theme": "dark", section: {"db": local, "web": remote}}),
        };
        let text = commented(file, &original);
        home.write(file, &text);

        home.hosts.connect(id).unwrap();
        let state = home.state(id);
        assert_eq!(
            (state.connection, state.servers),
            (Connection::Connected, 2),
            "{id}"
        );
        home.hosts.disconnect(id, false).unwrap();
        assert_eq!(home.read(file), text, "{id}");

        let report = home.import(&from(&[id]), &[]);
        let state = home.state(id);
        assert_eq!(
            (state.connection, state.servers),
            (Connection::Connected, 0),
            "{id}: {report:?}"
        );
        assert!(!home.read(file).contains("hunter2"), "{id}");
        let settings = home.config.load_settings().unwrap().settings;
        let Transport::Stdio {
            command, args, env, ..
        } = &settings.backend("db").unwrap().transport
        else {
            panic!("{id}: db is not local");
        };
        assert_eq!(
            json!([command, args, env]),
            json!(["db", ["-x", "a b"], {"API_KEY": "${keyring:db.API_KEY}"}]),
            "{id}"
        );
        let Transport::Remote { url, headers, .. } = &settings.backend("web").unwrap().transport
        else {
            panic!("{id}: web is not remote");
        };
        assert_eq!(json!([url, headers]), json!([URL, {"X-Team": "t"}]), "{id}");

        home.hosts.disconnect(id, true).unwrap();
        assert_eq!(home.value(file), original, "{id}");
        assert!(home.read(file).contains(" mine\n"), "{id}");
    }
}

#[test]
fn the_routers_entry_is_spelt_as_its_host_needs_it() {
    let home = Home::new();
    let (program, config) = (home.path("my apps/mcp-router"), home.config.path());
    let args = json!(["-c", config, "--launch-app"]);
    for (id, entry) in [
        (
            "opencode",
            json!({"type": "local", "command": [program, "-c", config, "--launch-app"], "timeout": 86_400_000}),
        ),
        (
            "codex",
            json!({"command": program, "args": args, "startup_timeout_sec": 30, "tool_timeout_sec": 86_400}),
        ),
        (
            "copilot-cli",
            json!({"type": "stdio", "command": program, "args": args, "tools": ["*"], "timeout": 86_400_000}),
        ),
        (
            "zed",
            json!({"command": program, "args": args, "timeout": 600}),
        ),
        (
            "goose",
            json!({"name": "router", "type": "stdio", "cmd": program, "args": args, "enabled": true, "description": "", "timeout": 86_400}),
        ),
        (
            "continue",
            json!({"name": "router", "command": program, "args": args}),
        ),
    ] {
        assert_eq!(
            home.hosts.plan_connect(Host::with_id(id).unwrap()).unwrap(),
            entry
        );
    }
}

#[test]
fn of_two_files_the_one_in_use_is_taken() {
    let (home, json, jsonc) = (
        Home::new(),
        ".config/opencode/opencode.json",
        ".config/opencode/opencode.jsonc",
    );
    let servers = json!({"mcp": {"a": {"type": "local", "command": ["x"]}}});
    home.write(jsonc, "{}");
    home.write(json, &servers);
    home.hosts.connect("opencode").unwrap();
    assert_eq!(home.read(jsonc), "{}");

    home.write(jsonc, &servers);
    assert_eq!(home.state("opencode").connection, Connection::Connected);
}

#[test]
fn no_file_is_made_that_would_hide_the_one_in_use() {
    let home = Home::new();
    home.write(".continue/config.json", "{}");
    let error = home.hosts.connect("continue").unwrap_err();
    assert!(error.to_string().contains("config.json"), "{error}");
    assert!(!home.path(".continue/config.yaml").exists());
}

#[test]
fn a_variable_moves_geminis_home() {
    let home = Home::new();
    let (paths, other) = (Paths::rooted_in(&home.folder), home.path("other"));
    let variables = [("GEMINI_CLI_HOME".into(), other.to_str().unwrap().into())];
    let environment = Environment::new(&paths.home, variables);
    let hosts = Hosts::new(&paths, &environment, &home.keyring, home.path("mcp-router"));
    hosts.connect("gemini-cli").unwrap();
    assert!(home.json("other/.gemini/settings.json")["mcpServers"]["router"].is_object());
}
