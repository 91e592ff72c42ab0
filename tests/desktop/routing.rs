//! The routing settings and the playground.

use mcp_router_testkit::{Home, Mock, json, tool, wait_until};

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
fn the_playground_explains_a_request() {
    let home = Home::new();
    add_two_servers(&home);
    home.set("routingThreshold", json!(1));
    home.set("maxTools", json!(8));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    window.sees("23 tools");

    window.click("Playground");
    window.fill("Request", "Deploy to Vercel");
    window.press(&[keys::ENTER]);
    window.sees("tokens saved");
    window.sees("intent:deploy");
    let first = window.run("return document.querySelector('.tool .name').innerText");
    assert_eq!(first, "create_deployment");
}

#[test]
fn a_router_model_is_tested_and_its_key_goes_to_the_keyring() {
    let home = Home::new();
    add_two_servers(&home);
    // It takes connections, and never answers.
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("Routing");
    window.click("Let a model pick the servers");
    window.fill(
        "Address",
        &format!("http://{}/v1", silent.local_addr().unwrap()),
    );
    window.fill("Model", "tiny");
    window.fill("API key", "sk-planted-model-key-0123456789");
    window.fill("Seconds to wait", "0.2");
    window.click("Test");
    wait_until("the test reports the failure", || {
        window.run("return document.querySelector('dialog [role=alert]') !== null") == true
    });
    window.click("Save");
    window.sees("tiny picks them");

    let model = &home.config()["routerModel"];
    assert_eq!(model["apiKey"], "${keyring:routerModel.apiKey}");
    assert_eq!(model["timeoutMs"], 200);
    assert!(home.files_containing("sk-planted-model-key").is_empty());
}
