//! `mcp-router logs`, and what `status` knows of a server that fails.

use mcp_router_testkit::{Home, Mock, Quirk, json, wait_until};

use crate::{TOKEN, assert_says};

#[test]
fn it_follows_a_shared_or_a_private_engine_and_masks_secrets() {
    for is_shared in [true, false] {
        let home = Home::new();
        home.add((Mock::new("hub").probes(&["print"])).with("env", json!({"HUB_TOKEN": TOKEN})));
        let _engine = is_shared.then(|| home.serve());
        let host = home.host();
        let print = |text: &str| host.call("hub__print", json!({"stderr": text})).result();
        print(&format!("an argument, \u{1b}{TOKEN}\n"));
        assert!(home.files_containing("an argument").is_empty());
        let logs = || home.run(&["logs", "hub"]).success().stdout;
        wait_until("it shows", || logs() == "an argument,  [secret]\n");

        let mut follower = home.spawn(&mut home.router(&["logs", "hub", "--follow"]));
        wait_until("it begins", || !follower.stdout().is_empty());
        print("later\n");
        wait_until("it goes on", || follower.stdout().contains("later"));
        assert!(follower.terminate().success());
        assert_eq!(follower.stdout(), "an argument,  [secret]\nlater\n");
        assert_eq!(home.starts("hub").len(), 1);
        assert_says(&home.run(&["logs", "hbu"]), 1, &["no usable server"]);
    }
}

#[test]
fn without_an_engine_it_starts_the_server() {
    let home = Home::new();
    home.add(Mock::new("dead").quirk(Quirk::ExitsAtStart));
    assert_says(
        &home.run(&["logs", "dead"]),
        0,
        &["the licence has expired", "status: 3"],
    );
    assert_says(&home.run(&["logs", "daed"]), 1, &["no usable server"]);
}

#[test]
fn status_remembers_a_failed_start_until_one_succeeds_or_the_entry_changes() {
    let home = Home::new();
    let state = || home.run(&["status", "--json"]).json()["backends"][0]["state"].clone();
    let fail = || {
        home.add(Mock::new("hub").quirk(Quirk::ExitsAtStart));
        assert_eq!(home.run(&["call", "hub__echo"]).code, Some(1));
        assert_eq!(state(), "failed");
    };
    home.add(Mock::new("hub"));
    assert_says(&home.run(&["status"]), 0, &["not tried yet"]);

    fail();
    let starts = home.starts("hub").len();
    assert_says(
        &home.run(&["status"]),
        0,
        &["failed", "status: 3", "doctor"],
    );
    assert_eq!(home.starts("hub").len(), starts);
    let on_disk = home.files_containing("the licence has expired");
    assert!(
        on_disk
            .iter()
            .all(|it| it.starts_with(home.path().join("output")))
    );

    home.add(Mock::new("hub"));
    home.run(&["doctor"]).success();
    assert_eq!(state(), "idle");
    fail();
    home.add(Mock::new("hub").with("args", json!(["--licence"])));
    assert_eq!(state(), "waitingForHost");
}
