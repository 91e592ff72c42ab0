//! The tray menu, clicked as a panel clicks it.

use mcp_router_testkit::{Client, Home, Mock, json, npm_server, strings, wait_until};

use crate::rig::Desktop;

#[test]
fn the_whole_way_from_connect_to_a_click_in_the_tray() {
    let home = Home::new();
    home.set("maxTools", json!(10));
    home.add_entry(npm_server("everything", &[]));
    home.add_entry(npm_server("memory", &[]));
    home.run(&["connect", "cursor"]).success();
    let desktop = Desktop::new(&home);
    let app = desktop.start_hidden();
    let tray = desktop.tray(app.pid());
    tray.sees("everything: R");
    tray.sees("memory: Running");

    let file = home.read_json(".cursor/mcp.json");
    let entry = file["mcpServers"]["router"].clone();
    let cursor = home.sdk_to(entry, Client::new().name("cursor-vscode"));
    let found = cursor.call("find_tools", json!({"query": "sum of two numbers"}));
    let name = strings(&found.structured()["tools"], "name").remove(0);
    let sum = cursor.call(
        "call_tool",
        json!({"name": name, "arguments": {"a": 2, "b": 40}}),
    );
    assert!(sum.text().contains("42"));
    assert!(cursor.tool_names().len() <= 10);

    let told = || cursor.received("notifications/tools/list_changed").len();
    let (told_before, routing_icon) = (told(), tray.icon());
    tray.sees_checked("Smart routing", true);
    tray.click("Smart routing");
    tray.sees_checked("Smart routing", false);
    wait_until("the host is told", || told() > told_before);
    tray.sees("Cursor has not fetched the new tool list");
    tray.sees("In Cursor's MCP settings");
    assert_ne!(tray.icon(), routing_icon);

    let names = cursor.tool_names();
    assert!(names.len() > 10 && !names.contains(&"find_tools".to_owned()));
    wait_until("the reminder goes", || {
        !tray.labels().concat().contains("has not fetched")
    });
}

#[test]
fn the_menu_edits_the_file_and_follows_it() {
    let home = Home::new();
    home.add(Mock::new("my_notes"));
    let desktop = Desktop::new(&home);
    let mut app = desktop.start_hidden();
    let tray = desktop.tray(app.pid());
    tray.sees("1 server, 1 tool");

    tray.click("Above 10 servers");
    tray.sees_checked("Above 5 servers", false);
    assert_eq!(home.config()["routingThreshold"], 10);
    home.set("routingThreshold", json!(7));
    tray.sees_checked("Above 7 servers", true);

    tray.click("my_notes: Running");
    tray.sees_checked("my_notes: Off", false);
    tray.click("my_notes: Off");
    tray.sees("my_notes: R");

    let login_item = home.path().join(".config/autostart/mcp-router.desktop");
    tray.click("Start at login");
    wait_until("the login item starts the app hidden", || {
        std::fs::read_to_string(&login_item).is_ok_and(|item| item.contains("tray --hidden"))
    });

    assert!(
        home.host()
            .call("my_notes__echo", json!({"text": "up"}))
            .is_ok()
    );
    tray.click("Quit");
    assert!(app.wait().success());
    assert!(home.running("my_notes").is_empty());
}
