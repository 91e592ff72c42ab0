//! The routing settings.

use mcp_router_testkit::{Client, Home, Mock, json, tool, wait_until};

use crate::rig::{Desktop, keys};

fn add_two_servers(home: &Home) {
    let filler = |server: &'static str| {
        (0..10).map(move |number| {
            tool(
                &format!("setting_{number}"),
                &format!("Reads {server} preferences"),
            )
        })
    };
    let deploy = tool("create_deployment", "Deploy a project to production");
    home.add(Mock::new("vercel").tools([deploy]).tools(filler("vercel")));
    home.add(Mock::new("weather").tools(filler("weather")));
}

#[test]
fn settings_reach_the_file_and_the_hosts() {
    let home = Home::new();
    add_two_servers(&home);
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    let host = home.host();

    window.press(&[keys::CONTROL, '3']);
    window.sees("You have 2 servers, so none is picked out");
    window.fill("Routing threshold", "1");
    window.press(&[keys::ENTER]);
    window.sees("You have 2 servers, more than 1");

    window.fill("Most tools to show", "2");
    window.press(&[keys::ENTER]);
    window.sees("It must be a whole number from 3");
    assert_ne!(window.value("Most tools to show"), "2");
    window.fill("Most tools to show", "8");
    window.press(&[keys::TAB]);
    window.sees("at most 8 tools");
    assert_eq!(host.tool_names().len(), 8);
    window.click("Stable");
    window.sees("prompt cache");

    window.click("Smart routing");
    window.sees("Off: hosts see every tool");
    window.sees("test-host has not fetched the new tool list");
    assert_eq!(host.tool_names().len(), 23);
    window.sees_no("has not fetched");

    let config = home.config();
    let keys = ["routingThreshold", "maxTools", "toolList", "smartRouting"];
    assert_eq!(
        json!(keys.map(|key| &config[key])),
        json!([1, 8, "stable", false])
    );
}

#[test]
fn the_page_and_activity_say_where_nothing_is_saved() {
    let home = Home::new();
    add_two_servers(&home);
    home.set("maxTools", json!(8));
    home.set("listing", json!({"claude-code": "auto", "zed": "auto"}));
    let desktop = Desktop::new(&home);
    let (app, window) = desktop.open();
    let attach = |name| home.host_as(Client::new().name(name));
    let hosts = ["codex-mcp-client", "claude-code", "Zed", "cursor-vscode"].map(attach);

    window.click("Routing");
    for (host, meaning) in [
        ("Cursor", "Routed by these settings."),
        ("Zed", "Listed every tool while there are few"),
        ("Codex", "Routed by these settings, which saves no tokens"),
        ("Claude Code", "Listed every tool, so no tokens are saved"),
    ] {
        let row = format!(
            "return document.querySelector('[role=group][aria-label={host:?}]')?.innerText ?? ''"
        );
        wait_until(&format!("{host}: {meaning}"), || {
            window.run(&row).as_str().unwrap().contains(meaning)
        });
    }

    assert_eq!(hosts[0].tool_names().len(), 8);
    desktop.tray(app.pid()).click("Activity");
    window.switch_to("MCP Router Activity");
    window.sees("No tokens are saved in codex");
    window.sees("Nothing to save");
}

#[test]
fn lessons_are_listed_forgotten_and_brought_back() {
    let home = Home::new();
    add_two_servers(&home);
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    let host = home.host().settled();
    window.press(&[keys::CONTROL, '3']);
    window.sees("Learn from missed searches");

    for (query, tool) in [
        ("<b>frobnicate</b> it", "weather__setting_3"),
        ("wibble the wobble", "weather__setting_4"),
    ] {
        host.found(query);
        assert!(host.call(tool, json!({})).is_ok());
        window.sees(query);
    }
    window.click_in("“wibble the wobble”", "Forget");
    window.sees_no("wibble the wobble");
    let lessons = home.run(&["learned"]).success().stdout;
    assert!(lessons.contains("frobnicate") && !lessons.contains("wibble"));

    window.click("Forget all");
    window.sees_no("frobnicate");
    window.click("Undo");
    window.sees("frobnicate");
    assert_eq!(host.found("frobnicate it")[0], "weather__setting_3");

    window.click("Learn from missed searches");
    wait_until("it is off", || home.config()["learning"] == false);
}
