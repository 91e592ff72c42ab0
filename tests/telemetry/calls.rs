//! Each call gives one event, with its outcome, its rank and whether it was a miss.

use std::fs;

use mcp_router_testkit::{Client, Home, Mock, files_under, json, wait_until};

use crate::{DEPLOY, assert_has, three_servers, wait_for_events};

const DATABASE: &str = ".local/share/mcp-router/telemetry.db";

#[test]
fn a_found_tool_has_its_rank_and_a_tool_never_offered_is_a_miss() {
    let home = three_servers();
    home.set("maxTools", json!(4));
    let _engine = home.serve();
    home.host().settled();
    let host = home.host();
    host.call("find_tools", json!({"query": DEPLOY, "limit": 1}));

    let result = host.call("call_tool", json!({"name": "vercel__deploy"}));
    host.call("weather__forecast", json!({})).result();

    let calls = wait_for_events(&home, 2, json!({"event": "call"}));
    let hit = json!({
        "host": "test-host", "server": "vercel", "tool": "deploy", "name": "vercel__deploy",
        "outcome": "ok", "rank": 1, "offered": true,
        "resultBytes": result.result().to_string().len(),
    });
    assert_has(&calls[0], hit);
    assert!(calls[0]["durationMs"].as_f64() > Some(0.0));
    assert_has(&calls[1], json!({"tool": "forecast", "offered": false}));
}

#[test]
fn a_listed_tool_is_no_miss() {
    let home = three_servers();
    home.set("smartRouting", json!(false));
    let host = home.host();
    wait_until("it is listed", || host.lists("weather__forecast"));
    host.call("weather__forecast", json!({})).result();

    wait_for_events(&home, 1, json!({"tool": "forecast", "offered": true}));
}

#[test]
fn every_ending_has_its_outcome() {
    let home = Home::new();
    home.add(Mock::new("a").probes(&["fail", "hold", "crash"]));
    home.add(Mock::new("b").probes(&["hold"]).with("timeout", json!(200)));
    home.set(
        "plugins",
        json!([{"name": "rate-limit", "defaultLimit": 1}]),
    );
    let host = home.host().settled();

    host.call("a__echo", json!({"text": "hi"})).result();
    host.call("a__echo", json!({"text": "hi"})).failure();
    host.call("a__fail", json!({"text": "no"})).failure();
    host.call("b__hold", json!({"gate": "never"})).failure();
    let held = host.start_call("a__hold", json!({"gate": "never"}));
    wait_until("the call has arrived", || {
        home.events("a", "tools/call").len() == 3
    });
    host.notify("notifications/cancelled", json!({"requestId": held.id}));
    home.wait_for_event("a", "notifications/cancelled");
    host.call("a__crash", json!({"text": "bye"})).failure();

    let calls = wait_for_events(&home, 6, json!({"event": "call"}));
    let outcomes: Vec<_> = calls.iter().map(|call| &call["outcome"]).collect();
    let expected = [
        "ok",
        "refused",
        "tool_error",
        "timeout",
        "cancelled",
        "failed",
    ];
    assert_eq!(outcomes, expected);
}

#[test]
fn private_engines_share_one_history_and_write_it_before_they_end() {
    let home = Home::new();
    home.add(Mock::new("a"));
    let names = ["one", "two", "three"];
    let mut hosts = names.map(|name| home.host_as(Client::new().name(name)).settled());
    for _ in 0..20 {
        for host in &hosts {
            host.call("a__echo", json!({"text": "hi"})).result();
        }
    }
    for host in &mut hosts {
        host.close();
        host.process.wait();
    }

    for name in names {
        wait_for_events(&home, 20, json!({"event": "call", "host": name}));
    }
}

#[test]
fn a_damaged_database_fails_no_call_and_is_set_aside() {
    let home = Home::new();
    home.add(Mock::new("a"));
    let database = home.write(DATABASE, "not a database ".repeat(500));
    let refusal = home.run(&["telemetry"]);
    assert_eq!(refusal.code, Some(1));
    assert!(refusal.stderr.contains(database.to_str().unwrap()));

    let host = home.host();
    host.call_until_ok("a__echo", json!({"text": "hi"}));

    wait_until("the damaged file is set aside", || {
        let files = files_under(database.parent().unwrap());
        let aside = |file: &std::path::PathBuf| file.to_string_lossy().contains(".damaged-");
        files.iter().any(aside)
    });
    wait_for_events(&home, 1, json!({"event": "call", "outcome": "ok"}));
}

#[test]
fn a_database_that_cannot_be_written_fails_no_call() {
    let home = Home::new();
    home.add(Mock::new("a"));
    fs::create_dir_all(home.path().join(DATABASE)).unwrap();

    let mut host = home.host().settled();
    assert_eq!(host.call("a__echo", json!({"text": "hi"})).text(), "hi");
    host.close();
    assert!(host.process.wait().success());
}
