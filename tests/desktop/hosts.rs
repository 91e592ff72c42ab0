//! The hosts page: repairing an entry, importing, and putting servers back.

use mcp_router_testkit::{Client, Home, Mock, Value, binary, json};

use crate::rig::Desktop;

const CURSOR: &str = ".cursor/mcp.json";

#[test]
fn a_host_is_repaired_imported_from_and_disconnected() {
    let home = Home::new();
    let entry = home.entry(Mock::new("notes"));
    let notes = json!({"command": entry["command"], "args": entry["args"]});
    let moved = json!({"command": home.path().join("old/mcp-router"), "args": []});
    home.write(
        CURSOR,
        json!({"mcpServers": {"notes": notes, "router": moved}}).to_string(),
    );
    let servers =
        || serde_json::from_str::<Value>(&home.read(CURSOR)).unwrap()["mcpServers"].take();
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("Hosts");
    window.click("Repair");
    window.sees("Connected");
    assert_eq!(servers()["router"]["command"], json!(binary("mcp-router")));

    let project = home.make_folder("shop");
    let _cursor = home.host_as(Client::new().name("cursor-vscode").workspace(&project));
    window.sees("~/shop");

    window.click("Import…");
    window.click("Import 1 server");
    window.click("Done");
    assert_eq!(servers().get("notes"), None);

    window.click("Hosts");
    window.click("Disconnect…");
    window.click("Put its imported servers back");
    window.click("Disconnect");
    window.sees("Not connected");
    assert_eq!(servers(), json!({"notes": notes}));
}

#[test]
fn a_host_is_connected_from_the_fold_and_given_another_mode() {
    let home = Home::new();
    home.write(CURSOR, "{}");
    home.add(Mock::new("notes"));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("Hosts");
    window.sees("Connect Cursor");
    window.sees_no("Codex");
    window.click("22 hosts not found on this computer");
    window.click("Connect Codex");
    window.sees("Codex gets every tool");

    window.click("Best fit");
    window.sees("Codex gets a short list");
    window.click("Prompt hook");
    window.sees("type /hooks in Codex");
}
