//! Each transport carries calls, and what comes with them, unchanged.

use std::sync::mpsc;

use axum::http::StatusCode;
use axum::response::IntoResponse;
use futures::{StreamExt, stream};
use mcp_router_testkit::{CLASSIC, Client, Home, MODERN, Value, json, wait_for, wait_until};

use crate::scripted::{Scripted, classic, events_of, modern, open_events, text};

fn everything_works_over(transport: &str, path: &str, kind: Option<&str>) {
    let home = Home::new();
    let server = home.everything_over(transport, 0);
    let mut entry = json!({"name": "all", "url": server.url(path)});
    if let Some(kind) = kind {
        entry["type"] = json!(kind);
    }
    home.add_entry(entry);
    let sample =
        json!({"role": "assistant", "model": "m", "content": {"type": "text", "text": "a poem"}});
    let sdk = home.sdk(Client::new().answers("sampling/createMessage", sample));

    assert_eq!(
        sdk.call("all__echo", json!({"message": "héllo\n世界"}))
            .text(),
        "Echo: héllo\n世界"
    );
    sdk.call(
        "all__trigger-long-running-operation",
        json!({"duration": 0.3, "steps": 3}),
    )
    .result();
    assert!(!sdk.received("notifications/progress").is_empty());
    let sampled = sdk.call("all__trigger-sampling-request", json!({"prompt": "write"}));
    assert!(sampled.text().contains("a poem"), "{sampled}");
}

#[test]
fn streamable_http_is_found_by_trying() {
    everything_works_over("streamableHttp", "/mcp", None);
}

#[test]
fn http_with_sse_is_found_by_trying() {
    everything_works_over("sse", "/sse", None);
}

#[test]
fn an_entry_that_names_the_wrong_transport_still_works() {
    everything_works_over("streamableHttp", "/mcp", Some("sse"));
}

#[test]
fn a_session_carries_its_headers_and_is_deleted_at_the_end() {
    let server = Scripted::start(classic);
    let home = Home::new();
    home.add_entry(json!({"name": "web", "url": server.url(), "headers": {"X-Team": "blue"}}));
    let mut host = home.host();
    host.call("web__work", json!({})).result();
    host.close();
    host.process.wait();

    for method in ["notifications/initialized", "tools/call", "DELETE"] {
        let seen = &server.seen(method)[0];
        assert_eq!(seen.header("mcp-session-id"), Some("first"), "{method}");
        assert_eq!(
            seen.header("mcp-protocol-version"),
            Some(CLASSIC),
            "{method}"
        );
        assert_eq!(seen.header("x-team"), Some("blue"), "{method}");
    }
}

#[test]
fn unknown_fields_pass_in_both_directions() {
    let result = json!({"content": [{"type": "hologram", "depth": 3}], "novel": {"a": [1, null]}});
    let expected = result.clone();
    let server = Scripted::start(move |seen| match seen.method() {
        "tools/call" => seen.reply(result.clone()),
        _ => classic(seen),
    });
    let (_home, host) = server.behind_router();
    let params = json!({"name": "web__work", "arguments": {"id": u64::MAX}, "_meta": {"example.com/trace": "t"}});
    assert_eq!(host.request("tools/call", params).result(), expected);
    let sent = &server.seen("tools/call")[0].message["params"];
    assert_eq!(sent["arguments"]["id"], u64::MAX);
    assert_eq!(sent["_meta"]["example.com/trace"], "t");
}

#[test]
fn a_servers_request_goes_to_the_host_on_whose_call_it_came() {
    let (opened, streams) = mpsc::channel();
    let server = Scripted::start(move |seen| match seen.method() {
        "tools/call" => {
            let (stream, response) = open_events();
            opened.send(stream).unwrap();
            response
        }
        _ => classic(seen),
    });
    let home = Home::new();
    home.add_entry(json!({"name": "web", "url": server.url()}));
    let _engine = home.serve();
    let calls = [(); 2].map(|()| {
        let host =
            home.host_as(Client::new().answers("elicitation/create", json!({"action": "decline"})));
        let call = host.start_call("web__work", json!({}));
        (
            host,
            call,
            wait_for("the call arrives", || streams.try_recv().ok()),
        )
    });

    let schema = json!({"type": "object", "properties": {}});
    let question = json!({"jsonrpc": "2.0", "id": "q", "method": "elicitation/create",
        "params": {"message": "Sure?", "requestedSchema": schema}});
    calls[0]
        .2
        .unbounded_send(format!("data: {question}\n\n"))
        .unwrap();
    let answer = wait_for("the answer is posted", || server.seen("POST").pop());
    assert_eq!(
        answer.message,
        json!({"jsonrpc": "2.0", "id": "q", "result": {"action": "decline"}})
    );
    assert_eq!(
        calls.map(|(host, ..)| host.received("elicitation/create").len()),
        [1, 0]
    );
}

#[test]
fn a_modern_server_gets_the_mirrored_headers() {
    let server = Scripted::start(modern);
    let (_home, host) = server.behind_router();
    assert_eq!(
        host.call("web__work", json!({"region": "Zürich"})).text(),
        "done"
    );

    let call = &server.seen("tools/call")[0];
    assert_eq!(call.header("mcp-protocol-version"), Some(MODERN));
    assert_eq!(call.header("mcp-method"), Some("tools/call"));
    assert_eq!(call.header("mcp-name"), Some("work"));
    assert_eq!(
        call.header("mcp-param-region"),
        Some("=?base64?WsO8cmljaA==?=")
    );
    assert!(host.lists("web__work") && !host.lists("web__malformed"));
}

#[test]
fn a_server_of_both_eras_meets_each_host_in_its_own() {
    let server = Scripted::start(|seen| match seen.header("mcp-protocol-version") {
        Some(MODERN) => modern(seen),
        _ => classic(seen),
    });
    let home = Home::new();
    home.add_entry(json!({"name": "web", "url": server.url()}));
    let _engine = home.serve();
    for (revision, handshakes, session) in [
        (MODERN, 0, None),
        (CLASSIC, 1, Some("first")),
        (MODERN, 1, None),
    ] {
        let host = home.host_as(Client::new().revision(revision));
        host.call("web__work", json!({})).result();
        let call = server.seen("tools/call").pop().unwrap();
        assert_eq!(call.header("mcp-protocol-version"), Some(revision));
        assert_eq!(call.header("mcp-session-id"), session);
        assert_eq!(server.seen("initialize").len(), handshakes);
    }
}

#[test]
fn a_stream_of_json_lines_is_read_as_it_comes() {
    let server = Scripted::start(|seen| match seen.method() {
        "tools/call" => {
            let progress = json!({"jsonrpc": "2.0", "method": "notifications/progress",
                "params": {"progressToken": seen.message["params"]["_meta"]["progressToken"], "progress": 1}});
            let lines = format!("{progress}\n{}\n", seen.answer(text("done")));
            let endless = events_of(stream::iter([lines]).chain(stream::pending()));
            ([("content-type", "application/json")], endless).into_response()
        }
        _ => modern(seen),
    });
    let (_home, host) = server.behind_router();
    let call = json!({"name": "web__work", "_meta": {"progressToken": "p"}});
    assert_eq!(host.request("tools/call", call).text(), "done");
    host.wait_for("notifications/progress");
}

#[test]
fn a_call_refused_for_its_headers_is_sent_again_with_the_new_ones() {
    let mut has_changed = false;
    let server = Scripted::start(move |seen| match seen.method() {
        "tools/list" if !has_changed => {
            seen.reply(json!({"tools": [{"name": "work", "inputSchema": {"type": "object"}}]}))
        }
        "tools/call" if seen.header("mcp-param-region").is_none() => {
            has_changed = true;
            let error = json!({"code": -32020, "message": "Header mismatch"});
            let body = json!({"jsonrpc": "2.0", "id": seen.message["id"], "error": error});
            (StatusCode::BAD_REQUEST, axum::Json(body)).into_response()
        }
        _ => modern(seen),
    });
    let (_home, host) = server.behind_router();
    assert_eq!(
        host.call("web__work", json!({"region": "eu"})).text(),
        "done"
    );
    assert_eq!(server.seen("tools/call").len(), 2);
}

#[test]
fn cancelling_closes_the_stream_and_tells_only_a_server_with_sessions() {
    for (era, notices) in [(modern as fn(&_) -> _, 0), (classic, 1)] {
        let (opened, streams) = mpsc::channel();
        let server = Scripted::start(move |seen| match seen.method() {
            "tools/call" if seen.message["params"]["arguments"]["slow"] == true => {
                let (stream, response) = open_events();
                opened.send(stream).unwrap();
                response
            }
            _ => era(seen),
        });
        let (_home, host) = server.behind_router();
        let call = json!({"jsonrpc": "2.0", "id": "slow", "method": "tools/call",
            "params": {"name": "web__work", "arguments": {"slow": true}}});
        host.write_raw(format!("{call}\n"));
        let stream = wait_for("the call arrives", || streams.try_recv().ok());
        host.notify("notifications/cancelled", json!({"requestId": "slow"}));

        wait_until("the stream is closed", || stream.is_closed());
        host.call("web__work", json!({})).result();
        wait_until("the notices are in", || {
            server.seen("notifications/cancelled").len() == notices
        });
    }
}

#[test]
fn odd_but_valid_event_streams_are_read() {
    let server = Scripted::start(|seen| match seen.method() {
        "tools/call" => {
            let answer = format!("{:#}", seen.answer(text("grüß"))).replace('\n', "\r\ndata:");
            let all = format!(
                "\u{feff}: hello\r\nfuture: field\r\n\r\nevent: ping\r\ndata: 1\r\n\r\ndata:{answer}\r\n\r\n"
            );
            events_of(stream::iter(
                all.chars().map(String::from).collect::<Vec<_>>(),
            ))
        }
        _ => classic(seen),
    });
    let (_home, host) = server.behind_router();
    assert_eq!(host.call("web__work", json!({})).text(), "grüß");
}

#[test]
fn an_endless_answer_is_refused_and_the_next_call_works() {
    let server = Scripted::start(
        |seen| match &seen.message["params"]["arguments"]["endless"] {
            Value::Bool(true) => events_of(
                stream::iter(["data: ".into()]).chain(stream::repeat("x".repeat(1 << 20))),
            ),
            _ => classic(seen),
        },
    );
    let (_home, host) = server.behind_router();
    let failure = host.call("web__work", json!({"endless": true})).failure();
    assert!(failure.contains("larger than the limit"), "{failure}");
    assert_eq!(host.call("web__work", json!({})).text(), "done");
}
