//! `mcp-router telemetry`.

use std::time::Duration;

use mcp_router_telemetry::{CallEvent, Recorder, RoutingEvent, Settings, Timestamp, database_in};
use mcp_router_testkit::{Client, Home, json, wait_until};

use crate::{DEPLOY, decision, events, json_lines, three_servers};

/// A decision three days ago, a hit two hours ago, and a miss now.
fn with_history() -> Home {
    let home = Home::new();
    let database = database_in(&home.path().join(".local/share/mcp-router"));
    let recorder = Recorder::new(database, Settings::default());
    let ago = |hours| Timestamp::now() - Duration::from_hours(hours);
    recorder.record(RoutingEvent {
        time: ago(72),
        query: Some("=1+1".into()),
        routing_ran: true,
        total_latency_ms: 2.5,
        tokens_shown: 500,
        tokens_available: 2000,
        ..RoutingEvent::default()
    });
    for (hours, offered) in [(2, true), (0, false)] {
        recorder.record(CallEvent {
            time: ago(hours),
            server: "github".into(),
            tool: "get_me".into(),
            offered,
            ..CallEvent::default()
        });
    }
    wait_until("the events are written", || recorder.flush());
    home
}

#[test]
fn the_summary_leads_with_the_answer() {
    let summary = with_history().run(&["telemetry"]).success().stdout;
    for expected in ["1,500 (75%", "50% (1 of 2 calls", "p50 2.5 ms", "github"] {
        assert!(summary.contains(expected), "{expected} in:\n{summary}");
    }
}

#[test]
fn no_saving_is_claimed_where_a_host_searches_itself_or_is_listed_everything() {
    let home = three_servers();
    home.set("listing", json!({"zed": "all"}));
    let searches = [
        ("codex-mcp-client", json!({"query": DEPLOY})),
        ("Zed", json!({"query": "rain", "server": "weather"})),
    ];
    for (client, search) in searches {
        let host = home.host_as(Client::new().name(client)).settled();
        host.call("find_tools", search.clone()).result();
        decision(&home, search["query"].as_str().unwrap());
    }

    assert_eq!(decision(&home, "rain")["toolsShown"], 5);
    let summary = home.run(&["telemetry"]).success().stdout;
    for expected in ["Tokens saved  none", "No saving in  codex"] {
        assert!(summary.contains(expected), "{expected} in:\n{summary}");
    }
}

#[test]
fn an_empty_history_says_what_to_do_and_prints_no_json() {
    let home = Home::new();
    let summary = home.run(&["telemetry"]).success().stdout;
    assert!(summary.contains("No events"), "{summary}");
    assert!(events(&home).is_empty());
}

#[test]
fn since_takes_a_span_a_date_or_a_moment() {
    let home = with_history();
    let an_hour_ago = (Timestamp::now() - Duration::from_hours(1)).to_string();
    for (since, count) in [
        ("1h", 1),
        ("90m", 1),
        ("3 hours ago", 2),
        ("2d", 2),
        ("1w", 3),
        ("2020-01-31", 3),
        ("2020-01-31 09:30", 3),
        (&an_hour_ago, 1),
    ] {
        let output = home.run(&["telemetry", "--json", "--since", since]);
        assert_eq!(json_lines(&output.success().stdout).len(), count, "{since}");
    }
}

#[test]
fn wrong_usage_is_named() {
    let home = Home::new();
    for since in ["soon", "7", "", "99999999 years"] {
        let output = home.run(&["telemetry", "--since", since]);
        assert_eq!(output.code, Some(2));
        assert!(output.stderr.contains("7d"), "{}", output.stderr);
    }
    assert_eq!(home.run(&["telemetry", "--json", "--csv"]).code, Some(2));
    assert_eq!(
        home.run(&["telemetry", "--clear", "--since", "1h"]).code,
        Some(2)
    );
}

#[test]
fn csv_has_a_header_and_no_formula() {
    let sheet = with_history().run(&["telemetry", "--csv"]).success().stdout;
    let rows: Vec<_> = sheet.lines().collect();
    assert_eq!(rows.len(), 4);
    assert!(rows[0].starts_with("event,time,host"));
    assert!(rows[1].contains(",'=1+1,"));
}

#[test]
fn the_history_is_read_and_cleared_even_while_the_config_is_broken() {
    let home = with_history();
    home.write_config("{ broken");
    assert_eq!(events(&home).len(), 3);
    let counts = json!({"version": 1, "tools": {"git__log": {"weight": 1.0, "last": 1}}});
    let usage = home.write(".local/share/mcp-router/usage.json", counts.to_string());

    home.run(&["telemetry", "--clear"]).success();
    assert!(events(&home).is_empty() && !usage.exists());
}
