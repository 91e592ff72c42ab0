//! From a fresh install to a working router, by pointing and clicking.

use std::path::PathBuf;

use mcp_router_testkit::{Client, Home, Mock, Value, json, npm_server, strings, wait_until};

use crate::rig::Desktop;

const CURSOR: &str = ".cursor/mcp.json";
const TOKEN: &str = "ghp_plantedFirstRun0123456789abcdefghijkl";

fn unnamed(mut entry: Value) -> Value {
    entry.as_object_mut().unwrap().remove("name");
    entry
}

#[test]
fn one_click_moves_cursors_servers_behind_the_router_and_their_token_to_the_keyring() {
    let home = Home::new();
    let github = Mock::new("github").probes(&["whoami"]);
    let mut github = unnamed(home.entry(github));
    github["env"] = json!({"GITHUB_TOKEN": TOKEN});
    let servers = json!({"mcpServers": {
        "github": github,
        "memory": unnamed(npm_server("memory", &[])),
        "private": unnamed(home.entry(Mock::new("private"))),
        "broken": {"command": "no-such-program"},
    }});
    home.write(CURSOR, servers.to_string());
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.sees("Welcome to MCP Router");
    window.sees("Gets 1 token");
    window.sees("Switches set inside Cursor cannot be seen");
    window.sees("always allow call_tool");
    assert!(!window.text().contains(TOKEN));
    window.click("private");
    window.click("Add the prompt hook");
    window.click("Start at login");
    assert_eq!(
        home.read(CURSOR),
        servers.to_string(),
        "a preview writes nothing"
    );

    window.click("Import 3 servers");
    window.sees("Left where it was");
    window.click("Done");
    window.sees("2 of 2 servers on");

    let cursor = home.read_json(CURSOR);
    let left: Vec<_> = cursor["mcpServers"].as_object().unwrap().keys().collect();
    assert_eq!(left, ["private", "broken", "router"]);
    assert_eq!(
        strings(&home.config()["backends"], "name"),
        ["github", "memory"]
    );
    wait_until("the login item is written", || {
        home.path()
            .join(".config/autostart/mcp-router.desktop")
            .exists()
    });
    assert!(home.read(".cursor/hooks.json").contains("hook cursor"));

    let host = home.sdk_to(cursor["mcpServers"]["router"].clone(), Client::new());
    let seen = host.call("github__whoami", json!({})).structured();
    assert_eq!(seen["env"]["GITHUB_TOKEN"], TOKEN);
    assert!(host.call("memory__read_graph", json!({})).is_ok());
    assert_eq!(home.files_containing(TOKEN), Vec::<PathBuf>::new());
}

#[test]
fn a_user_with_no_servers_is_led_to_add_one() {
    let home = Home::new();
    home.make_folder(".cursor");
    std::fs::remove_file(home.config_path()).unwrap();
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("Connect Cursor");
    window.click("Add your first server");
    window.click("Fill in a form");
    let memory = npm_server("memory", &[]);
    window.fill("Name", "memory");
    window.fill("Command", memory["command"].as_str().unwrap());
    window.click("Add argument");
    window.fill("Argument 1", memory["args"][0].as_str().unwrap());
    window.click("Add");

    window.sees("9 tools");
    assert!(home.read(CURSOR).contains("--launch-app"));
}
