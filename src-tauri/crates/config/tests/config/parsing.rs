//! Reading router.json as users write it, and as they get it wrong.

use mcp_router_config::*;
use serde_json::json;

use crate::Scratch;

fn refusal(text: &str) -> String {
    parse(text).unwrap_err().problems()[0].to_string()
}

#[test]
fn nothing_at_all_gives_the_defaults() {
    for text in [
        "",
        "\u{feff}",
        " \r\n",
        "// later\n",
        "{}",
        r#"{"routerModel": null, "backends": null}"#,
    ] {
        assert_eq!(parse(text).unwrap(), Loaded::default(), "{text:?}");
    }
}

#[test]
fn a_pasted_block_means_the_same_as_a_list() {
    let pasted = "\u{feff}{\r\n\t// mine\r\n\t\"mcpServers\": {\r\n\t\t\"笔记 app\": {\"command\": \"notes\", \"args\": [8], \"env\": {\"N\": 5, \"ON\": true}, \"disabled\": true,},\r\n\t\t\"web\": {\"type\": \"streamable-http\", \"serverUrl\": \"https://a.example/mcp\"},\r\n\t},\r\n}";
    let listed = json!({"backends": [
        {"name": "笔记 app", "type": "stdio", "command": "notes", "args": ["8"], "env": {"ON": "true", "N": "5"}, "enabled": false},
        {"name": "web", "type": "http", "url": "https://a.example/mcp"},
    ]});
    let loaded = parse(pasted).unwrap();
    assert_eq!(loaded, parse(&listed.to_string()).unwrap());
    assert_eq!(loaded.problems, []);
    assert_eq!(
        loaded.config.backends[0].prefix.as_deref(),
        Some("Bi_Ji_app")
    );
}

#[test]
fn a_whole_number_may_have_a_point() {
    let config = parse(r#"{"maxTools": 20.0, "cacheTtl": 6e4}"#)
        .unwrap()
        .config;
    assert_eq!((config.max_tools, config.cache_ttl_ms), (20, 60_000));
}

#[test]
fn every_setting_is_read() {
    let settings = json!({
        "smartRouting": false, "routingThreshold": 0, "maxTools": 9, "minPerIntent": 1,
        "alwaysInclude": ["a"], "disabledTools": ["b"], "confirmTools": ["c"], "toolList": "stable",
        "semanticThreshold": 0.5, "encoder": {"baseUrl": "http://e/v1", "model": "m", "apiKey": "k"},
        "routerModel": {"baseUrl": "http://r/v1", "model": "m", "apiKey": null, "timeoutMs": 9},
        "intents": {"pay": {"keywords": ["k"], "boosts": ["b"], "examples": ["e"]}}, "cacheTtl": 1,
        "plugins": [{"name": "audit"}, {"name": "rate-limit", "defaultLimit": 2, "limits": {"t": 1}}],
        "telemetry": {"enabled": false, "storeQueries": false, "retentionDays": 1, "maxMegabytes": 1},
        "debug": true, "backends": [],
    });
    let loaded = parse(&settings.to_string()).unwrap();
    assert_eq!(loaded.problems, []);
    assert_eq!(json!(loaded.config), settings);
}

#[test]
fn bad_entries_are_named_and_spare_the_rest() {
    let loaded = parse(
        r#"{"backends": [
  {"name": "typo", "comand": "npx"},
  {"name": "good", "command": "x", "timout": 5000},
  {"name": "good", "command": "y"},
  {"name": "shape", "command": "x", "env": "TOKEN=hunter2"},
  {"command": "x"},
  {"name": "address", "url": "a.example"}
], "plugins": ["audit", "ratelimit"]}"#,
    )
    .unwrap();
    let problems: Vec<_> = loaded.problems.iter().map(ToString::to_string).collect();
    assert_eq!(
        problems,
        [
            r#"line 2, column 3: server "typo": the entry needs a "command" or a "url" (unknown key "comand" is ignored; did you mean "command"?)"#,
            r#"line 3, column 36: server "good": unknown key "timout" is ignored; did you mean "timeout"?"#,
            r#"line 4, column 3: server "good": an earlier server has the same name; rename one"#,
            r#"line 5, column 37: server "shape": "env" must be an object in { and }"#,
            r#"line 6, column 3: the entry needs a "name""#,
            r#"line 7, column 23: server "address": "url" must be an address that starts with http:// or https://"#,
            r#"line 8, column 25: unknown plugin "ratelimit"; the known plugins are: audit, rate-limit"#,
        ]
    );
    assert_eq!(loaded.config.backends.len(), 1);
    assert_eq!(loaded.config.plugins, [PluginChoice::Audit]);
}

#[test]
fn a_refusal_names_the_place_and_the_cure() {
    for (text, expected) in [
        (
            "\u{feff}{\n  \"é\": 1\n  \"b\": 2}",
            "line 2, column 9: expected comma",
        ),
        (
            r#"{"cwd": "C:\Users"}"#,
            r"write each \ of a Windows path as \\ or /",
        ),
        ("{“debug”: true}", "line 1, column 2: a curly quote"),
        ("[]", "line 1, column 1: expected an object"),
        (
            r#"{"maxTools": "35"}"#,
            r#"column 2: "maxTools" must be a whole number"#,
        ),
        (r#"{"maxTools": 2}"#, "must be at least 3"),
        (
            r#"{"toolList": "fixed"}"#,
            r#""toolList" must be "dynamic" or "stable""#,
        ),
        (
            r#"{"disabledTools": {"a": true}}"#,
            "it needs a list of strings",
        ),
        (
            r#"{"routerModel": {"model": "m"}}"#,
            r#"it needs "baseUrl""#,
        ),
        (
            r#"{"encoder": {"model": "m"}}"#,
            r#"either "folder", or "baseUrl" and "model""#,
        ),
    ] {
        assert!(
            refusal(text).contains(expected),
            "{text}: {}",
            refusal(text)
        );
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    assert!(refusal(&format!("{{\"a\":{}", "[".repeat(100_000))).contains("512 levels"));
    assert!(refusal(&" ".repeat(MAX_CONFIG_BYTES + 1)).contains("4 MiB"));
    let crowd = json!({ "backends": vec![json!({}); MAX_BACKENDS + 1] });
    assert!(refusal(&crowd.to_string()).contains("limit of 1000"));
}

#[test]
fn a_repeated_key_draws_a_warning() {
    let loaded = parse(r#"{"mcpServers": {"a": {"command": "x"}}, "mcpServers": {}}"#).unwrap();
    assert!(loaded.problems[0].message.contains("more than once"));
}

#[test]
fn a_reload_tells_a_half_saved_file_from_an_emptied_config() {
    let scratch = Scratch::with(" \n");
    assert_eq!(scratch.file.reload().unwrap(), None);
    std::fs::write(scratch.file.path(), "{}").unwrap();
    assert_eq!(scratch.file.reload().unwrap(), Some(Loaded::default()));
    std::fs::remove_file(scratch.file.path()).unwrap();
    assert_eq!(scratch.file.reload().unwrap(), None);
    let missing = scratch.file.load().unwrap_err().to_string();
    assert!(
        missing.starts_with(scratch.folder.path().to_str().unwrap()),
        "{missing}"
    );
}

#[test]
fn only_what_needs_a_restart_changes_the_fingerprint() {
    let fingerprint = |entry| {
        Backend::from_entry("a", &entry)
            .unwrap()
            .launch_fingerprint()
    };
    let plain = fingerprint(json!({"command": "x", "env": {"A": "1", "B": "2"}}));
    assert_eq!(
        plain,
        fingerprint(
            json!({"command": "x", "env": {"B": 2, "A": 1}, "description": "d", "timeout": 9000})
        )
    );
    assert_ne!(
        plain,
        fingerprint(json!({"command": "x", "env": {"A": "1", "B": "3"}}))
    );
}

#[test]
fn hosts_and_workspaces_admit_only_their_own() {
    let entry = json!({"command": "x", "hosts": ["cursor", "My Agent"], "workspaces": "~/shop"});
    let backend = Backend::from_entry("a", &entry).unwrap();
    let admitted = ["cursor-vscode", "my agent", "Visual Studio Code", ""]
        .map(|name| backend.admits_host(name));
    assert_eq!(admitted, [true, true, false, false]);
    let environment = Environment::new("/users/me", []);
    let admitted = [
        Some("/users/me/shop"),
        Some("/users/me/shop/api"),
        Some("/users/me/shopping"),
        None,
    ]
    .map(|folder| backend.admits_workspace(folder.map(std::path::Path::new), &environment));
    assert_eq!(admitted, [true, true, false, false]);
}
