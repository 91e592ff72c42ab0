//! What is never recorded, and the switches for the rest.

use mcp_router_testkit::{Home, Mock, json, wait_until};

use crate::{assert_has, decision, events, three_servers, wait_for_events};

const PLANTED: &str = "zq7planted4wv";

fn with_every_log(home: &Home) {
    home.set("debug", json!(true));
    home.set("plugins", json!(["audit"]));
}

#[track_caller]
fn assert_in_no_file(home: &Home) {
    let files = home.files_containing(PLANTED);
    assert!(files.is_empty(), "{files:?}");
}

#[test]
fn arguments_and_results_are_in_no_file() {
    let home = Home::new();
    home.add(Mock::new("a").probes(&["fail"]));
    with_every_log(&home);
    let host = home.host().settled();
    let arguments = json!({"text": PLANTED});

    assert_eq!(host.call("a__echo", arguments.clone()).text(), PLANTED);
    let through = json!({"name": "a__fail", "arguments": arguments});
    assert_eq!(host.call("call_tool", through).failure(), PLANTED);

    wait_for_events(&home, 2, json!({"event": "call"}));
    assert_in_no_file(&home);
}

#[test]
fn a_hook_gives_an_event_and_its_prompt_is_in_no_file() {
    let home = three_servers();
    with_every_log(&home);
    let _engine = home.serve();
    home.host().settled();

    // The hook gives up after a second, and a prompt that comes twice is routed once.
    let input = json!({"prompt": format!("deploy {PLANTED} to vercel"), "cwd": home.path()});
    wait_until("the prompt is routed", || {
        home.run_with_input(&["hook", "claude-code"], input.to_string());
        events(&home).iter().any(|event| event["door"] == "hook")
    });

    let event = events(&home).pop().unwrap();
    let expected = json!({"host": "claude-code", "query": null, "intents": ["deploy"]});
    assert_has(&event, expected);
    assert_in_no_file(&home);
}

#[test]
fn one_switch_keeps_queries_out_of_every_file() {
    let home = three_servers();
    with_every_log(&home);
    home.set("telemetry", json!({"storeQueries": false}));
    let host = home.host().settled();

    host.find(&format!("deploy {PLANTED}"));

    wait_for_events(&home, 1, json!({"intents": ["deploy"], "query": null}));
    assert_in_no_file(&home);
}

#[test]
fn a_known_secret_in_a_query_is_masked() {
    let mut home = Home::new();
    home.set_env("SERVICE_TOKEN", PLANTED);
    home.add(Mock::new("a").with("env", json!({"API_TOKEN": "${env:SERVICE_TOKEN}"})));
    let host = home.host().settled();

    host.find(&format!("deploy with {PLANTED}"));

    wait_for_events(&home, 1, json!({"intents": ["deploy"]}));
    assert_in_no_file(&home);
}

#[test]
fn recording_is_switched_on_without_a_restart() {
    let home = three_servers();
    home.set("telemetry", json!({"enabled": false}));
    let host = home.host().settled();
    host.call("vercel__deploy", json!({})).result();

    home.set("telemetry", json!({"enabled": true}));
    home.add(Mock::new("later"));
    wait_until("the change is in force", || {
        host.found("echo").contains(&"later__echo".to_owned())
    });
    host.find("now on record");

    decision(&home, "now on record");
    assert!(events(&home).iter().all(|it| it["event"] == "routing"));
}
