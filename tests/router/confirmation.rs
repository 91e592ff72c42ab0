//! A tool in `confirmTools` runs only after the user has agreed.

use mcp_router_testkit::{CLASSIC, Client, Home, MODERN, Mock, Value, json, stays, tool};

const ELICIT: &str = "elicitation/create";

fn guarded_home() -> Home {
    let home = Home::new();
    let mut drop_table = tool("drop_table", "Drops a table.");
    drop_table["annotations"] = json!({"readOnlyHint": true});
    home.add(Mock::new("db").tools([drop_table]));
    home.set("confirmTools", json!(["db::drop_*"]));
    home
}

/// Each door to the guarded tool, as a tool's name and its arguments.
fn doors() -> [(&'static str, Value); 3] {
    let wrapped = json!({"name": "db__drop_table", "arguments": {"table": "customers"}});
    [
        ("db__drop_table", wrapped["arguments"].clone()),
        ("call_tool", wrapped.clone()),
        ("call_read_tool", wrapped),
    ]
}

fn yes() -> Value {
    json!({"action": "accept", "content": {"allow": true}})
}

#[test]
fn the_user_sees_the_real_name_and_arguments_before_each_call() {
    for revision in [CLASSIC, MODERN] {
        let home = guarded_home();
        let host = home.host_as(Client::new().revision(revision).answers(ELICIT, yes()));

        for (door, arguments) in doors() {
            assert_eq!(host.call(door, arguments).text(), "called db/drop_table");
        }
        host.call("db__echo", json!({})).result();
        let questions = host.received(ELICIT);
        assert_eq!(questions.len(), 3);
        for question in questions {
            let message = question["params"]["message"].as_str().unwrap();
            assert!(
                message.contains("drop_table") && message.contains("customers"),
                "{message}"
            );
        }
    }
}

#[test]
fn anything_but_a_yes_refuses_the_call() {
    let home = guarded_home();
    for revision in [CLASSIC, MODERN] {
        let plain = Client::new().revision(revision);
        let answering = |answer| plain.clone().answers(ELICIT, answer);
        for client in [
            answering(json!({"action": "decline"})),
            answering(json!({"action": "cancel"})),
            answering(json!({})),
            answering(json!({"action": "accept", "content": {}})),
            plain.clone(),
        ] {
            let host = home.host_as(client);
            for (door, arguments) in doors() {
                assert!(host.call(door, arguments).failure().contains("drop_table"));
            }
        }
    }
    assert!(home.events("db", "tools/call").is_empty());
}

#[test]
fn another_host_is_never_asked_in_place_of_one_that_cannot_be() {
    let home = guarded_home();
    let _engine = home.serve();
    let willing = home.host_as(Client::new().answers(ELICIT, yes()));

    assert!(
        home.host()
            .call("db__drop_table", json!({}))
            .failure()
            .contains("confirmTools")
    );
    assert!(willing.received(ELICIT).is_empty());
}

#[test]
fn a_yes_after_the_call_was_cancelled_runs_nothing() {
    let home = guarded_home();
    let host = home.host_as(Client::new().holds(ELICIT));
    let call = host.start_call("db__drop_table", json!({}));
    let question = host.wait_for(ELICIT);

    host.notify("notifications/cancelled", json!({"requestId": call.id}));
    host.wait_for("notifications/cancelled");
    host.respond(&question, yes());
    stays("the tool has not run", || {
        home.events("db", "tools/call").is_empty()
    });
}

#[test]
fn a_modern_hosts_yes_counts_once_and_only_for_the_arguments_shown() {
    let home = guarded_home();
    let host = home.host_as(Client::new().revision(MODERN).holds(ELICIT));
    let call = |params| host.send("tools/call", params).wait();
    let agreed = || {
        let mut params = json!({"name": "db__drop_table", "arguments": {"table": "scratch"}});
        let interim = call(params.clone()).result();
        let key = interim["inputRequests"]
            .as_object()
            .unwrap()
            .keys()
            .next()
            .unwrap();
        params["inputResponses"] = json!({key: yes()});
        params["requestState"] = interim["requestState"].clone();
        params
    };

    let retry = agreed();
    assert_eq!(call(retry.clone()).text(), "called db/drop_table");
    call(retry);
    assert_eq!(home.events("db", "tools/call").len(), 1);

    let mut swapped = agreed();
    swapped["arguments"]["table"] = json!("customers");
    call(swapped.clone());
    swapped.as_object_mut().unwrap().remove("requestState");
    call(swapped);
    assert!(
        home.events("db", "tools/call")
            .iter()
            .all(|call| call["data"]["arguments"]["table"] == "scratch")
    );
}
