//! A project's own file in the window and the tray.

use mcp_router_testkit::{Client, Home, Mock, json, wait_until};

use crate::rig::Desktop;

const FILE: &str = "shop/.mcp-router.json";
const MARKUP: &str = "<img src=x>";

#[test]
fn a_file_is_reviewed_allowed_changed_broken_and_withdrawn() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let mut db = home.entry(Mock::new("db"));
    db["env"] = json!({"URI": "${keyring:shop-db}", "AREA": "${env:REGION:-eu}", "NOTE": MARKUP});
    let file = json!({"backends": [db], "confirmTools": ["notes__*"]});
    let file = format!("{file:#}");
    home.write(FILE, &file);
    let desktop = Desktop::new(&home);
    let (app, window) = desktop.open();
    let tray = desktop.tray(app.pid());
    tray.sees("notes: R");
    let well = tray.icon();
    assert!(!window.text().contains(".mcp-router.json"));

    let host = home.host_as(Client::new().workspace(&home.path().join("shop")));
    host.tools();
    window.sees("The .mcp-router.json of shop waits for you");
    tray.click("shop: its .mcp-router.json waits for you");
    assert_ne!(tray.icon(), well);
    for shown in ["mock-server", MARKUP, "REGION", "notes__*", "Missing"] {
        window.sees(shown);
    }
    assert_eq!(
        window.run("return document.querySelector('main img')"),
        json!(null)
    );
    window.click("Set the secret");
    window.fill("Value", "postgres://shop");
    window.click("Save");
    window.sees("Stored");
    assert!(home.starts("db").is_empty());
    window.click("Allow");
    host.call_until_ok("db__echo", json!({}));
    window.sees("Project shop");
    window.click("db");
    let starts = home.starts("db").len();
    window.click("Restart");
    wait_until("it starts again", || home.starts("db").len() > starts);

    home.write(FILE, file.replace("REGION", "ZONE"));
    window.sees("of shop has changed");
    window.click("Review");
    window.sees("What has changed");
    home.write(FILE, file.replace("\"confirmTools\":", "oops"));
    window.sees("changed while you were looking");
    window.click("Show it as it is now");
    let line = file.lines().position(|it| it.contains("confirmTools"));
    window.sees(&format!("Line {}:", line.unwrap() + 1));
    tray.sees("shop: its .mcp-router.json has an error");

    home.write(FILE, &file);
    window.click("Show it as it is now");
    window.click("Withdraw");
    window.sees("Denied the project shop");
    assert!(!host.call("db__echo", json!({})).is_ok());
    window.click("Undo");
    host.call_until_ok("db__echo", json!({}));
}
