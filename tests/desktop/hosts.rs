//! The hosts page: repairing an entry, importing, and putting servers back.

use mcp_router_testkit::{Client, Home, Mock, binary, json};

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
    let servers = || home.read_json(CURSOR)["mcpServers"].take();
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

    window.click("Undo");
    window.click("Disconnect…");
    window.click("Disconnect");
    window.sees("Not connected");
    assert_eq!(servers(), json!({}));
    window.click("Put back…");
    window.click("Put back");
    window.sees("1 server of its own");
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
    home.run(&["connect", "cursor"]).success();
    window.sees_no("Connect Cursor");
    window.click("Connect Codex");
    window.sees("Codex gets every tool");

    home.run(&["disconnect", "cursor"]).success();
    window.sees("Connect Cursor");
    window.click("Best fit");
    window.sees("Codex gets a short list");
    window.click("Prompt hook");
    window.sees("type /hooks in Codex");
}

#[test]
fn rules_are_previewed_and_those_of_an_earlier_import_are_mended() {
    let home = Home::new();
    home.write_config(json!({"backends": [home.entry(Mock::new("notes"))]}).to_string());
    let entry = home.entry(Mock::new("depot"));
    let depot = json!({"command": entry["command"], "args": entry["args"]});
    home.write(
        ".claude.json",
        json!({"mcpServers": {"depot": depot}}).to_string(),
    );
    home.run(&["connect", "claude-code"]).success();
    let rules = json!({"deny": ["mcp__depot__destroy*", "mcp__notes__erase"], "ask": ["mcp__depot__ship"], "allow": ["mcp__depot__count"]});
    home.write(
        ".claude/settings.json",
        json!({ "permissions": rules }).to_string(),
    );
    let origin = json!({"configFile": home.config_path(), "host": "claude-code", "name": "notes", "backend": "notes", "fingerprint": "", "extras": {}});
    home.write(
        ".local/share/mcp-router/imported.json",
        json!([origin]).to_string(),
    );
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("Hosts");
    window.click("Mend…");
    window.sees("notes: Denied for Claude Code: erase.");
    window.click("Mend");
    window.sees_no("did not move with its servers");

    window.click("Import…");
    window.sees("Denied for Claude Code: destroy*.");
    window.click("Import 1 server");
    window.click("Done");
    let profiles = home.config()["profiles"].take();
    assert_eq!(
        profiles["notes in Claude Code"]["disabledTools"],
        json!(["notes::erase"])
    );
    assert_eq!(
        profiles["depot in Claude Code"]["confirmTools"],
        json!(["depot::ship"])
    );
}

#[test]
fn a_server_that_is_added_to_a_connected_host_is_offered_at_once() {
    let home = Home::new();
    let file = || home.read_json(CURSOR);
    let add = |name: &str| {
        let (entry, mut file) = (home.entry(Mock::new(name)), file());
        file["mcpServers"][name] = json!({"command": entry["command"], "args": entry["args"]});
        home.write(CURSOR, file.to_string());
    };
    home.write(CURSOR, "{}");
    add("early");
    home.run(&["connect", "cursor"]).success();
    add("while-closed");
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.sees("Cursor runs while-closed outside the router");
    window.click("Leave there");
    window.sees_no("outside the router");

    add("notes");
    window.sees("Cursor runs notes outside the router");
    window.click("Move…");
    window.click("Import 1 server");
    window.click("Done");
    window.sees("Add server");
    window.sees_no("outside the router");
    let in_host = file()["mcpServers"].take();
    let names: Vec<_> = in_host.as_object().unwrap().keys().collect();
    assert_eq!(names, ["early", "router", "while-closed"]);
    assert!(home.host().call("notes__echo", json!({})).is_ok());
}

#[test]
fn a_hook_that_names_a_moved_program_is_repaired() {
    const HOOKS: &str = ".cursor/hooks.json";
    let home = Home::new();
    home.run(&["connect", "cursor", "--hook"]).success();
    let (working, router) = (home.read(HOOKS), binary("mcp-router"));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    window.click("Hosts");
    window.sees("Connected");

    home.write(
        HOOKS,
        working.replace(router.to_str().unwrap(), "/gone/mcp-router"),
    );
    window.sees("Its prompt hook names a program that is no longer there.");
    window.click("Repair");
    window.sees("Connected");
    assert_eq!(home.read(HOOKS), working);
}
