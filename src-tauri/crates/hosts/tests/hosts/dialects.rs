//! Each host's own spelling, on the way in and on the way back.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::*;

#[test]
fn an_entry_means_the_same_behind_the_router_and_comes_back_as_it_was() {
    let url = "https://a.example/mcp";
    for (id, file, original, translated) in [
        (
            "cursor",
            CURSOR,
            json!({"command": "x", "args": ["${workspaceFolder}"], "env": {"N": 5, "A_KEY": "k"}, "autoApprove": ["t"], "timeout": 60}),
            json!({"command": "x", "args": ["${workspaceFolder}"], "env": {"N": 5, "A_KEY": "${keyring:a.A_KEY}"}}),
        ),
        (
            "claude-code",
            ".claude.json",
            json!({"type": "stdio", "command": "x", "args": [".", "${A}-${B:-b}-$C"]}),
            json!({"type": "stdio", "command": "x", "args": [".", "${env:A:-$A}-${env:B:-b}-$C"], "inWorkspace": true}),
        ),
        (
            "gemini-cli",
            ".gemini/settings.json",
            json!({"command": "x", "cwd": "app", "args": ["--token=${A_TOKEN}"], "env": {"A_TOKEN": "a${B_TOKEN}"}}),
            json!({"command": "x", "cwd": "app", "args": ["--token=${env:A_TOKEN:-$A_TOKEN}"], "env": {"A_TOKEN": "a${env:B_TOKEN:-}"}, "inWorkspace": true}),
        ),
        (
            "claude-code",
            ".claude.json",
            json!({"type": "http", "url": url, "oauth": {"clientId": "i", "callbackPort": 8080, "scopes": "a b"}}),
            json!({"type": "http", "url": url, "auth": {"CLIENT_ID": "i", "scopes": ["a", "b"], "redirectUri": "http://localhost:8080/callback"}}),
        ),
        (
            "cursor",
            CURSOR,
            json!({"url": url, "auth": {"CLIENT_ID": "i"}}),
            json!({"url": url, "auth": {"CLIENT_ID": "i", "redirectUri": "http://localhost:8787/callback"}}),
        ),
        (
            "windsurf",
            ".codeium/windsurf/mcp_config.json",
            json!({"serverUrl": url}),
            json!({"url": url}),
        ),
        (
            "gemini-cli",
            ".gemini/settings.json",
            json!({"url": url, "type": "http", "trust": true, "timeout": 5000, "oauth": {"clientId": "i", "clientSecret": "s"}}),
            json!({"url": url, "type": "http", "timeout": 5000, "auth": {"CLIENT_ID": "i", "CLIENT_SECRET": "${keyring:a.CLIENT_SECRET}"}}),
        ),
    ] {
        let home = Home::new();
        home.write(file, json!({"mcpServers": {"a": original}}));
        home.import(&from(&[id]), &[]);
        assert_eq!(home.config.entry("a").unwrap(), translated);
        home.hosts.disconnect(id, true).unwrap();
        assert_eq!(home.json(file), json!({"mcpServers": {"a": original}}));
    }
}

#[test]
fn codex_tables_move_with_their_variables_and_tool_limits() {
    let (home, file) = (Home::new(), ".codex/config.toml");
    let text = r#"# my settings
[mcp_servers.db]
command = "db"
env_vars = ["REGION"]
enabled_tools = ["read", "drop"]
disabled_tools = ["drop"]
tool_timeout_sec = 90

[mcp_servers.db.env]
DB_PASSWORD = "hunter2"

[mcp_servers.web]
url = "https://a.example/mcp"
bearer_token_env_var = "WEB"
env_http_headers = { X-Team = "TEAM" }
scopes = ["a"]
oauth = { client_id = "i", callback_port = 5555 }
enabled = false

[history]
keep = true
"#;
    home.write(file, text);
    home.import(&from(&["codex"]), &[]);

    let env = json!({"DB_PASSWORD": "${keyring:db.DB_PASSWORD}", "REGION": "${env:REGION?}"});
    assert_eq!(
        home.config.entry("db").unwrap(),
        json!({"command": "db", "env": env, "timeout": 90_000, "inWorkspace": true})
    );
    assert_eq!(
        ["headers", "auth"].map(|key| home.config.entry("web").unwrap()[key].take()),
        [
            json!({"Authorization": "Bearer ${env:WEB}", "X-Team": "${env:TEAM?}"}),
            json!({"scopes": ["a"], "CLIENT_ID": "i", "redirectUri": "http://127.0.0.1:5555/callback"})
        ]
    );
    let config = home.settings();
    assert_eq!(
        ["read", "drop", "other"].map(|tool| config.profiles()[0]
            .disabled_tools
            .matches(&config.backends[0], tool)),
        [false, true, true]
    );
    assert!(home.read(file).starts_with("# my settings\n") && !home.read(file).contains("hunter2"));

    home.hosts.disconnect("codex", true).unwrap();
    let values = |text: &str| toml_edit::de::from_str::<Value>(text).unwrap();
    assert_eq!(values(&home.read(file)), values(text));
}

#[test]
fn a_projects_server_stays_the_projects() {
    let home = Home::new();
    let project = |servers| json!({"mcpServers": servers, "disabledMcpServers": ["off"]});
    let db = json!({"command": "db"});
    let original = json!({"mcpServers": {}, "projects": {"/shop": project(json!({"db": db})), "/blog": project(json!({"db": db, "off": {"command": "o"}}))}});
    home.write(".claude.json", &original);
    home.import(&from(&["claude-code"]), &[]);

    assert_eq!(
        home.config.entry("db").unwrap(),
        json!({"command": "db", "cwd": "/shop", "workspaces": ["/shop"]})
    );
    assert_eq!(
        home.config.entry("db-blog").unwrap()["workspaces"],
        json!(["/blog"])
    );
    assert_eq!(home.config.entry("off").unwrap()["enabled"], false);
    home.hosts.disconnect("claude-code", true).unwrap();
    assert_eq!(
        home.json(".claude.json")["projects"]["/shop"],
        original["projects"]["/shop"]
    );
}

#[test]
fn what_only_the_host_can_do_stays_with_the_reason() {
    let (home, file) = (Home::new(), ".config/Code/User/mcp.json");
    let servers = json!({
        "asks": {"command": "x", "env": {"K": "${input:key}"}},
        "boxed": {"command": "y", "sandboxEnabled": true},
        "odd": {"command": "z", "settings": {"apiKey": "hunter2"}},
    });
    home.write(file, json!({ "servers": servers }));
    let report = home.import(&from(&["vscode"]), &[]);
    for (server, cause) in report.iter().zip([
        "${input:",
        "sandboxEnabled",
        "\"settings\" seems to hold a token",
    ]) {
        assert!(
            server.reason.as_ref().unwrap().contains(cause),
            "{server:?}"
        );
    }
    assert_eq!(
        (
            home.state("vscode").servers,
            home.config.entry_names().unwrap().len()
        ),
        (3, 0)
    );
}

const KEYS: &[&str] = &[
    "command",
    "args",
    "env",
    "url",
    "httpUrl",
    "type",
    "cwd",
    "headers",
    "auth",
    "oauth",
    "scopes",
    "env_vars",
    "http_headers",
    "env_http_headers",
    "includeTools",
    "tool_timeout_sec",
    "enabled",
];

fn odd_entry() -> impl Strategy<Value = Value> {
    let text = || r"(https://a|sk-|\$|\$\{|env:|\}|\./|[aé =:]){0,5}".prop_map(Value::from);
    let value = prop_oneof![
        3 => text(),
        1 => prop::collection::vec(text(), 0..3).prop_map(Value::from),
        1 => prop::collection::vec(("A_KEY|B|clientSecret", text()), 0..3).prop_map(Value::from_iter),
        1 => prop::sample::select(vec![json!(null), json!(false), json!(-1.5)]),
    ];
    let keys = prop::collection::vec((prop::sample::select(KEYS), value), 0..3);
    keys.prop_map(|keys| Value::from_iter([("command", json!("x"))].into_iter().chain(keys)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_entry_either_moves_and_comes_back_or_stays_untouched(entry in odd_entry()) {
        let (home, file) = (Home::new(), ".gemini/settings.json");
        home.write(file, json!({"mcpServers": {"a": entry}}));
        let moved = home.import(&from(&["gemini-cli"]), &[])[0].outcome == ImportOutcome::Moved;
        prop_assert_eq!(home.settings().backends.len(), usize::from(moved));
        prop_assert_eq!(&home.json(file)["mcpServers"]["a"], if moved { &Value::Null } else { &entry });
        home.hosts.disconnect("gemini-cli", true).unwrap();
        prop_assert!(home.json(file)["mcpServers"]["a"].is_object());
    }
}
