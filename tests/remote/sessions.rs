//! A session is replaced when nothing works in it and only then, with its subscriptions.

use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use futures::channel::mpsc::UnboundedSender;
use mcp_router_testkit::{CLASSIC, Client, Home, Host, MODERN, Value, json, wait_until};

use crate::scripted::{Scripted, Seen, classic, modern, open_events, refusal};

#[derive(Default)]
struct State {
    opened: usize,
    live: Option<String>,
    stream: Option<UnboundedSender<String>>,
    is_down: bool,
    /// How many subscriptions it refuses before it accepts one.
    refusals: usize,
    is_subscribed: bool,
}

/// A server with one session at a time, which answers any other with `unknown`.
fn forgetful(
    unknown: impl Fn(&Seen) -> Response + Send + 'static,
) -> (Scripted, Arc<Mutex<State>>) {
    let shared = Arc::new(Mutex::new(State::default()));
    let state = shared.clone();
    let server = Scripted::start(move |seen| {
        let mut state = state.lock().unwrap();
        match seen.method() {
            _ if state.is_down => StatusCode::BAD_GATEWAY.into_response(),
            "server/discover" => classic(seen),
            "initialize" => {
                state.opened += 1;
                let session = state.opened.to_string();
                state.live = Some(session.clone());
                let capabilities = json!({"tools": {}, "resources": {"subscribe": true}});
                let greeting = json!({"protocolVersion": CLASSIC, "capabilities": capabilities});
                ([("mcp-session-id", session)], seen.reply(greeting)).into_response()
            }
            _ if seen.header("mcp-session-id") != state.live.as_deref() => unknown(seen),
            "GET" => {
                let (stream, response) = open_events();
                state.stream = Some(stream);
                response
            }
            "resources/list" => seen.reply(note()),
            "resources/subscribe" if state.refusals > 0 => {
                state.refusals -= 1;
                refusal(
                    [500, 200][state.refusals % 2],
                    &seen.message["id"],
                    -32002,
                    "Still loading",
                )
            }
            method => {
                state.is_subscribed |= method == "resources/subscribe";
                classic(seen)
            }
        }
    });
    (server, shared)
}

fn note() -> Value {
    json!({"resources": [{"uri": "note://1", "name": "note"}]})
}

fn wait_for_the_note(host: &Host) {
    wait_until("the note is listed", || {
        host.list("resources/list", "resources") != json!([])
    });
}

fn work(host: &Host) -> mcp_router_testkit::Reply {
    host.call("web__work", json!({}))
}

#[test]
fn a_lost_session_is_replaced_whatever_the_status_and_no_call_is_repeated() {
    let status = Arc::new(Mutex::new(0));
    let current = status.clone();
    let (server, state) = forgetful(move |seen| {
        refusal(
            *current.lock().unwrap(),
            &seen.message["id"],
            -32001,
            "Session not found",
        )
    });
    let (_home, host) = server.behind_router();
    work(&host).result();
    for (round, code) in [503, 500, 502, 403, 409, 429, 200].into_iter().enumerate() {
        *status.lock().unwrap() = code;
        state.lock().unwrap().live = None;
        let before = server.seen("tools/call").len();
        // The router's own fetch of a list may have met the lost session first.
        let first = work(&host);
        assert!(
            first.is_ok() || first.failure().contains("Session not found"),
            "{first}"
        );
        assert_eq!(work(&host).text(), "done", "{code}");
        assert_eq!(server.seen("tools/call").len(), before + 2, "{code}");
        assert_eq!(state.lock().unwrap().opened, round + 2, "{code}");
    }
}

#[test]
fn a_session_outlasts_an_outage() {
    let (server, state) = forgetful(|_| StatusCode::NOT_FOUND.into_response());
    let (_home, host) = server.behind_router();
    work(&host).result();
    wait_for_the_note(&host);

    state.lock().unwrap().is_down = true;
    assert!(work(&host).failure().contains("may have run"));
    assert!(work(&host).failure().contains("did not run"));
    state.lock().unwrap().is_down = false;
    assert_eq!(work(&host).text(), "done");
    assert_eq!(state.lock().unwrap().opened, 1);
}

#[test]
fn a_server_that_fails_a_call_and_every_ping_keeps_its_session() {
    let server = Scripted::start(|seen| match seen.method() {
        "tools/call" | "ping" => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        _ => classic(seen),
    });
    let (_home, host) = server.behind_router();
    for _ in 0..3 {
        assert!(work(&host).failure().contains("may have run"));
    }
    assert_eq!(server.seen("initialize").len(), 1);
}

#[test]
fn with_no_call_a_subscription_is_renewed_until_the_new_session_takes_it() {
    let (server, state) = forgetful(|_| StatusCode::SERVICE_UNAVAILABLE.into_response());
    let (_home, host) = server.behind_router();
    wait_for_the_note(&host);
    host.request("resources/subscribe", json!({"uri": "note://1"}))
        .result();
    wait_until("the stream is open", || {
        state.lock().unwrap().stream.is_some()
    });

    *state.lock().unwrap() = State {
        opened: 1,
        refusals: 2,
        ..State::default()
    };
    wait_until("it is subscribed again", || {
        let state = state.lock().unwrap();
        state.is_subscribed && state.stream.is_some()
    });
    let stream = state.lock().unwrap().stream.clone().unwrap();
    stream
        .unbounded_send(format!("data: {}\n\n", updated()))
        .unwrap();
    host.wait_for("notifications/resources/updated");
}

#[test]
fn so_it_is_when_the_backend_starts_afresh() {
    let (server, state) = forgetful(|_| StatusCode::NOT_FOUND.into_response());
    let (home, host) = server.behind_router();
    wait_for_the_note(&host);
    host.request("resources/subscribe", json!({"uri": "note://1"}))
        .result();

    let mut held = state.lock().unwrap();
    (held.refusals, held.is_subscribed) = (2, false);
    drop(held);
    home.add_entry(json!({"name": "web", "url": server.url(), "headers": {"X-Team": "blue"}}));
    wait_until("it is subscribed again", || {
        state.lock().unwrap().is_subscribed
    });
}

fn updated() -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/resources/updated", "params": {"uri": "note://1"}})
}

#[test]
fn a_listening_request_that_is_ended_or_refused_is_made_again() {
    let (mut attempts, mut streams) = (0, Vec::new());
    let server = Scripted::start(move |seen| {
        match seen.method() {
        "server/discover" => seen.reply(json!({"supportedVersions": [MODERN], "capabilities": {"resources": {"subscribe": true}}})),
        "resources/list" => seen.reply(note()),
        "subscriptions/listen" if seen.text.contains("note://1") => {
            attempts += 1;
            match attempts {
                1 => seen.reply(json!({})),
                2 => refusal(200, &seen.message["id"], -32603, "Still loading"),
                _ => {
                    let (stream, response) = open_events();
                    stream.unbounded_send(format!("data: {}\n\n", updated())).unwrap();
                    streams.push(stream);
                    response
                }
            }
        }
        _ => modern(seen),
    }
    });
    let home = Home::new();
    home.add_entry(json!({"name": "web", "url": server.url()}));
    let host = home.host_as(Client::new().revision(MODERN));
    wait_for_the_note(&host);
    let wanted = json!({"notifications": {"resourceSubscriptions": ["note://1"]}});
    let _listening = host.send("subscriptions/listen", wanted);
    host.wait_for("notifications/resources/updated");
}
