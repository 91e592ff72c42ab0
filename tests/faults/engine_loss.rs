//! The shared engine killed: under load, and again and again.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};

use mcp_router_testkit::{Client, Home, Host, MODERN, Mock, REVISIONS, json, wait_until};

const IN_FLIGHT: usize = 8;
const MAX_ROUNDS: usize = 3_000;

/// Keeps calling until a whole round has succeeded after the kill.
fn keep_calling(host: &Host, name: &str, killed: &AtomicBool) {
    for round in 0..MAX_ROUNDS {
        let after_kill = killed.load(Ordering::SeqCst);
        let texts: Vec<_> = (0..IN_FLIGHT)
            .map(|call| format!("{name} {round} {call}"))
            .collect();
        let calls: Vec<_> = texts
            .iter()
            .map(|text| host.start_call("notes__sleep", json!({"ms": 20, "text": text})))
            .collect();
        let mut successes = 0;
        for (text, call) in texts.iter().zip(calls) {
            let reply = call.wait();
            if reply.is_ok() {
                assert_eq!(reply.text(), *text);
                successes += 1;
            }
        }
        if after_kill && successes == IN_FLIGHT {
            return assert_eq!(host.strays(), [""; 0]);
        }
    }
    panic!("{name} never recovered");
}

#[test]
fn every_call_gets_one_answer_none_is_sent_twice_and_every_host_recovers() {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["sleep"]));
    let mut engine = home.serve();
    let hosts =
        REVISIONS.map(|revision| (home.host_as(Client::new().revision(revision)), revision));
    let killed = AtomicBool::new(false);

    std::thread::scope(|scope| {
        for (host, name) in &hosts {
            scope.spawn(|| keep_calling(host, name, &killed));
        }
        wait_until("the load is on", || {
            home.events("notes", "tools/call").len() > 200
        });
        engine.kill();
        killed.store(true, Ordering::SeqCst);
    });

    let calls = home.events("notes", "tools/call");
    let distinct: HashSet<_> = calls
        .iter()
        .map(|call| &call["data"]["arguments"]["text"])
        .collect();
    assert_eq!(distinct.len(), calls.len());
    drop(hosts);
    wait_until("no process is left", || home.processes().is_empty());
}

#[test]
fn an_answer_cut_off_by_the_kill_does_not_reach_the_host() {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["big"]));
    let mut engine = home.serve();
    let host = home.host();
    let mut calls = (0..20)
        .map(|_| host.start_call("notes__big", json!({"bytes": 2_000_000})))
        .collect::<Vec<_>>()
        .into_iter();

    calls.next().unwrap().wait().result();
    engine.kill();
    for reply in calls.map(|call| call.wait()) {
        assert!(!reply.is_ok() || reply.text().len() == 2_000_000);
    }
    assert!(host.call("notes__echo", json!({})).is_ok());
    assert_eq!(host.strays().len(), 0);
}

#[test]
fn a_host_of_any_revision_is_carried_through_any_number_of_engines() {
    const UPDATED: &str = "notifications/resources/updated";
    const LIST_CHANGED: &str = "notifications/tools/list_changed";
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["notify"]).resource("note://1"));
    let mut engine = Some(home.serve());
    let hosts = REVISIONS.map(|revision| {
        let host = home.host_as(Client::new().revision(revision)).settled();
        if revision == MODERN {
            let wanted = json!({"toolsListChanged": true, "resourceSubscriptions": ["note://1"]});
            host.send("subscriptions/listen", json!({"notifications": wanted}));
            host.wait_for("notifications/subscriptions/acknowledged");
        } else {
            let followed = host.request("resources/subscribe", json!({"uri": "note://1"}));
            followed.result();
        }
        host
    });

    // The last engine has no successor, so each host gets a private one.
    for change in 1..=5 {
        let mut former = engine.take().unwrap();
        if change % 2 == 0 {
            former.kill();
        } else {
            former.terminate();
        }
        engine = (change < 5).then(|| home.serve());
        let heard = |method| hosts.each_ref().map(|host| host.received(method).len());
        let (updates, list_changes) = (heard(UPDATED), heard(LIST_CHANGED));
        for (index, host) in hosts.iter().enumerate() {
            wait_until("the host hears of an update", || {
                let update = json!({"method": UPDATED, "params": {"uri": "note://1"}});
                let reply = host.call("notes__notify", update);
                assert!(
                    reply.is_ok() || reply.failure().contains("engine stopped"),
                    "{reply}"
                );
                reply.is_ok() && host.received(UPDATED).len() > updates[index]
            });
            assert!(host.received(LIST_CHANGED).len() > list_changes[index]);
            assert_eq!(host.strays(), [""; 0]);
        }
    }
}

#[test]
fn a_host_outlasts_a_broken_file_and_its_tools_return_when_that_is_mended() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let (good, mut engine) = (home.config(), home.serve());
    let attached = home.host();
    attached.call("notes__echo", json!({})).result();

    home.write_config("{\n  \"backends\" []\n}");
    engine.kill();
    wait_until("the shim has a private engine", || {
        attached.request("ping", json!({})).is_ok()
    });
    let launched = REVISIONS.map(|revision| home.host_as(Client::new().revision(revision)));
    let says_where = |text: &str| text.contains("router.json") && text.contains("line 2");
    for host in &launched {
        assert!(says_where(host.greeting["instructions"].as_str().unwrap()));
    }
    let hosts = || launched.iter().chain([&attached]);
    for host in hosts() {
        assert!(!host.lists("notes__echo"));
        assert!(says_where(&host.call("notes__echo", json!({})).failure()));
        assert!(says_where(
            &host
                .call("find_tools", json!({"query": "echo"}))
                .0
                .to_string()
        ));
    }

    let told = || attached.received("notifications/tools/list_changed").len();
    let before = told();
    home.configure(good);
    wait_until("the host is told", || told() > before);
    for host in hosts() {
        host.call_until_ok("notes__echo", json!({}));
    }
}

#[test]
fn a_host_outlasts_a_file_that_cannot_be_read() {
    let home = Home::new();
    let folder = home.make_folder("router.json");

    let host = home.launch(home.router(&["-c"]).arg(&folder), Client::new());
    let failure = host.call("notes__echo", json!({})).failure();
    assert!(failure.contains("cannot read"), "{failure}");
}
