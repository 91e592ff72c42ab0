//! Every `fallbackReason`, and the tools that the model still gets.

use mcp_router_testkit::{Home, Quirk, Value, json, wait_for, wait_until};

use crate::router_model::RouterModel;
use crate::{DEPLOY, assert_has, decision, events, three_servers, vercel};

/// Fills the cache of tool lists, so that a later engine makes no decision but the test's own.
fn known_servers() -> Home {
    let home = three_servers();
    let mut host = home.host().settled();
    host.close();
    host.process.wait();
    home
}

fn search(home: &Home) -> (Vec<String>, Value) {
    let host = home.host();
    (host.found(DEPLOY), decision(home, DEPLOY))
}

#[track_caller]
fn assert_built_in_choice(home: &Home, reason: &str) -> Value {
    let (found, event) = search(home);
    assert_eq!(found[0], "vercel__deploy");
    let expected = json!({
        "fallbackReason": reason, "routingRan": true, "pickSource": "keyword",
        "fellBackToFullToolList": false,
    });
    assert_has(&event, expected);
    assert!(event["llmRouterLatencyMs"].is_number());
    event
}

#[test]
fn none_when_the_model_picks_and_names_outside_the_list_are_dropped() {
    let home = known_servers();
    let model = RouterModel::picking(&home, &["linear", "no-such-server"]);

    let (found, event) = search(&home);

    let expected = json!({
        "fallbackReason": "none", "pickSource": "llm", "servers": ["linear"],
        "selectedServerCount": 1,
        "llmRouterUsage": {"inputTokens": 120, "outputTokens": 8, "totalTokens": 128},
    });
    assert_has(&event, expected);
    assert!(event["llmRouterLatencyMs"].as_f64() > Some(0.0));
    assert!(event["llmRouterLatencyMs"].as_f64() <= event["totalLatencyMs"].as_f64());
    assert_eq!(model.requests(), 1);
    // A wrong pick hides nothing.
    assert!(found.contains(&"vercel__deploy".to_owned()));
}

#[test]
fn usage_is_absent_when_the_provider_reports_none() {
    let home = known_servers();
    let _model = RouterModel::saying(&home, r#"{"servers": ["vercel"]}"#);

    let (_, event) = search(&home);
    assert_eq!(event["pickSource"], "llm");
    assert_eq!(event.get("llmRouterUsage"), None);
}

#[test]
fn an_endpoint_that_refuses_a_schema_is_asked_without_one_from_then_on() {
    let home = known_servers();
    let model = RouterModel::without_schemas(&home, r#"{"servers": ["linear"]}"#);
    let host = home.host();
    for (query, requests) in [(DEPLOY, 2), ("deploy it again", 3)] {
        host.found(query);
        assert_eq!(decision(&home, query)["servers"], json!(["linear"]));
        assert_eq!(model.requests(), requests);
    }
}

#[test]
fn the_pick_is_found_among_the_words_of_an_endpoint_that_ignores_the_schema() {
    let home = known_servers();
    let text =
        "Of {vercel, linear}, {\"name\": 1} aside:\n```json\n{\"servers\": [\"Linear\"]}\n```";
    let _model = RouterModel::saying(&home, text);
    assert_eq!(search(&home).1["servers"], json!(["linear"]));
}

#[test]
fn llm_timeout() {
    let home = known_servers();
    let _model = RouterModel::silent(&home, 200);
    let event = assert_built_in_choice(&home, "llm_timeout");
    assert!(event["llmRouterLatencyMs"].as_f64() >= Some(200.0));
}

#[test]
fn llm_error() {
    let home = known_servers();
    let _model = RouterModel::failing(&home);
    assert_built_in_choice(&home, "llm_error");
}

#[test]
fn llm_empty_output() {
    for answer in ["", r#"{"servers": []}"#, r#"{"servers": ["unheard-of"]}"#] {
        let home = known_servers();
        let _model = RouterModel::saying(&home, answer);
        assert_built_in_choice(&home, "llm_empty_output");
    }
}

#[test]
fn llm_abort() {
    let home = known_servers();
    let model = RouterModel::silent(&home, 600_000);
    let host = home.host();
    let search = host.start_call("find_tools", json!({"query": DEPLOY}));
    wait_until("the model is asked", || model.requests() == 1);

    host.notify("notifications/cancelled", json!({"requestId": search.id}));

    let expected = json!({"fallbackReason": "llm_abort", "pickSource": "keyword"});
    assert_has(&decision(&home, DEPLOY), expected);
}

#[test]
fn selective_tools_empty() {
    let home = known_servers();
    home.set("disabledTools", json!(["weather__*"]));
    let _model = RouterModel::picking(&home, &["weather"]);

    let (found, event) = search(&home);

    let expected = json!({
        "fallbackReason": "selective_tools_empty", "pickSource": "llm", "servers": ["weather"],
        "selectiveToolsWereEmpty": true, "selectiveFetchHadError": false,
        "fellBackToFullToolList": true, "failedServers": ["weather"],
    });
    assert_has(&event, expected);
    assert_eq!(found[0], "vercel__deploy");
}

#[test]
fn selective_fetch_error_wins_over_a_failing_model() {
    let home = known_servers();
    home.add(vercel().quirk(Quirk::ExitsAtStart));
    let _model = RouterModel::failing(&home);
    let host = home.host();
    host.call("vercel__deploy", json!({})).failure();

    let found = host.found("deploy to vercel and create an issue");

    let expected = json!({
        "fallbackReason": "selective_fetch_error", "selectiveFetchHadError": true,
        "fellBackToFullToolList": true, "pickSource": "keyword", "failedServers": ["vercel"],
    });
    let event = decision(&home, "deploy to vercel and create an issue");
    assert_has(&event, expected);
    assert!(event["llmRouterLatencyMs"].is_number());
    assert!(found.contains(&"linear__create_issue".to_owned()));
}

#[test]
fn selective_fetch_error_when_a_running_servers_refresh_fails() {
    let home = three_servers();
    home.add(vercel().quirk(Quirk::FailsRefresh));
    home.set("cacheTtl", json!(100));
    let host = home.host().settled();

    let event = wait_for("a search meets the failed refresh", || {
        host.find(DEPLOY);
        let mut events = events(&home).into_iter();
        events.find(|event| event["selectiveFetchHadError"] == true)
    });
    assert_has(&event, json!({"fallbackReason": "selective_fetch_error"}));
}
