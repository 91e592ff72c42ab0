//! Learning from a search that missed, and the call that followed.

use mcp_router_testkit::{Home, Host, Mock, Value, json, strings, wait_until};

use crate::catalogue::{fill_cache, home_with_servers};

const MISS: &str = "list the zorblat quarterly frobnications";
const REWORDED: &str = "show quarterly zorblat frobnications again";
const RIGHT: &str = "calendar__delete_room";

fn call(host: &Host, tool: &str) -> bool {
    host.call("call_tool", json!({"name": tool})).is_ok()
}

fn teach(host: &Host, query: &str, tool: &str) {
    assert!(!host.found(query).iter().take(3).any(|name| name == tool));
    assert_eq!(host.found(tool)[0], tool);
    assert!(call(host, tool));
}

fn lessons(home: &Home) -> Value {
    home.run(&["learned", "--json"]).success().json()
}

#[test]
fn a_miss_hits_next_time_in_other_words_and_in_another_engine() {
    let home = home_with_servers(7);
    teach(&home.host().settled(), MISS, RIGHT);
    assert_eq!(strings(&lessons(&home), "query"), [MISS]);

    let host = home.host().settled();
    assert!(!host.found("list the gists").contains(&RIGHT.to_owned()));
    let found = host.call("find_tools", json!({"query": REWORDED, "limit": 3}));
    assert!(found.text().contains(RIGHT));
    let explained = home.run(&["route", REWORDED]).success().stdout;
    assert!(
        explained.contains("used for a similar request"),
        "{explained}"
    );

    home.run(&["learned", "--forget", MISS]).success();
    assert!(!host.found(REWORDED).contains(&RIGHT.to_owned()));
    assert_eq!(home.run(&["learned", "--forget", MISS]).code, Some(1));
}

#[test]
fn the_hit_rate_is_given_before_and_after_learning() {
    let home = home_with_servers(7);
    fill_cache(&home);
    let teacher = home.host();
    teach(&teacher, MISS, RIGHT);
    // Any earlier search would offer the tool for its recent use.
    let host = home.host();
    host.found(REWORDED);
    assert!(call(&host, RIGHT));
    wait_until("both rates are shown", || {
        let summary = home.run(&["telemetry"]).success().stdout;
        summary.contains("2 of 2 calls") && summary.contains("50% before learning")
    });
}

#[test]
fn nothing_is_learned_where_the_call_does_not_say_what_the_search_meant() {
    let home = home_with_servers(7);
    home.add(Mock::new("odd").probes(&["fail"]));
    fill_cache(&home);
    let _engine = home.serve();
    let (host, other) = (home.host().settled(), home.host());

    other.found(MISS);
    assert!(call(&host, RIGHT));

    host.found(MISS);
    assert!(!call(&host, "odd__fail"));
    assert!(call(&host, RIGHT));

    for several in [
        json!({"queries": [MISS, "create a refund"]}),
        json!({"query": "list the zorblats and then create a refund"}),
        json!({"query": MISS, "server": "slack"}),
    ] {
        host.call("find_tools", several);
        assert!(call(&host, RIGHT));
    }

    // Two needs are searched for, and then both are met, in either order.
    for tools in [
        ["stripe__create_refund", RIGHT],
        [RIGHT, "stripe__create_refund"],
    ] {
        host.found("create a refund");
        host.found("delete a room");
        assert!(tools.iter().all(|tool| call(&host, tool)));
    }

    let prompt = json!({"prompt": MISS, "cwd": home.path()}).to_string();
    home.run_with_input(&["hook", "claude-code"], prompt)
        .success();
    assert!(call(&host, RIGHT));
    assert_eq!(lessons(&home), json!([]));
}

#[test]
fn one_wrong_call_leaves_the_right_tool_in_sight_and_the_next_right_one_undoes_it() {
    let home = home_with_servers(7);
    let (host, query) = (home.host().settled(), "create a refund in stripe");
    teach(&host, query, RIGHT);
    assert_eq!(host.found(query)[..2], ["stripe__create_refund", RIGHT]);
    assert!(call(&host, "stripe__create_refund"));
    assert!(!host.found(query)[..3].contains(&RIGHT.to_owned()));
}

#[test]
fn a_lesson_shows_no_tool_that_is_switched_off() {
    let home = home_with_servers(7);
    teach(&home.host().settled(), MISS, RIGHT);
    home.set("disabledTools", json!([RIGHT]));
    assert!(
        !home
            .host()
            .settled()
            .found(MISS)
            .contains(&RIGHT.to_owned())
    );
}

#[test]
fn without_stored_queries_a_lesson_stays_in_memory() {
    let home = home_with_servers(7);
    home.set("telemetry", json!({"storeQueries": false}));
    let host = home.host().settled();
    teach(&host, MISS, RIGHT);
    assert!(host.found(MISS)[..3].contains(&RIGHT.to_owned()));
    assert!(home.files_containing("zorblat").is_empty());

    home.run(&["telemetry", "--clear"]).success();
    assert!(!host.found(MISS).contains(&RIGHT.to_owned()));
}

#[test]
fn switched_off_it_neither_learns_nor_lifts() {
    let home = home_with_servers(7);
    teach(&home.host().settled(), MISS, RIGHT);
    home.set("learning", json!(false));
    let host = home.host().settled();
    teach(&host, REWORDED, RIGHT);
    assert_eq!(strings(&lessons(&home), "query"), [MISS]);
}

#[test]
fn lessons_go_with_their_server_and_with_the_history() {
    let home = home_with_servers(7);
    let host = home.host().settled();
    teach(&host, MISS, RIGHT);
    teach(&host, "wibble the wobble", "stripe__delete_coupon");
    home.run(&["remove", "calendar"]).success();
    assert_eq!(strings(&lessons(&home), "tool"), ["stripe__delete_coupon"]);
    home.run(&["telemetry", "--clear"]).success();
    assert_eq!(lessons(&home), json!([]));
}
