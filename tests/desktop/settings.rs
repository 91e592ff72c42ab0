//! The plugins and the history, set in the window.

use mcp_router_testkit::{Home, Mock, json, wait_until};

use crate::rig::{Desktop, keys};

#[test]
fn plugins_and_history_follow_their_switches() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("Settings");
    window.click("Record the text of queries");
    window.sees_checked("Record the text of queries", false);
    window.click("Audit log");
    window.click("Rate limit");
    window.fill("Calls a minute", "500");
    window.press(&[keys::ENTER]);
    wait_until("the limit is saved", || {
        home.config()["plugins"][1]["defaultLimit"] == 500
    });
    window.click("Edit…");
    window.click("Add limit");
    window.fill("Limit name", "notes__echo");
    window.fill("Limit value", "1");
    window.click("Save");
    window.sees("notes__echo: 1");
    window.click("Rate limit");
    window.sees_no("Calls a minute");
    window.click("Rate limit");
    window.sees("notes__echo: 1");

    let limit = json!({"name": "rate-limit", "defaultLimit": 500, "limits": {"notes__echo": 1}});
    assert_eq!(home.config()["plugins"], json!(["audit", limit]));
    assert_eq!(home.config()["telemetry"], json!({"storeQueries": false}));
    let host = home.host();
    assert!(host.call("notes__echo", json!({"text": "once"})).is_ok());
    assert!(!host.call("notes__echo", json!({"text": "twice"})).is_ok());
}
