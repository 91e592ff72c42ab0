//! Every revision of the protocol on each side, in every pairing.

use mcp_router_testkit::{
    CLASSIC, Client, Home, MODERN, Mock, Quirk, REVISIONS, json, roots, stays, tool, wait_until,
};

use crate::catalogue::fill_cache;

const LIST_CHANGED: &str = "notifications/tools/list_changed";

#[test]
fn every_host_uses_every_server() {
    let home = Home::new();
    for revision in REVISIONS {
        let note = format!("note://{revision}");
        home.add(
            Mock::new(revision)
                .revision(revision)
                .probes(&["ask", "mirror"])
                .prompt("review")
                .resource(&note),
        );
    }
    let _engine = home.serve();
    let folder = home.make_folder("project");
    let answers = [
        (
            "sampling/createMessage",
            json!({"role": "assistant", "model": "m", "content": {"type": "text", "text": "hi"}}),
        ),
        (
            "elicitation/create",
            json!({"action": "accept", "content": {"name": "x"}}),
        ),
        ("roots/list", roots(&folder)),
    ];

    for revision in REVISIONS {
        let client = Client::new().revision(revision);
        let client = answers.iter().fold(client, |client, (method, answer)| {
            client.answers(method, answer.clone())
        });
        let host = home.host_as(client).settled();
        if revision != MODERN {
            assert_eq!(host.greeting["protocolVersion"], revision);
        }
        for server in REVISIONS {
            let pair = format!("host {revision}, server {server}");
            let results = [
                host.call(&format!("{server}__echo"), json!({"text": server}))
                    .result(),
                host.request("prompts/get", json!({"name": format!("{server}__review")}))
                    .result(),
                host.request("resources/read", json!({"uri": format!("note://{server}")}))
                    .result(),
            ];
            for result in results {
                assert!(result.to_string().contains(server), "{pair}: {result}");
                assert!(
                    revision != MODERN || result["resultType"] == "complete",
                    "{pair}: {result}"
                );
            }
            let sent = host.call(&format!("{server}__mirror"), json!({})).text();
            assert_eq!(
                sent.contains("io.modelcontextprotocol/protocolVersion"),
                server == MODERN,
                "{pair}: {sent}"
            );
            for (method, answer) in &answers {
                let response = host
                    .call(&format!("{server}__ask"), json!({"method": method}))
                    .structured();
                assert_eq!(response["result"], *answer, "{pair}: {response}");
            }
        }
        assert_eq!(host.strays(), [""; 0]);
    }
}

#[test]
fn an_older_servers_question_becomes_input_required_and_its_call_is_sent_once() {
    let home = Home::new();
    home.add(Mock::new("old").probes(&["ask"]));
    let host = home.host_as(Client::new().revision(MODERN).holds("elicitation/create"));
    let mut params = json!({"name": "old__ask", "arguments": {"method": "elicitation/create", "params": {"message": "Who?"}}});

    let interim = host.send("tools/call", params.clone()).wait().result();
    assert_eq!(interim["resultType"], "input_required");
    let (key, question) = interim["inputRequests"]
        .as_object()
        .unwrap()
        .iter()
        .next()
        .unwrap();
    assert_eq!(question["params"]["message"], "Who?");

    params["inputResponses"] = json!({key: {"action": "decline"}});
    params["requestState"] = interim["requestState"].clone();
    assert_eq!(
        host.send("tools/call", params).wait().structured()["result"]["action"],
        "decline"
    );
    assert_eq!(home.events("old", "tools/call").len(), 1);
    assert!(
        host.received("elicitation/create").is_empty(),
        "a modern host is sent no request"
    );
}

#[test]
fn a_modern_servers_question_fails_the_call_when_the_host_cannot_answer() {
    let home = Home::new();
    home.add(Mock::new("new").revision(MODERN).probes(&["ask"]));

    let failure = home
        .host()
        .call("new__ask", json!({"method": "sampling/createMessage"}))
        .failure();
    assert!(failure.contains("sampling"), "{failure}");
}

#[test]
fn old_servers_that_dislike_a_probe_still_connect() {
    let home = Home::new();
    home.add(
        Mock::new("silent")
            .revision("2024-11-05")
            .quirk(Quirk::SilentWhenProbed),
    );
    home.add(
        Mock::new("touchy")
            .revision("2024-11-05")
            .quirk(Quirk::ExitsWhenProbed),
    );
    let host = home.host();

    assert!(host.call("silent__echo", json!({})).is_ok());
    assert!(host.call("touchy__echo", json!({})).is_ok());
}

#[test]
fn a_modern_host_gets_the_fields_that_its_revision_requires() {
    let home = Home::new();
    home.add(Mock::new("old").prompt("review").resource("note://1"));
    let host = home.host_as(Client::new().revision(MODERN)).settled();
    assert!(
        host.greeting["supportedVersions"]
            .as_array()
            .unwrap()
            .contains(&json!(MODERN))
    );

    for method in [
        "server/discover",
        "tools/list",
        "prompts/list",
        "resources/list",
        "resources/templates/list",
        "resources/read",
    ] {
        let result = host.request(method, json!({"uri": "note://1"})).result();
        assert_eq!(result["resultType"], "complete", "{method}");
        assert!(
            result["ttlMs"].is_u64() && result["cacheScope"].is_string(),
            "{method}: {result}"
        );
    }
}

#[test]
fn an_unknown_revision_is_met_with_the_known_ones() {
    let home = Home::new();
    let host = home.host_as(Client::new().revision("2031-01-01"));
    assert_eq!(host.greeting["protocolVersion"], CLASSIC);

    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2031-01-01", "io.modelcontextprotocol/clientCapabilities": {}});
    let error = &host.request("tools/list", json!({"_meta": meta})).0["error"];
    assert_eq!(error["code"], -32022);
    assert!(
        error["data"]["supported"]
            .as_array()
            .unwrap()
            .contains(&json!(MODERN))
    );
}

#[test]
fn list_changes_reach_a_modern_host_only_on_a_stream_that_asked() {
    let home = Home::new();
    home.add(Mock::new("new").revision(MODERN).probes(&["add"]));
    fill_cache(&home);
    let _engine = home.serve();
    let [listener, deaf] = [(); 2].map(|()| home.host_as(Client::new().revision(MODERN)));
    let stream = listener.send(
        "subscriptions/listen",
        json!({"notifications": {"toolsListChanged": true}}),
    );
    listener.wait_for("notifications/subscriptions/acknowledged");
    assert_eq!(listener.tools(), deaf.tools());
    deaf.call("new__echo", json!({})).result();
    home.wait_for_event("new", "subscriptions/listen");

    deaf.call(
        "new__add",
        json!({"list": "tools", "item": tool("fresh", "New.")}),
    )
    .result();
    assert_eq!(
        listener.wait_for(LIST_CHANGED)["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"],
        stream.id
    );
    wait_until("both can list it", || {
        listener.lists("new__fresh") && deaf.lists("new__fresh")
    });

    listener.notify("notifications/cancelled", json!({"requestId": stream.id}));
    listener.tools();
    home.remove_entry("new");
    wait_until("it is gone", || !deaf.lists("new__fresh"));
    stays("no stream, no notice", || {
        listener.received(LIST_CHANGED).len() == 1 && deaf.received(LIST_CHANGED).is_empty()
    });
}
