//! The playground: its reasons, its count and its pins.

use mcp_router_testkit::{Home, Mock, json, tool, wait_until};

use crate::rig::{Desktop, Window, keys};

const DEPLOY: &str = "vercel__create_deployment";
const FORECAST: &str = "weather__forecast";

/// Waits until the figure and the numbered rows both come to `count`, and gives those rows' names.
#[track_caller]
fn sees_shown(window: &Window, count: usize) -> Vec<String> {
    let script = "return [
        document.querySelectorAll('.figures strong')[1]?.innerText,
        [...document.querySelectorAll('.tool')]
            .filter((row) => !row.innerText.includes('Not shown'))
            .map((row) => row.getAttribute('aria-label')),
    ]";
    let mut names = Vec::new();
    wait_until(&format!("{count} tools are counted and listed"), || {
        let mut found = window.run(script);
        names = serde_json::from_value(found[1].take()).unwrap();
        found[0] == json!(count.to_string()) && names.len() == count
    });
    names
}

#[test]
fn it_explains_every_tool_that_it_counts_and_pins_one() {
    let home = Home::new();
    home.add(Mock::new("vercel").only_tools([
        tool("create_deployment", "Deploy a project to production"),
        tool("list_domains", "List the domains of a project"),
    ]));
    home.add(Mock::new("weather").only_tools([
        tool("forecast", "Tomorrow's rain and wind"),
        tool("tides", "High and low water"),
    ]));
    home.set("routingThreshold", json!(1));
    home.set("alwaysInclude", json!([FORECAST]));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    window.sees("4 tools");

    window.click("Playground");
    window.fill("Request", "Deploy to Vercel");
    window.press(&[keys::ENTER]);
    assert_eq!(
        sees_shown(&window, 3),
        [DEPLOY, "vercel__list_domains", FORECAST]
    );
    window.sees("Its server suits “deploy” requests");
    window.sees("You pinned it");
    window.sees_no("intent:deploy");
    window.click("Show tags");
    window.sees("intent:deploy");

    // It is the routed request that is asked again, and not what has been typed since.
    window.fill("Request", "high water");
    window.click_in(FORECAST, "Unpin");
    assert_eq!(sees_shown(&window, 2)[0], DEPLOY);
    window.click_in(DEPLOY, "Pin");
    window.sees("Always included");
    assert_eq!(home.config()["alwaysInclude"], json!([DEPLOY]));
}
