//! The Activity window, against what `telemetry --json` prints.

use std::net::TcpListener;
use std::time::Duration;

use mcp_router_telemetry::{
    CallEvent, FallbackReason, Recorder, RoutingEvent, Settings, Timestamp, database_in,
};
use mcp_router_testkit::{
    Client, Home, Mock, Quirk, Signal, Value, json, procfs, tool, wait_for, wait_until,
};

use crate::rig::{Desktop, Window, keys};

const TITLE: &str = "MCP Router Activity";
const MARKUP: &str = "<img src=x onerror=alert(1)> deploy to vercel";

fn vercel() -> Mock {
    Mock::new("vercel").only_tools([
        tool("deploy", "Deploy a site to production."),
        tool("list_domains", "List the domains of a project."),
    ])
}

/// Servers are picked, and only one tool is listed beside the meta-tools.
fn two_servers() -> Home {
    let home = Home::new();
    home.add(vercel());
    home.add(Mock::new("notes").probes(&["fail", "whoami"]));
    home.set("routingThreshold", json!(1));
    home.set("maxTools", json!(4));
    home
}

/// The events, once the last call that the test made is among them.
fn events(home: &Home, calls: usize) -> Vec<Value> {
    wait_for("every call is recorded", || {
        let lines = home.run(&["telemetry", "--json"]).success().stdout;
        let events: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
        (count(&events, "event", json!("call")) == calls).then_some(events)
    })
}

fn count(events: &[Value], field: &str, value: Value) -> usize {
    events.iter().filter(|event| event[field] == value).count()
}

/// Waits until a section has this run of words, whatever separates its thousands and its cells.
#[track_caller]
fn sees_in(window: &Window, section: &str, words: &str) {
    let script = format!(
        "const section = document.querySelector('section[aria-label={section:?}]');
         return [section?.innerText, section?.querySelector('[title]')?.title].join(' ')"
    );
    wait_until(&format!("{section:?} shows {words:?}"), || {
        let text = window.run(&script).as_str().unwrap().replace(',', "");
        let text: Vec<_> = text.split_whitespace().collect();
        format!(" {} ", text.join(" ")).contains(&format!(" {words} "))
    });
}

#[track_caller]
fn sees_the_figures_of(window: &Window, events: &[Value]) {
    let sum = |field| -> i64 { events.iter().filter_map(|it| it[field].as_i64()).sum() };
    let saved = sum("tokensAvailable") - sum("tokensShown");
    sees_in(window, "Estimated tokens saved", &format!("{saved} tokens"));

    let calls = count(events, "event", json!("call"));
    let hits = count(events, "offered", json!(true));
    sees_in(window, "Hit rate", &format!("{hits} of {calls}"));
    let errors = count(events, "outcome", json!("tool_error"));
    let legend = format!("Without error {} Errors {errors}", calls - errors);
    sees_in(window, "Tool calls", &legend);

    let routed = count(events, "routingRan", json!(true));
    sees_in(window, "Decisions", &format!("Routed {routed}"));
    let by_keyword = count(events, "pickSource", json!("keyword"));
    let legend = format!("Built-in choice {by_keyword} Router model 0");
    sees_in(window, "Who picked the servers", &legend);

    let latencies = events.iter().filter_map(|it| it["totalLatencyMs"].as_f64());
    let mut latencies: Vec<_> = latencies.collect();
    latencies.sort_by(f64::total_cmp);
    let median = latencies[(latencies.len() - 1) / 2];
    let script = "return document.querySelector('[aria-label=\"Time added\"] .value').innerText";
    let shown = window.run(script);
    let (number, unit) = shown.as_str().unwrap().split_once('\u{a0}').unwrap();
    let shown = number.parse::<f64>().unwrap() * if unit == "s" { 1000.0 } else { 1.0 };
    // It is shown to three figures.
    assert!((shown - median).abs() <= 0.01 * (1.0 + median), "{median}");
}

#[test]
fn it_follows_real_traffic_with_the_same_numbers_as_the_command() {
    let home = two_servers();
    let desktop = Desktop::new(&home);
    let (app, window) = desktop.open();
    desktop.tray(app.pid()).click("Activity");
    window.switch_to(TITLE);
    window.sees("No activity yet");

    let host = home.host().settled();
    host.call("find_tools", json!({"query": MARKUP, "limit": 1}));
    host.call("vercel__deploy", json!({})).result();
    host.call("vercel__deploy", json!({})).result();
    host.call("notes__fail", json!({"text": "no"})).failure();
    sees_the_figures_of(&window, &events(&home, 3));
    sees_in(&window, "Servers and tools", "vercel 2 0 0");
    window.click_in("Servers and tools", "notes");
    sees_in(&window, "Servers and tools", "fail 1 1 1");

    let other = home.host_as(Client::new().name("other"));
    other.call("find_tools", json!({"query": "echo", "limit": 1}));
    other.call("notes__echo", json!({"text": "hi"})).result();
    let mut events = events(&home, 4);
    sees_the_figures_of(&window, &events);

    window.run("document.querySelector('[aria-label=\"Tool calls\"] [role=slider]').focus()");
    wait_until("a period's values show", || {
        window.run("return document.querySelector('.tooltip')?.innerText.includes('Errors')")
            == true
    });

    // A decision opens into its detail, where its query is text and its miss can be cured.
    window.click_in("Recent decisions", MARKUP);
    window.sees("Called afterwards");
    assert_eq!(window.run("return document.images.length"), 0);
    window.click_in("fail", "Always include");
    window.sees("Always included");
    assert_eq!(home.config()["alwaysInclude"], json!(["notes__fail"]));
    window.press(&[keys::ESCAPE]);
    window.sees_no("Called afterwards");

    window.click("1 hour");
    window.sees("per 2 minutes");
    window.run(
        "const hosts = document.querySelector('select[aria-label=Host]');
         hosts.value = 'other';
         hosts.dispatchEvent(new Event('change', {bubbles: true}))",
    );
    events.retain(|event| event["host"] == "other");
    sees_the_figures_of(&window, &events);
}

#[test]
fn refused_and_cancelled_calls_are_charted_as_such() {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["hold", "whoami"]));
    home.set("confirmTools", json!(["notes__whoami"]));
    let limits = json!({"name": "rate-limit", "defaultLimit": 1});
    home.set("plugins", json!([limits]));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    let declines = Client::new().answers("elicitation/create", json!({"action": "decline"}));
    let host = home.host_as(declines).settled();

    host.call("find_tools", json!({"query": "echo"}));
    host.call("notes__echo", json!({"text": "hi"})).result();
    // By a plugin, by the user, and by the policy for tools that are not read-only.
    host.call("notes__echo", json!({"text": "hi"})).failure();
    host.call("notes__whoami", json!({})).failure();
    (host.call("call_read_tool", json!({"name": "notes__hold"}))).failure();
    let held = host.start_call("notes__hold", json!({"gate": "never"}));
    wait_until("the call has arrived", || {
        home.events("notes", "tools/call").len() == 2
    });
    host.notify("notifications/cancelled", json!({"requestId": held.id}));
    assert_eq!(count(&events(&home, 5), "outcome", json!("refused")), 3);

    window.click("Activity");
    window.switch_to(TITLE);
    let legend = "Without error 1 Errors 0 Refused 3 Cancelled 1";
    sees_in(&window, "Tool calls", legend);
    sees_in(&window, "Servers and tools", "notes 5 0 3");
    window.click_in("Servers and tools", "notes");
    sees_in(&window, "Servers and tools", "echo 2 0 1");
    window.click_in("Recent decisions", "echo");
    window.sees("2 calls · 1 refused · 1 cancelled");
}

#[test]
fn advice_names_the_failing_server_and_its_button_opens_it() {
    let home = two_servers();
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    let host = home.host().settled();
    home.add(vercel().quirk(Quirk::ExitsAtStart));
    for pid in home.running("vercel") {
        procfs::signal(pid, Signal::KILL);
    }
    wait_until("the server is down", || {
        !host.call("vercel__deploy", json!({})).is_ok()
    });
    let main_title = window.run("return document.title");

    window.click("Activity");
    window.switch_to(TITLE);
    wait_until("the advice shows", || {
        host.find("deploy to vercel");
        window.text().contains("most often with vercel")
    });
    sees_in(&window, "Fallbacks", "Server failed");

    window.click("Open server");
    window.switch_to(main_title.as_str().unwrap());
    window.sees("the licence has expired");
}

#[test]
fn each_piece_of_advice_goes_once_its_button_has_changed_the_config() {
    let home = two_servers();
    let endpoint = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1", endpoint.local_addr().unwrap());
    let model = json!({"baseUrl": url, "model": "never-asked"});
    home.set("routerModel", model);
    let database = database_in(&home.path().join(".local/share/mcp-router"));
    let recorder = Recorder::new(database, Settings::default());
    recorder.set_servers(["vercel", "notes"].map(String::from));
    for _ in 0..60 {
        recorder.record(CallEvent {
            time: Timestamp::now() - Duration::from_hours(100),
            server: "vercel".into(),
            ..CallEvent::default()
        });
        recorder.record(RoutingEvent {
            time: Timestamp::now(),
            routing_ran: true,
            fallback_reason: FallbackReason::LlmTimeout,
            llm_router_latency_ms: Some(3500.0),
            tokens_shown: 950,
            tokens_available: 1000,
            ..RoutingEvent::default()
        });
    }
    wait_until("the history is written", || recorder.flush());
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    window.click("Activity");
    window.switch_to(TITLE);

    for (button, setting, value) in [
        ("Wait up to 7\u{a0}s", "/routerModel/timeoutMs", json!(7000)),
        ("Raise threshold to 2", "/routingThreshold", json!(2)),
        ("Switch off", "/backends/1/enabled", json!(false)),
    ] {
        window.click(button);
        wait_until(&format!("{setting} is {value}"), || {
            home.config().pointer(setting) == Some(&value)
        });
        window.sees_no(button);
    }

    // Errors bring the advice back, beside a chart that still has the earlier time-outs.
    for _ in 0..10 {
        recorder.record(RoutingEvent {
            time: Timestamp::now(),
            fallback_reason: FallbackReason::LlmError,
            llm_router_latency_ms: Some(5.0),
            ..RoutingEvent::default()
        });
    }
    wait_until("the history is written", || recorder.flush());
    window.click("1 hour");
    sees_in(&window, "Fallbacks", "Model timed out 60 Model failed 10");
    window.sees("had 60 time-outs and 10 errors");
    window.sees("shorter limit accounts for 60 time-outs. Check its address");
}
