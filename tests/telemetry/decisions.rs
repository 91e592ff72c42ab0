//! Each door gives one event, whose fields follow the situation.

use mcp_router_testkit::{Home, Value, json};

use crate::{DEPLOY, assert_has, decision, three_servers, wait_for_events};

fn search(home: &Home) -> Value {
    let host = home.host().settled();
    host.find(DEPLOY);
    decision(home, DEPLOY)
}

#[test]
fn above_the_threshold_servers_are_picked() {
    let event = search(&three_servers());

    assert_has(
        &event,
        json!({
            "host": "test-host", "door": "find_tools", "intents": ["deploy"], "encoderRan": false,
            "routingRan": true, "bypassedRouting": false, "capped": false, "pickSource": "keyword",
            "llmRouterLatencyMs": null, "selectiveToolsWereEmpty": false,
            "selectiveFetchHadError": false, "fellBackToFullToolList": false,
            "fallbackReason": "none", "toolsAvailable": 5,
        }),
    );
    let servers = event["servers"].as_array().unwrap();
    assert_eq!(servers[0], "vercel");
    assert_eq!(event["selectedServerCount"], servers.len());
    assert_eq!(event["topTools"][0], "vercel__deploy");
    assert_eq!(event.get("llmRouterUsage"), None);
    assert!(event["totalLatencyMs"].as_f64() > Some(0.0));
    assert!(event["tokensShown"].as_u64() > Some(0));
}

#[test]
fn at_the_threshold_picking_is_bypassed() {
    let home = three_servers();
    home.set("routingThreshold", json!(3));

    let expected = json!({
        "routingRan": false, "bypassedRouting": true, "capped": false, "pickSource": null,
        "selectedServerCount": 3, "fallbackReason": "none",
    });
    assert_has(&search(&home), expected);
}

#[test]
fn more_tools_than_the_cap_are_capped() {
    let home = three_servers();
    home.set("routingThreshold", json!(3));
    home.set("maxTools", json!(5));

    let event = search(&home);
    assert_has(&event, json!({"bypassedRouting": true, "capped": true}));
    assert_has(&event, json!({"toolsShown": 2, "toolsAvailable": 5}));
}

#[test]
fn with_smart_routing_off_the_whole_list_is_one_decision() {
    let home = three_servers();
    home.set("smartRouting", json!(false));
    home.set("maxTools", json!(4));
    let _engine = home.serve();
    home.host().settled();
    let host = home.host_as(mcp_router_testkit::Client::new().name("lister"));
    host.tools();
    host.tools();
    host.call("vercel__deploy", json!({})).result();

    wait_for_events(&home, 1, json!({"event": "call"}));
    let event = &wait_for_events(&home, 1, json!({"event": "routing", "host": "lister"}))[0];
    let expected = json!({
        "door": "list", "query": null, "bypassedRouting": true, "capped": false,
        "toolsShown": 5, "toolsAvailable": 5, "tokensShown": event["tokensAvailable"],
    });
    assert_has(event, expected);
}

#[test]
fn the_route_command_is_recorded_with_no_engine_running() {
    let home = three_servers();
    home.run(&["route", DEPLOY]).success();
    assert_has(&decision(&home, DEPLOY), json!({"door": "route"}));
}

#[test]
fn route_names_the_tools_that_it_counts_and_eval_gains_nothing_by_a_pin() {
    let home = three_servers();
    home.set("maxTools", json!(5));
    home.set("alwaysInclude", json!(["weather__forecast"]));
    let shown = json!(["vercel__deploy", "weather__forecast"]);

    for limit in ["2", "15"] {
        let route = home.run(&["route", DEPLOY, "--json", "-n", limit]);
        let explained = route.success().json();
        let tools = explained["tools"].as_array().unwrap().iter();
        let listed: Vec<_> = tools.filter(|tool| tool["listed"] == true).collect();
        let names: Vec<_> = listed.iter().map(|tool| &tool["name"]).collect();
        assert_eq!(json!(names), shown);
        assert_eq!(listed[1]["reasons"], json!(["pinned"]));
        let counted = json!({"toolsShown": 2, "topTools": shown});
        assert_has(&explained["decision"], counted);
    }

    let case = json!({"query": DEPLOY, "expected": ["weather__forecast"]});
    let cases = home.write("cases.jsonl", case.to_string());
    let report = home.run(&["eval", cases.to_str().unwrap(), "--json"]);
    assert_eq!(report.json()["misses"].as_array().unwrap().len(), 1);
}
