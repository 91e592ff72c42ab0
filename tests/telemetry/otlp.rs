//! `telemetry.otlp`: what a collector is sent, and what happens when it fails.

use std::fs;

use axum::http::StatusCode;
use mcp_router_testkit::{
    Client, Home, Host, MODERN, Mock, Value, free_port, json, wait_for, wait_until,
};

use crate::collector::Collector;
use crate::{assert_has, has};

const TRACE: &str = "0af7651916cd43dd8448eb211c80319c";
const PARENT: &str = "b7ad6b7169203331";
const PRIVATE: &str = "zebra-crossing-7731";

fn export_to(home: &Home, endpoint: &str) {
    home.set("telemetry", json!({"otlp": {"endpoint": endpoint}}));
}

fn exporting(endpoint: &str) -> Home {
    let home = Home::new();
    let probes = ["mirror", "fail", "reply", "hold", "crash"];
    home.add(
        Mock::new("notes")
            .probes(&probes)
            .prompt("plan")
            .resource(&format!("notes://{PRIVATE}")),
    );
    export_to(&home, endpoint);
    home
}

/// The `_meta` that reaches the server.
fn passed_on(host: &Host, meta: Value) -> Value {
    let reply = host.request(
        "tools/call",
        json!({"name": "notes__mirror", "_meta": meta}),
    );
    reply.text().parse::<Value>().unwrap()["params"]["_meta"].take()
}

fn problems(home: &Home) -> String {
    home.run(&["status", "--json"]).json()["problems"].to_string()
}

#[track_caller]
fn assert_one(all: &[Value], fields: Value) {
    let found = all.iter().filter(|it| has(it, &fields)).count();
    assert_eq!(found, 1, "{fields} in {all:#?}");
}

#[test]
fn a_hosts_trace_goes_through_the_router_to_the_server() {
    for client in [Client::new(), Client::new().revision(MODERN)] {
        let collector = Collector::start();
        let mut home = exporting(&collector.endpoint);
        home.set_env("OTEL_RESOURCE_ATTRIBUTES", "team=search");
        home.set_env("OTEL_EXPORTER_OTLP_HEADERS", "x-hosts-own=token");
        let traceparent = format!("00-{TRACE}-{PARENT}-01");
        let host = home.host_as(client);
        let meta = passed_on(
            &host,
            json!({"traceparent": traceparent, "tracestate": "a=b", "baggage": "c=d"}),
        );

        let (outer, inner) = (
            collector.span("tools/call notes__mirror"),
            collector.span("tools/call mirror"),
        );
        assert_has(
            &outer,
            json!({
                "kind": "SPAN_KIND_SERVER", "trace": TRACE, "parent": PARENT, "status": "STATUS_CODE_UNSET",
                "mcp.method.name": "tools/call", "gen_ai.tool.name": "notes__mirror", "gen_ai.operation.name": "execute_tool",
                "network.transport": "pipe", "mcp_router.host": "test-host", "service.name": "mcp-router", "team": "search",
            }),
        );
        assert_has(
            &inner,
            json!({
                "kind": "SPAN_KIND_CLIENT", "trace": TRACE, "parent": outer["id"],
                "gen_ai.tool.name": "mirror", "mcp_router.server": "notes",
            }),
        );
        assert!(outer["jsonrpc.request.id"].is_string() && inner["jsonrpc.request.id"].is_string());
        assert!(
            outer["start"].as_u64() <= inner["start"].as_u64()
                && inner["start"].as_u64() < inner["end"].as_u64()
        );
        let traceparent = format!("00-{TRACE}-{}-01", inner["id"].as_str().unwrap());
        assert_has(
            &meta,
            json!({"traceparent": traceparent, "tracestate": "a=b", "baggage": "c=d"}),
        );
        assert_eq!(collector.header("x-hosts-own"), [""; 0]);
    }
}

#[test]
fn an_unsampled_trace_is_only_counted_and_a_broken_one_is_begun_anew() {
    let collector = Collector::start();
    let home = exporting(&collector.endpoint);
    let host = home.host();
    let unsampled = passed_on(
        &host,
        json!({"traceparent": format!("00-{TRACE}-{PARENT}-00")}),
    );
    let anew = passed_on(&host, json!({"traceparent": "00-abc", "tracestate": "a=b"}));
    host.quit();

    let unsampled = unsampled["traceparent"].as_str().unwrap();
    assert!(
        unsampled.starts_with(&format!("00-{TRACE}-")) && unsampled.ends_with("-00"),
        "{unsampled}"
    );
    let spans = collector.spans();
    assert!(spans.iter().all(|span| span["trace"] != TRACE));
    assert_one(
        &spans,
        json!({"name": "tools/call notes__mirror", "parent": ""}),
    );
    let sent = collector.span("tools/call mirror");
    let [trace, id] = ["trace", "id"].map(|key| sent[key].as_str().unwrap());
    assert_eq!(anew, json!({"traceparent": format!("00-{trace}-{id}-01")}));
    assert_one(
        &collector.series("mcp.client.operation.duration"),
        json!({"gen_ai.tool.name": "mirror", "count": 2, "unit": "s"}),
    );
}

#[test]
fn every_ending_is_told_and_no_content_is() {
    let collector = Collector::start();
    let home = exporting(&collector.endpoint);
    home.add(
        Mock::new("slow")
            .probes(&["ignore"])
            .with("timeout", json!(200)),
    );
    let (host, text) = (home.host().settled(), json!({"text": PRIVATE}));
    host.call("notes__echo", text.clone()).result();
    host.call("notes__fail", text.clone()).failure();
    host.call(
        "notes__reply",
        json!({"error": {"code": 7731, "message": PRIVATE}}),
    )
    .failure();
    host.call("slow__ignore", text.clone()).failure();
    host.find(PRIVATE);
    host.request(
        "prompts/get",
        json!({"name": "notes__plan", "arguments": text}),
    )
    .result();
    let uri = &host.list("resources/list", "resources")[0]["uri"];
    host.request("resources/read", json!({"uri": uri})).result();
    for invented in [1, 2].map(|number| format!("{PRIVATE}{number}")) {
        host.call(&invented, json!({})).failure();
        host.request("prompts/get", json!({"name": invented}))
            .failure();
        host.request(&invented, json!({})).failure();
    }
    let held = host.start_call("notes__hold", json!({"gate": "never"}));
    wait_until("the call has arrived", || {
        home.events("notes", "tools/call").len() == 4
    });
    host.notify(
        "notifications/cancelled",
        json!({"requestId": held.id, "reason": PRIVATE}),
    );
    home.wait_for_event("notes", "notifications/cancelled");
    host.call("notes__crash", text).failure();
    host.quit();

    let spans = collector.spans();
    for (tool, error) in [
        ("fail", "tool_error"),
        ("notes__fail", "tool_error"),
        ("reply", "7731"),
        ("notes__reply", "7731"),
        ("ignore", "timeout"),
        ("hold", "cancelled"),
        ("notes__hold", "cancelled"),
        ("crash", "unavailable"),
    ] {
        assert_one(
            &spans,
            json!({"gen_ai.tool.name": tool, "error.type": error, "status": "STATUS_CODE_ERROR"}),
        );
    }
    assert_one(
        &spans,
        json!({"name": "prompts/get plan", "gen_ai.prompt.name": "plan"}),
    );
    assert_one(
        &spans,
        json!({"name": "resources/read", "kind": "SPAN_KIND_CLIENT"}),
    );
    assert!(!collector.was_sent(PRIVATE));

    let series = collector.series("mcp.server.operation.duration");
    assert_one(
        &series,
        json!({"gen_ai.tool.name": "notes__reply", "error.type": "_OTHER"}),
    );
    assert_one(
        &series,
        json!({"mcp.method.name": "_OTHER", "rpc.response.status_code": "-32601", "count": 2}),
    );
    assert_one(
        &series,
        json!({"mcp.method.name": "tools/call", "error.type": "tool_error", "count": 2}),
    );
    assert_one(
        &collector.series("mcp.server.session.duration"),
        json!({"count": 1}),
    );
    assert_one(
        &collector.series("mcp.client.session.duration"),
        json!({"mcp_router.server": "slow"}),
    );
}

#[test]
fn it_follows_the_file_and_has_no_thread_while_it_is_off() {
    let (first, second, home) = (Collector::start(), Collector::start(), Home::new());
    home.add(Mock::new("notes").probes(&["mirror"]));
    let host = home.host();
    let has_thread = || {
        let threads = fs::read_dir(format!("/proc/{}/task", host.process.pid())).unwrap();
        threads
            .flatten()
            .any(|it| fs::read_to_string(it.path().join("comm")).is_ok_and(|name| name == "otlp\n"))
    };
    let is_traced = || !passed_on(&host, json!({}))["traceparent"].is_null();
    assert!(!is_traced() && !has_thread());

    for collector in [&first, &second] {
        export_to(&home, &collector.endpoint);
        wait_until("spans arrive", || {
            is_traced() && !collector.spans().is_empty()
        });
    }
    assert!(has_thread());

    home.set(
        "telemetry",
        json!({"enabled": false, "otlp": {"endpoint": second.endpoint}}),
    );
    wait_until("it is off", || !is_traced() && !has_thread());
}

#[test]
fn a_failing_collector_shows_in_the_status_and_gets_the_spans_once_it_is_back() {
    let collector = Collector::answering(Some(StatusCode::SERVICE_UNAVAILABLE));
    let home = exporting(&format!("http://127.0.0.1:{}", free_port()));
    let engine = home.serve();
    home.host()
        .call("notes__echo", json!({"text": "hi"}))
        .result();
    wait_until("it is told", || {
        problems(&home).contains("cannot be reached")
    });

    export_to(&home, &collector.endpoint);
    wait_until("it is told", || problems(&home).contains("answered 503"));
    collector.recover();
    wait_until("it is mended", || problems(&home) == "[]");
    assert_one(&collector.spans(), json!({"name": "tools/call echo"}));
    assert!(
        engine
            .stderr()
            .contains("the export to \"telemetry.otlp\" fails")
    );
}

#[test]
fn a_silent_collector_holds_up_no_call_and_no_exit_and_spans_are_bounded() {
    const CALLS: usize = 165;
    let (silent, mended) = (Collector::answering(None), Collector::start());
    let home = Home::new();
    home.add(Mock::new("notes").unlogged());
    export_to(&home, &silent.endpoint);
    let (busy, leaving) = (home.host(), home.host());
    wait_until("both are stuck", || {
        silent.header("content-type").len() >= 2
    });
    leaving.quit();
    // A ping is the cheapest way to a span.
    for _ in 0..CALLS {
        let pings = Vec::from_iter((0..100).map(|_| busy.send("ping", json!({}))));
        busy.call("notes__echo", json!({"text": "hi"})).result();
        pings
            .into_iter()
            .for_each(|ping| assert!(ping.wait().is_ok()));
    }
    wait_until("it is told", || {
        busy.process.stderr().contains("further ones are dropped")
    });

    export_to(&home, &mended.endpoint);
    wait_until("the metrics arrive", || {
        mended.was_sent("mcp.client.operation.duration")
    });
    assert_eq!(mended.spans().len(), 16_384);
    assert_one(
        &mended.series("mcp.client.operation.duration"),
        json!({"count": CALLS}),
    );
}

#[test]
fn headers_take_secrets_which_go_nowhere_else() {
    let (collector, mut home) = (
        Collector::answering(Some(StatusCode::UNAUTHORIZED)),
        Home::new(),
    );
    home.set_env("TENANT", "blue-team");
    let _keyring = home.keyring();
    home.add(Mock::new("notes").probes(&["whoami"]));
    let headers = json!({"Authorization": "Bearer ${keyring:otel}", "X-Tenant": "${env:TENANT}"});
    home.set(
        "telemetry",
        json!({"otlp": {"endpoint": collector.endpoint, "headers": headers}}),
    );
    home.set("debug", json!(true));
    assert!(
        home.run(&["check"])
            .text()
            .contains("telemetry.otlp.headers")
    );
    let (_engine, host) = (home.serve(), home.host());
    let server = host.call("notes__whoami", json!({})).structured();
    assert!(server["env"]["HOME"].is_string() && server["env"]["TENANT"].is_null());
    wait_until("the missing secret is told", || {
        problems(&home).contains("otel")
    });

    home.run_with_input(&["secret", "set", "otel"], PRIVATE)
        .success();
    let told = wait_for("the refusal is told", || {
        Some(problems(&home)).filter(|it| it.contains("401"))
    });
    assert_eq!(
        collector.header("authorization")[0],
        format!("Bearer {PRIVATE}")
    );
    assert_eq!(collector.header("x-tenant")[0], "blue-team");
    assert!(
        home.run(&["secret", "list"])
            .stdout
            .contains("used by telemetry.otlp")
    );
    assert!(!told.contains(PRIVATE) && home.files_containing(PRIVATE).is_empty());
}

#[test]
fn a_wrong_setting_is_named() {
    let home = Home::new();
    for (otlp, expected) in [
        (
            json!({"endpoint": "localhost:4318"}),
            "\"telemetry.otlp.endpoint\" must start with http://",
        ),
        (
            json!({"url": "http://localhost:4318"}),
            "it needs \"endpoint\"",
        ),
        (
            json!({"endpoint": "http://localhost:4318", "headers": {"a b": "c"}}),
            "must be one word",
        ),
        (
            json!({"endpoint": "http://localhost:4318", "header": {}}),
            "did you mean \"headers\"",
        ),
        (
            json!({"endpoint": "http://localhost:4318", "headers": {"Authorization": "Bearer 8f3kQ92mZx71LpW0vB5n"}}),
            "token in plain text",
        ),
    ] {
        home.set("telemetry", json!({"otlp": otlp}));
        let told = home.run(&["check"]).text();
        assert!(told.contains(expected), "{told}");
    }
}

#[test]
#[ignore = "needs the OpenTelemetry Collector; run scripts/test-collector"]
fn the_real_collector_takes_it_with_the_config_in_the_docs() {
    let (_, config) = include_str!("../../docs/telemetry.md")
        .split_once("```yaml\n")
        .unwrap();
    let (config, port) = (config.split_once("```").unwrap().0, free_port().to_string());
    let home = exporting(&format!("http://localhost:{port}"));
    let config = home.write("collector.yaml", config.replace("4318", &port));
    let program = std::env::var("OTELCOL").expect("OTELCOL is the collector's path");
    let collector = home.spawn(home.command(program).arg("--config").arg(config));
    wait_until("it is ready", || {
        collector.stderr().contains("Everything is ready")
    });

    let host = home.host();
    passed_on(
        &host,
        json!({"traceparent": format!("00-{TRACE}-{PARENT}-01")}),
    );
    host.call("notes__fail", json!({"text": PRIVATE})).failure();
    assert!(!host.quit().contains("telemetry.otlp"));

    let printed = collector.stderr();
    for expected in [
        TRACE,
        PARENT,
        "tools/call notes__mirror",
        "tools/call mirror",
        "error.type: Str(tool_error)",
        "mcp.server.operation.duration",
        "mcp.client.operation.duration",
        "mcp.server.session.duration",
        "mcp.client.session.duration",
    ] {
        assert!(printed.contains(expected), "{expected} in {printed}");
    }
    assert!(!printed.contains(PRIVATE));
    println!("{printed}");
}
