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
