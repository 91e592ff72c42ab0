//! What a backend asks of a host or tells it: sampling, elicitation and log messages.

use mcp_router_testkit::{Client, Home, Host, MODERN, Mock, Value, json, stays, wait_until};

const SAMPLE: &str = "sampling/createMessage";
const ELICIT: &str = "elicitation/create";
const LOG: &str = "notifications/message";

fn home_with_asker() -> Home {
    let home = Home::new();
    home.add(Mock::new("asker").probes(&["ask", "ask_later", "hold", "notify", "crash"]));
    home
}

fn host_answering(home: &Home, answer: &str) -> Host {
    home.host_as(
        Client::new()
            .answers(SAMPLE, json!({"model": answer}))
            .answers(ELICIT, json!({"action": answer})),
    )
}

fn log(level: &str) -> Value {
    json!({"method": LOG, "params": {"level": level, "data": level}})
}

#[test]
fn a_request_goes_to_the_host_whose_call_caused_it() {
    let home = home_with_asker();
    let _engine = home.serve();
    let hosts = ["accept", "decline"].map(|answer| (host_answering(&home, answer), answer));

    for (method, key) in [(SAMPLE, "model"), (ELICIT, "action")] {
        for (host, answer) in &hosts {
            let params = json!({"message": answer, "extra": [u64::MAX]});
            let response = host
                .call("asker__ask", json!({"method": method, "params": params}))
                .structured();
            assert_eq!(response["result"], json!({key: answer}));
            assert_eq!(host.wait_for(method)["params"], params);
        }
        assert!(
            hosts
                .iter()
                .all(|(host, _)| host.received(method).len() == 1)
        );
    }
}

#[test]
fn with_calls_from_two_hosts_in_flight_the_backend_gets_an_error() {
    let home = home_with_asker();
    let _engine = home.serve();
    let (busy, caller) = (
        host_answering(&home, "accept"),
        host_answering(&home, "accept"),
    );
    let _held = busy.start_call("asker__hold", json!({"gate": "never"}));
    home.wait_for_event("asker", "tools/call");

    let response = caller
        .call("asker__ask", json!({"method": ELICIT}))
        .structured();
    assert!(response["error"]["message"].is_string(), "{response}");
    assert!(busy.received(ELICIT).is_empty());
}

#[test]
fn a_request_that_no_call_caused_goes_to_no_host() {
    let home = home_with_asker();
    let _engine = home.serve();
    let hosts = [
        host_answering(&home, "accept"),
        host_answering(&home, "accept"),
    ];
    hosts[0]
        .call(
            "asker__ask_later",
            json!({"method": SAMPLE, "gate": "idle"}),
        )
        .result();
    hosts[1].call("asker__echo", json!({})).result();

    home.release("idle");
    assert!(home.wait_for_event("asker", "asked")["data"]["error"].is_object());
    assert!(hosts.iter().all(|host| host.received(SAMPLE).is_empty()));
}

#[test]
fn a_host_without_the_capability_is_not_asked_and_nor_is_another() {
    let home = home_with_asker();
    let _engine = home.serve();
    let capable = host_answering(&home, "accept");

    for plain in [home.host(), home.host_as(Client::new().revision(MODERN))] {
        for method in [SAMPLE, ELICIT] {
            let response = plain
                .call("asker__ask", json!({"method": method}))
                .structured();
            assert!(response["error"].is_object(), "{response}");
            assert!(plain.received(method).is_empty() && capable.received(method).is_empty());
        }
    }
}

#[test]
fn a_host_that_leaves_while_asked_frees_the_backend() {
    let home = home_with_asker();
    let _engine = home.serve();
    let host = home.host_as(Client::new().holds(ELICIT));
    let _held = host.start_call("asker__hold", json!({"gate": "never"}));
    host.call("asker__ask_later", json!({"method": ELICIT}))
        .result();
    host.wait_for(ELICIT);

    drop(host);
    assert!(home.wait_for_event("asker", "asked")["data"]["error"].is_object());
}

#[test]
fn a_question_is_withdrawn_when_its_backend_dies() {
    let home = home_with_asker();
    let host = home.host_as(Client::new().holds(ELICIT));
    let asking = host.start_call("asker__ask", json!({"method": ELICIT}));
    let question = host.wait_for(ELICIT);

    host.call("asker__crash", json!({})).failure();
    asking.wait().failure();
    assert_eq!(
        host.wait_for("notifications/cancelled")["params"]["requestId"],
        question["id"]
    );
}

#[test]
fn a_backends_ping_is_answered() {
    let home = home_with_asker();
    assert_eq!(
        home.host()
            .call("asker__ask", json!({"method": "ping"}))
            .structured()["result"],
        json!({})
    );
}

#[test]
fn log_messages_follow_the_callers_level_and_reach_no_other_host() {
    let home = home_with_asker();
    let _engine = home.serve();
    let (caller, other) = (home.host(), home.host());
    other
        .request("logging/setLevel", json!({"level": "debug"}))
        .result();
    caller
        .request("logging/setLevel", json!({"level": "warning"}))
        .result();

    for level in ["info", "error"] {
        caller.call("asker__notify", log(level)).result();
    }
    assert_eq!(caller.wait_for(LOG)["params"]["data"], "error");
    stays("nothing else arrives", || {
        caller.received(LOG).len() == 1 && other.received(LOG).is_empty()
    });
    wait_until("the backend has been given a level", || {
        !home.events("asker", "logging/setLevel").is_empty()
    });
}

#[test]
fn a_modern_host_gets_log_messages_only_for_requests_that_ask() {
    let home = home_with_asker();
    let host = home.host_as(Client::new().revision(MODERN));

    host.call("asker__notify", log("error")).result();
    let meta = json!({"io.modelcontextprotocol/logLevel": "info"});
    host.request(
        "tools/call",
        json!({"name": "asker__notify", "arguments": log("notice"), "_meta": meta}),
    )
    .result();
    assert_eq!(host.wait_for(LOG)["params"]["data"], "notice");
}
