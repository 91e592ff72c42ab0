//! The dashboard's figures, against the same figures worked out from the JSON lines.

use jiff::SignedDuration;
use jiff::tz::{self, TimeZone};
use mcp_router_telemetry::{
    CallEvent, CallFigures, DecisionFigures, Door, Event, Filter, Percentiles, Range, RoutingEvent,
    Setup, StoppedCalls, Timestamp, ZonedDateTime,
};
use serde_json::{Value, json};

use crate::{Scratch, call, days, decision, traffic};

fn percentiles(events: &[&Value], field: &str) -> Option<Percentiles> {
    let mut times: Vec<_> = events.iter().filter_map(|it| it[field].as_f64()).collect();
    times.sort_by(f64::total_cmp);
    let at = |percent: usize| (1..=times.len()).find(|rank| rank * 100 >= times.len() * percent);
    Some(Percentiles {
        p50: times[at(50)? - 1],
        p95: times[at(95)? - 1],
    })
}

fn expected(events: &[&Value]) -> (DecisionFigures, CallFigures) {
    let (calls, decisions): (Vec<&Value>, Vec<&Value>) =
        events.iter().partition(|it| it["event"] == "call");
    let count = |keep: &dyn Fn(&Value) -> bool| events.iter().filter(|it| keep(it)).count() as u32;
    let sum = |path| -> f64 {
        let values = events.iter().filter_map(|it| it.pointer(path)?.as_f64());
        values.sum()
    };
    let reasons = decisions.iter().map(|it| &it["fallbackReason"]);
    let decisions = DecisionFigures {
        count: decisions.len() as u32,
        routed: count(&|it| it["routingRan"] == true),
        capped: count(&|it| it["bypassedRouting"] == true && it["capped"] == true),
        whole_list: count(&|it| it["bypassedRouting"] == true && it["capped"] == false),
        picked_by_model: count(&|it| it["pickSource"] == "llm"),
        picked_by_keyword: count(&|it| it["pickSource"] == "keyword"),
        fallbacks: reasons
            .filter(|reason| *reason != "none")
            .map(|reason| {
                let times = count(&|it| it["fallbackReason"] == *reason);
                (serde_json::from_value(reason.clone()).unwrap(), times)
            })
            .collect(),
        tokens_saved: (sum("/tokensAvailable") - sum("/tokensShown")) as i64,
        tokens_available: sum("/tokensAvailable") as i64,
        latency: percentiles(&decisions, "totalLatencyMs"),
        total_latency_ms: sum("/totalLatencyMs"),
        model_calls: count(&|it| it["llmRouterLatencyMs"].is_number()),
        model_latency: percentiles(&decisions, "llmRouterLatencyMs"),
        model_input_tokens: sum("/llmRouterUsage/inputTokens") as i64,
        model_output_tokens: sum("/llmRouterUsage/outputTokens") as i64,
    };
    let errors = ["tool_error", "failed", "timeout"];
    let sent = only(&calls, |it| it["outcome"] != "refused");
    let calls = CallFigures {
        count: calls.len() as u32,
        errors: count(&|it| errors.iter().any(|error| it["outcome"] == *error)),
        misses: count(&|it| it["offered"] == false),
        latency: percentiles(&sent, "durationMs"),
    };
    (decisions, calls)
}

fn only<'a>(events: &[&'a Value], keep: impl Fn(&Value) -> bool) -> Vec<&'a Value> {
    events.iter().copied().filter(|it| keep(it)).collect()
}

fn stopped_among(events: &[&Value]) -> [u32; 2] {
    ["refused", "cancelled"].map(|outcome| only(events, |it| it["outcome"] == outcome).len() as u32)
}

fn time(event: &Value) -> Timestamp {
    event["time"].as_str().unwrap().parse().unwrap()
}

#[test]
fn totals_periods_and_tools_agree_with_the_events_under_every_filter() {
    let scratch = Scratch::new();
    let now = ZonedDateTime::new(Timestamp::now(), TimeZone::fixed(tz::offset(-7)));
    let hours = SignedDuration::from_hours;
    scratch.record(traffic::events(6, 400, days(29), now.timestamp()));
    scratch.record(traffic::events(7, 200, hours(8), now.timestamp()));
    let lines = scratch.lines();
    let lines: Vec<_> = lines.iter().collect();

    for (range, length, host, server) in [
        (Range::Hour, hours(1), None, None),
        (Range::SixHours, hours(6), Some("cursor"), None),
        (Range::Day, days(1), None, Some("linear")),
        (Range::Week, days(7), Some("vscode"), Some("github")),
        (Range::Month, days(30), None, None),
    ] {
        let filter = Filter {
            range,
            host: host.map(String::from),
            server: server.map(String::from),
        };
        let history = scratch.history();
        let overview = history.overview(&filter, &Setup::default(), &now).unwrap();
        let stopped = |keep: &dyn Fn(&StoppedCalls) -> bool| {
            let rows = overview.stopped.iter().filter(|row| keep(row));
            rows.fold([0, 0], |[a, b], row| [a + row.refused, b + row.cancelled])
        };
        let found = overview.dashboard;
        let events = only(&lines, |it| {
            let mut servers = it["servers"].as_array().into_iter().flatten();
            time(it) >= now.timestamp() - length
                && host.is_none_or(|host| it["host"] == host)
                && server.is_none_or(|name| it["server"] == name || servers.any(|it| it == name))
        });

        assert!(!events.is_empty());
        let summary = found.summary;
        assert_eq!((summary.decisions, summary.calls), expected(&events));
        for (index, period) in found.timeline.into_iter().enumerate() {
            let seconds = period.start..period.start + i64::from(found.period_seconds);
            let events = only(&events, |it| seconds.contains(&time(it).as_second()));
            assert_eq!((period.decisions, period.calls), expected(&events));
            assert_eq!(stopped(&|row| row.period == index), stopped_among(&events));
        }
        for server in summary.servers {
            let events = only(&events, |it| it["server"] == server.server);
            assert_eq!(server.calls, expected(&events).1);
            for tool in server.tools {
                let events = only(&events, |it| it["tool"] == tool.tool);
                assert_eq!(tool.calls, expected(&events).1);
                let found = stopped(&|row| row.server == server.server && row.tool == tool.tool);
                assert_eq!(found, stopped_among(&events));
            }
        }
        assert_eq!(found.known_hosts, ["claude-code", "cursor", "vscode"]);
        assert_eq!(found.known_servers.len(), traffic::SERVERS.len());
    }
}

#[test]
fn days_begin_at_the_users_midnight() {
    let now: ZonedDateTime = "2026-03-10T09:15+05:30[+05:30]".parse().unwrap();
    let filter = Filter {
        range: Range::Month,
        ..Filter::default()
    };
    let history = Scratch::new().history();
    let found = history.dashboard(&filter, &Setup::default(), &now).unwrap();

    let midnight = now.start_of_day().unwrap().timestamp();
    assert_eq!(found.timeline.last().unwrap().start, midnight.as_second());
    assert_eq!(found.summary.decisions, DecisionFigures::default());
}

#[test]
fn a_decision_has_its_hosts_calls_until_the_next_and_the_playground_saves_nothing() {
    let scratch = Scratch::new();
    let tokens = |event| RoutingEvent {
        tokens_shown: 100,
        tokens_available: 1000,
        ..event
    };
    let mut events: [Event; 8] = [
        tokens(decision("first")).into(),
        call("github", "get_me").into(),
        RoutingEvent {
            door: Door::Route,
            ..tokens(decision("playground"))
        }
        .into(),
        call("github", "get_me").into(),
        RoutingEvent {
            tokens_shown: 50,
            ..decision("second")
        }
        .into(),
        CallEvent {
            duration_ms: 1500.0,
            ..call("github", "get_me")
        }
        .into(),
        CallEvent {
            host: "vscode".into(),
            ..call("github", "elsewhere")
        }
        .into(),
        CallEvent {
            offered: false,
            ..call("slack", "post")
        }
        .into(),
    ];
    let start = Timestamp::now() - SignedDuration::from_mins(1);
    for (second, event) in (0..).zip(&mut events) {
        let time = start + SignedDuration::from_secs(second);
        match event {
            Event::Routing(event) => event.time = time,
            Event::Call(event) => event.time = time,
        }
    }
    scratch.record(events);

    let found = scratch
        .history()
        .dashboard(&Filter::default(), &Setup::default(), &ZonedDateTime::now())
        .unwrap();
    let recent: Value = found
        .recent
        .iter()
        .map(|it| {
            let calls = it.calls.iter().map(|it| (&it.tool, it.count, it.missed));
            json!([it.event.query, calls.collect::<Vec<_>>()])
        })
        .collect();
    let expected = json!([
        ["second", [["post", 1, true]]],
        ["playground", []],
        ["first", [["get_me", 3, false]]],
    ]);
    assert_eq!(recent, expected);
    assert_eq!(found.summary.decisions.tokens_saved, 900 - 50);
}

#[test]
fn nothing_is_saved_in_a_host_that_searches_itself() {
    let scratch = Scratch::new();
    let routed = |host: &str| RoutingEvent {
        host: host.into(),
        routing_ran: true,
        tokens_shown: 100,
        tokens_available: 1000,
        ..decision("deploy")
    };
    scratch.record([routed("cursor"), routed("codex"), routed("codex")]);

    let history = scratch
        .history()
        .with_searching_hosts(|host| host == "codex");
    let found = history
        .dashboard(&Filter::default(), &Setup::default(), &ZonedDateTime::now())
        .unwrap();
    let figures = &found.summary.decisions;
    assert_eq!(
        (
            figures.count,
            figures.tokens_saved,
            figures.tokens_available
        ),
        (3, 900, 1000)
    );
    assert_eq!(history.summary(Timestamp::MIN).unwrap(), found.summary);
    assert_eq!(history.hosts(Timestamp::MIN).unwrap(), ["codex", "cursor"]);
    assert!(
        history
            .hosts(Timestamp::now() + days(1))
            .unwrap()
            .is_empty()
    );
}
