//! `audit` and `rate-limit`, set in router.json.

use mcp_router_testkit::{Home, Host, Mock, Value, json, wait_until};

use crate::{DEPLOY, assert_has, json_lines, three_servers};

const AUDIT_LOG: &str = ".local/state/mcp-router/audit.jsonl";

fn limited(limits: Value) -> Home {
    let home = Home::new();
    home.add(Mock::new("a").probes(&["whoami", "mirror"]));
    set_limits(&home, limits);
    home
}

fn set_limits(home: &Home, mut limits: Value) {
    limits["name"] = json!("rate-limit");
    home.set("plugins", json!([limits]));
}

/// How many of five calls at once get through.
fn burst(host: &Host, tool: &str) -> usize {
    let calls = [(); 5].map(|()| host.start_call(tool, json!({"text": "hi"})));
    let replies = calls.into_iter().map(|call| call.wait());
    replies.filter(|reply| reply.is_ok()).count()
}

/// A new backend shows when the engine has read every earlier edit.
fn wait_for_reload(home: &Home, host: &Host, marker: &str) {
    home.add(Mock::new(marker));
    wait_until("the edit is in force", || {
        host.lists(&format!("{marker}__echo"))
    });
}

#[test]
fn each_tool_has_a_bucket_and_the_most_specific_limit() {
    let home = limited(json!({"defaultLimit": 1, "limits": {"a::*i*": 2, "mcp_a_whoami": 3}}));
    let host = home.host().settled();

    let bursts = ["a__echo", "a__mirror", "a__whoami"].map(|tool| burst(&host, tool));
    assert_eq!(bursts, [1, 2, 3]);
    assert_eq!(home.events("a", "tools/call").len(), 6);
}

#[test]
fn hosts_and_meta_tools_share_the_bucket_and_a_refusal_says_when_to_retry() {
    let home = limited(json!({"defaultLimit": 1}));
    let _engine = home.serve();
    let (first, second) = (home.host().settled(), home.host());

    first.call("a__whoami", json!({})).result();
    let refusal = second
        .call("call_tool", json!({"name": "a__whoami"}))
        .failure();

    assert!(refusal.contains("a__whoami"), "{refusal}");
    let (_, wait) = refusal.split_once("Retry in ").unwrap();
    let seconds: u32 = wait.trim_end_matches(" s.").parse().unwrap();
    assert!((1..=60).contains(&seconds), "{refusal}");
}

#[test]
fn a_bucket_refills() {
    let home = limited(json!({"defaultLimit": 120}));
    let host = home.host().settled();
    wait_until("the bucket is empty", || {
        (0..30).any(|_| burst(&host, "a__echo") < 5)
    });
    assert_eq!(
        host.call_until_ok("a__echo", json!({"text": "hi"})).text(),
        "hi"
    );
}

#[test]
fn limits_reload_live_and_an_unrelated_edit_refills_nothing() {
    let home = limited(json!({"defaultLimit": 1}));
    let host = home.host().settled();
    assert_eq!(burst(&host, "a__echo"), 1);

    wait_for_reload(&home, &host, "b");
    assert_eq!(burst(&host, "a__echo"), 0);

    set_limits(&home, json!({"defaultLimit": 2}));
    wait_for_reload(&home, &host, "c");
    assert_eq!(burst(&host, "a__echo"), 2);

    home.set("plugins", json!([]));
    wait_for_reload(&home, &host, "d");
    assert_eq!(burst(&host, "a__echo"), 5);
}

#[test]
fn audit_logs_routes_calls_and_refusals_from_the_moment_it_is_switched_on() {
    let home = three_servers();
    home.set("routingThreshold", json!(5));
    let host = home.host().settled();
    host.call("weather__forecast", json!({})).result();
    let limit = json!({"name": "rate-limit", "defaultLimit": 1});
    home.set("plugins", json!(["audit", limit]));
    wait_for_reload(&home, &host, "later");

    host.find(DEPLOY);
    let arguments = json!({"name": "vercel__deploy", "arguments": {"site": "blog"}});
    host.call("call_tool", arguments).result();
    host.call("vercel__deploy", json!({})).failure();

    let mut log = Vec::new();
    wait_until("the refusal is logged", || {
        log = json_lines(&home.read(AUDIT_LOG));
        log.retain(|entry| entry["door"] != "list");
        log.len() >= 3
    });
    assert_has(&log[0], json!({"event": "filter", "door": "find_tools"}));
    assert_eq!(log[0]["tools"][0], "vercel__deploy");
    let call = json!({
        "event": "call", "host": "test-host", "server": "vercel", "tool": "deploy",
        "argumentNames": ["site"], "outcome": "ok",
    });
    assert_has(&log[1], call);
    assert_has(&log[2], json!({"tool": "deploy", "outcome": "refused"}));
    assert!(log.iter().all(|entry| entry["durationMs"].is_number()));
}

#[test]
fn an_unknown_plugin_is_an_error_that_lists_the_known_ones() {
    let home = Home::new();
    home.set("plugins", json!(["ratelimit"]));

    let output = home.run(&["check"]);
    assert_eq!(output.code, Some(1));
    assert!(
        output.text().contains("audit, rate-limit"),
        "{}",
        output.text()
    );
}
