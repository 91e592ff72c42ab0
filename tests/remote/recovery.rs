//! Lost sessions, restarts and broken streams heal, and no call runs twice.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use mcp_router_testkit::{Home, json, wait_for, wait_until};

use crate::scripted::{Scripted, classic, events, greet, modern, text};

fn survives_a_restart_over(transport: &str, path: &str) {
    let home = Home::new();
    let mut server = home.everything_over(transport, 0);
    home.add_entry(json!({"name": "all", "url": server.url(path)}));
    let host = home.host();
    let uri = wait_for("a resource is listed", || {
        host.list("resources/list", "resources")[0]
            .get("uri")
            .cloned()
    });
    host.request("resources/subscribe", json!({"uri": uri}))
        .result();

    server.process.kill();
    let _restarted = home.everything_over(transport, server.port);
    assert_eq!(
        host.call("all__echo", json!({"message": "again"})).text(),
        "Echo: again"
    );
    host.call("all__toggle-subscriber-updates", json!({}))
        .result();
    assert_eq!(
        host.wait_for("notifications/resources/updated")["params"]["uri"],
        uri
    );
}

#[test]
fn the_first_call_after_a_restart_works_and_subscriptions_hold() {
    survives_a_restart_over("streamableHttp", "/mcp");
}

#[test]
fn so_it_is_over_http_with_sse() {
    survives_a_restart_over("sse", "/sse");
}

#[test]
fn a_server_that_is_down_is_named_and_comes_back_by_itself() {
    let home = Home::new();
    let mut server = home.everything_over("streamableHttp", 0);
    home.add_entry(json!({"name": "all", "url": server.url("/mcp")}));
    let host = home.host();
    host.call("all__echo", json!({"message": "up"})).result();

    server.process.kill();
    let failure = host.call("all__echo", json!({"message": "down"})).failure();
    assert!(failure.contains(&server.url("")), "{failure}");
    let _restarted = home.everything_over("streamableHttp", server.port);
    host.call_until_ok("all__echo", json!({"message": "up"}));
}

#[test]
fn calls_that_meet_an_expired_session_share_one_new_session_and_run_once() {
    let (mut sessions, mut is_expired) = (["first", "second"].into_iter(), false);
    let server = Scripted::start(move |seen| match seen.method() {
        "initialize" => greet(seen, sessions.next().unwrap()),
        _ if is_expired && seen.header("mcp-session-id") == Some("first") => {
            StatusCode::NOT_FOUND.into_response()
        }
        method => {
            is_expired |= method == "tools/call";
            classic(seen)
        }
    });
    let (_home, host) = server.behind_router();
    host.call("web__work", json!({})).result();

    for call in [(); 5].map(|()| host.start_call("web__work", json!({}))) {
        assert_eq!(call.wait().text(), "done");
    }
    let greetings = server.seen("initialize");
    assert_eq!(
        greetings[0].message["params"],
        greetings[1].message["params"]
    );
    assert_eq!(greetings[1].header("mcp-session-id"), None);
    let calls = server.seen("tools/call");
    let in_new_session = calls
        .iter()
        .filter(|call| call.header("mcp-session-id") == Some("second"));
    assert_eq!(in_new_session.count(), 5);
}

#[test]
fn a_call_that_may_have_run_is_never_sent_again() {
    let server =
        Scripted::start(
            |seen| match seen.message["params"]["arguments"]["end"].as_u64() {
                Some(0) => events(": working\n\n".into()),
                Some(1) => events("id: 1\ndata:\n\n".into()),
                Some(status) => {
                    let status = StatusCode::from_u16(status as u16).unwrap();
                    (status, [("retry-after", "0"), ("location", "/mcp")]).into_response()
                }
                None => classic(seen),
            },
        );
    let (_home, host) = server.behind_router();
    let endings = [
        (0, "may have run"),
        (1, "may have run"),
        (303, "303"),
        (400, "400"),
        (500, "500"),
        (503, "503"),
    ];
    for (count, (end, expected)) in endings.into_iter().enumerate() {
        let failure = host.call("web__work", json!({"end": end})).failure();
        assert!(failure.contains(expected), "{failure}");
        assert_eq!(server.seen("tools/call").len(), count + 1, "{end}");
    }
    assert_eq!(server.seen("initialize").len(), 1);
}

#[test]
fn a_broken_stream_is_resumed_at_its_last_event() {
    let mut answer = json!(null);
    let server = Scripted::start(
        move |seen| match (seen.method(), seen.header("last-event-id")) {
            ("tools/call", _) => {
                answer = seen.answer(text("resumed"));
                events("id: a\nretry: 10\ndata:\n\n".into())
            }
            ("GET", Some("a")) => events("id: b\ndata:\n\n".into()),
            ("GET", Some("b")) => events(format!("id: c\ndata: {answer}\n\n")),
            _ => classic(seen),
        },
    );
    let (_home, host) = server.behind_router();
    assert_eq!(host.call("web__work", json!({})).text(), "resumed");
    assert_eq!(server.seen("tools/call").len(), 1);
}

#[test]
fn a_change_during_a_gap_in_listening_is_noticed() {
    let mut listens = 0;
    let server = Scripted::start(move |seen| match seen.method() {
        "subscriptions/listen" => {
            listens += 1;
            if listens == 1 {
                events(String::new())
            } else {
                modern(seen)
            }
        }
        "tools/list" if listens > 1 => {
            seen.reply(json!({"tools": [{"name": "new", "inputSchema": {"type": "object"}}]}))
        }
        _ => modern(seen),
    });
    let (_home, host) = server.behind_router();
    wait_until("the new tool is listed", || host.lists("web__new"));
}
