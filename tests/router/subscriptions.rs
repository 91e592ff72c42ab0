//! Following a resource for updates.

use mcp_router_testkit::{Client, Host, MODERN, Value, json, stays, wait_until};

use crate::resources::{twins, uri_of};

const UPDATED: &str = "notifications/resources/updated";

fn announce_update(host: &Host, server: &str) {
    host.call_until_ok(
        &format!("{server}__notify"),
        json!({"method": UPDATED, "params": {"uri": "note://1"}}),
    );
}

#[test]
fn an_update_goes_to_the_hosts_that_follow_that_backends_resource() {
    let home = twins(|mock| mock.resource("note://1"));
    let _engine = home.serve();
    let (follower, leaver, other) = (home.host(), home.host(), home.host());
    let uri = uri_of(&follower, "two");
    for host in [&follower, &leaver] {
        host.request("resources/subscribe", json!({"uri": uri}))
            .result();
    }
    other
        .request("resources/subscribe", json!({"uri": uri_of(&other, "one")}))
        .result();
    leaver
        .request("resources/unsubscribe", json!({"uri": uri}))
        .result();

    announce_update(&other, "two");
    assert_eq!(follower.wait_for(UPDATED)["params"]["uri"], uri);
    stays("the others hear nothing", || {
        leaver.received(UPDATED).is_empty() && other.received(UPDATED).is_empty()
    });
    assert!(home.events("two", "resources/unsubscribe").is_empty());

    drop(follower);
    assert_eq!(
        home.wait_for_event("two", "resources/unsubscribe")["data"]["uri"],
        "note://1"
    );
}

#[test]
fn a_subscription_survives_a_restart_of_the_backend() {
    let home = twins(|mock| mock.resource("note://1"));
    let host = home.host();
    host.request("resources/subscribe", json!({"uri": uri_of(&host, "one")}))
        .result();

    host.call("one__crash", json!({})).failure();
    wait_until("it is renewed", || {
        home.events("one", "resources/subscribe").len() == 2
    });
    announce_update(&host, "one");
    host.wait_for(UPDATED);
}

#[test]
fn a_subscription_survives_the_loss_of_the_engine() {
    let home = twins(|mock| mock.resource("note://1"));
    let mut engine = home.serve();
    let host = home.host();
    host.request("resources/subscribe", json!({"uri": uri_of(&host, "one")}))
        .result();

    engine.kill();
    wait_until("an update arrives", || {
        announce_update(&host, "one");
        !host.received(UPDATED).is_empty()
    });
}

#[test]
fn updates_cross_between_the_eras() {
    for (host_revision, server_revision) in [
        (MODERN, "2025-06-18"),
        ("2025-06-18", MODERN),
        (MODERN, MODERN),
    ] {
        let home = twins(|mock| mock.resource("note://1").revision(server_revision));
        let host = home.host_as(Client::new().revision(host_revision));
        let uri = uri_of(&host, "two");
        let mut stream = Value::Null;
        if host_revision == MODERN {
            stream = json!(
                host.send(
                    "subscriptions/listen",
                    json!({"notifications": {"resourceSubscriptions": [uri]}})
                )
                .id
            );
        } else {
            host.request("resources/subscribe", json!({"uri": uri}))
                .result();
        }

        wait_until("an update arrives", || {
            announce_update(&host, "two");
            !host.received(UPDATED).is_empty()
        });
        let update = &host.wait_for(UPDATED)["params"];
        assert_eq!(update["uri"], uri);
        assert_eq!(
            update["_meta"]["io.modelcontextprotocol/subscriptionId"],
            stream
        );
    }
}
