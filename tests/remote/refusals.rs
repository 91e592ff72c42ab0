//! What a host is told when HTTP fails, and that the probe for 2026-07-28 costs nothing.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use futures::stream;
use mcp_router_testkit::{Value, json};

use crate::scripted::{Scripted, classic, events_of, modern, refusal};

#[test]
fn a_failure_on_the_way_is_a_result_that_says_whether_the_call_may_have_run() {
    for era in [classic, modern] {
        let server = Scripted::start(move |seen| {
            let asked = &seen.message["params"]["arguments"];
            let Some(status) = asked["status"].as_u64().map(|status| status as u16) else {
                return era(seen);
            };
            match asked["body"].as_str().unwrap() {
                "page" => (StatusCode::from_u16(status).unwrap(), "<h1>Oops</h1>").into_response(),
                "no id" => refusal(status, &Value::Null, -32000, "Oops"),
                _ => refusal(status, &seen.message["id"], -32602, "Oops"),
            }
        });
        let (_home, host) = server.behind_router();
        let call = |status, body| host.call("web__work", json!({"status": status, "body": body}));
        let failures = [
            (502, "page", "may have run"),
            (504, "id", "may have run"),
            (500, "no id", "may have run"),
            (408, "page", "may have run"),
            (403, "page", "did not run"),
            (413, "no id", "did not run"),
            (429, "id", "did not run"),
        ];
        for (status, body, verdict) in failures {
            let reply = call(status, body);
            assert_eq!(reply.0["result"]["isError"], true, "{reply}");
            for expected in ["\"web\"", verdict, &format!("HTTP {status}")] {
                assert!(reply.failure().contains(expected), "{reply}");
            }
        }
        for status in [200, 400] {
            let own = json!({"code": -32602, "message": "Oops"});
            assert_eq!(call(status, "id").0["error"], own);
        }
        assert_eq!(server.seen("tools/call").len(), failures.len() + 2);
    }
}

#[test]
fn however_the_probe_is_refused_initialize_follows() {
    let refusals: [fn() -> Response; 7] = [
        || StatusCode::UNAUTHORIZED.into_response(),
        || {
            (
                StatusCode::FORBIDDEN,
                [("www-authenticate", "Bearer error=\"insufficient_scope\"")],
            )
                .into_response()
        },
        || (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "3600")]).into_response(),
        || (StatusCode::SERVICE_UNAVAILABLE, [("retry-after", "20")]).into_response(),
        || (StatusCode::FOUND, [("location", "/mcp")]).into_response(),
        || StatusCode::ACCEPTED.into_response(),
        || events_of(stream::pending()),
    ];
    for refuse in refusals {
        let server = Scripted::start(move |seen| match seen.method() {
            "server/discover" => refuse(),
            _ => classic(seen),
        });
        let (_home, host) = server.behind_router();
        assert_eq!(host.call("web__work", json!({})).text(), "done");
        assert_eq!(server.seen("initialize").len(), 1);
    }
}

#[test]
fn a_server_without_initialize_that_missed_the_probe_is_asked_again() {
    let mut is_awake = false;
    let server = Scripted::start(move |seen| match std::mem::replace(&mut is_awake, true) {
        true => modern(seen),
        false => events_of(stream::pending()),
    });
    let (_home, host) = server.behind_router();
    assert_eq!(host.call("web__work", json!({})).text(), "done");
}

#[test]
fn a_refused_probe_and_a_short_outage_ask_for_no_sign_in() {
    let mut outages = 1..=2;
    let server = Scripted::start(move |seen| match seen.method() {
        "server/discover" => StatusCode::UNAUTHORIZED.into_response(),
        "initialize" if outages.next().is_some() => StatusCode::BAD_GATEWAY.into_response(),
        _ => classic(seen),
    });
    let (_home, host) = server.behind_router();
    mcp_router_testkit::wait_until("it connects by itself", || host.lists("web__work"));
}
