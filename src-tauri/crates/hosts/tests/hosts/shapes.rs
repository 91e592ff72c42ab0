//! Entries that hosts shape in their own way.

use serde_json::json;

use crate::*;

const OPENCODE: &str = ".config/opencode/opencode.json";

#[test]
fn opencodes_variables_keep_their_meaning() {
    let home = Home::new();
    let original = json!({"mcp": {"a": {"type": "local", "command": ["x", "-r={env:REGION}"], "enabled": false}}});
    home.write(OPENCODE, &original);
    home.import(&from(&["opencode"]), &[]);
    assert_eq!(
        home.config.entry("a").unwrap()["args"],
        json!(["-r=${env:REGION:-}"])
    );
    home.hosts.disconnect("opencode", true).unwrap();
    assert_eq!(home.json(OPENCODE), original);
}

#[test]
fn opencode_2_keeps_its_servers_a_level_down() {
    let home = Home::new();
    let servers = json!({
        "a": {"type": "local", "command": ["x"], "disabled": true},
        "b": {"type": "remote", "url": "https://b.example", "oauth": {"client_id": "i", "client_secret": "hunter2"}},
    });
    let original = json!({"mcp": {"timeout": {"startup": 5000}, "servers": servers}});
    home.write(OPENCODE, &original);
    home.import(&from(&["opencode"]), &[]);

    let command = json!([
        home.path("my apps/mcp-router"),
        "-c",
        home.config.path(),
        "--launch-app"
    ]);
    assert_eq!(
        home.json(OPENCODE)["mcp"]["servers"],
        json!({"router": {"type": "local", "command": command}})
    );
    assert_eq!(home.config.entry("b").unwrap()["auth"]["CLIENT_ID"], "i");
    home.hosts.disconnect("opencode", true).unwrap();
    assert_eq!(home.json(OPENCODE), original);
}

#[test]
fn a_server_called_servers_is_a_server() {
    let home = Home::new();
    home.write(
        OPENCODE,
        json!({"mcp": {"servers": {"type": "local", "command": ["x"]}}}),
    );
    home.import(&from(&["opencode"]), &[]);
    assert_eq!(home.config.entry("servers").unwrap()["command"], "x");
    assert!(home.json(OPENCODE)["mcp"]["router"].is_object());
}

#[test]
fn what_only_the_host_can_start_stays_with_the_reason() {
    let (goose, zed, list) = (
        ".config/goose/config.yaml",
        ".config/zed/settings.json",
        ".continue/config.yaml",
    );
    for (id, file, text, cause) in [
        (
            "zed",
            zed,
            r#"{"context_servers": {"a": {"enabled": true, "settings": {}}}}"#,
            "only Zed can start it",
        ),
        (
            "opencode",
            OPENCODE,
            r#"{"mcp": {"a": {"type": "local", "command": ["x", "{file:k}"]}}}"#,
            "file:",
        ),
        (
            "crush",
            ".config/crush/crush.json",
            r#"{"mcp": {"a": {"command": "x", "env": {"A": "$(pass a)"}}}}"#,
            "$(",
        ),
        (
            "goose",
            goose,
            "extensions:\n  dev: {type: builtin}\n  a: {type: stdio, cmd: x, env_keys: [K]}\n",
            "env_keys",
        ),
        (
            "continue",
            list,
            "mcpServers:\n- uses: b/c\n- name: a\n  command: x\n  args:\n  - ${{ secrets.K }}\n",
            "${{",
        ),
        (
            "continue",
            list,
            "mcpServers:\n- {name: a, command: x}\n- {name: a, command: y}\n",
            "several entries",
        ),
    ] {
        let home = Home::new();
        home.write(file, text);
        let servers = home.state(id).servers;
        let report = home.import(&from(&[id]), &[]);
        assert!(servers > 0 && home.state(id).servers == servers, "{id}");
        for server in report {
            assert!(
                server.reason.as_ref().unwrap().contains(cause),
                "{server:?}"
            );
        }
    }
}
