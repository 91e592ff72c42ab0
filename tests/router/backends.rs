//! Starting, listing, restarting and stopping backends.

use mcp_router_testkit::{Home, Mock, Quirk, json, stays, tool, wait_until};

use crate::catalogue::fill_cache;

#[test]
fn backends_start_side_by_side_and_a_slow_one_holds_up_nothing() {
    let home = Home::new();
    home.add(Mock::new("slow").quirk(Quirk::HeldAtStart));
    home.add(Mock::new("quick"));

    let host = home.host();
    wait_until("the quick one is listed", || host.lists("quick__echo"));
    assert_eq!(host.find("echo")["pending"], json!(["slow"]));
    let early = host.start_call("slow__echo", json!({"text": "waited"}));
    assert!(host.call("quick__echo", json!({})).is_ok());

    home.release("slow");
    assert_eq!(early.wait().text(), "waited");
    host.wait_for("notifications/tools/list_changed");
    assert!(host.lists("slow__echo"));
}

#[test]
fn cached_lists_start_nothing_until_a_call() {
    let home = Home::new();
    home.add(Mock::new("used"));
    home.add(Mock::new("unused"));
    fill_cache(&home);

    let host = home.host();
    assert!(host.lists("used__echo") && host.lists("unused__echo"));
    assert_eq!(host.found("unused__echo")[0], "unused__echo");
    assert!(host.call("used__echo", json!({})).is_ok());
    assert_eq!(home.running("used").len(), 1);
    stays("the other has not started again", || {
        home.starts("unused").len() == 1
    });
}

#[test]
fn an_entry_that_changed_between_launches_is_listed_afresh() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    fill_cache(&home);
    home.add(
        Mock::new("notes")
            .only_tools([tool("newer", "New.")])
            .with("args", json!(["--v2"])),
    );

    let host = home.host().settled();
    assert!(host.lists("notes__newer") && !host.lists("notes__echo"));
}

#[test]
fn a_stale_cached_list_is_corrected_when_the_backend_starts() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    fill_cache(&home);
    home.add(Mock::new("notes").tools([tool("newer", "Came with an upgrade.")]));

    let host = home.host();
    assert!(!host.lists("notes__newer"));
    host.call("notes__echo", json!({})).result();
    wait_until("the new tool is listed", || host.lists("notes__newer"));
}

#[test]
fn a_damaged_cache_is_fetched_again() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    fill_cache(&home);
    let cached = home.files_containing("The echo probe");
    assert!(!cached.is_empty());
    cached
        .iter()
        .for_each(|file| std::fs::write(file, b"{\"tools\": [\xff").unwrap());

    assert!(home.host().settled().lists("notes__echo"));
}

#[test]
fn every_page_of_a_list_is_read() {
    let home = Home::new();
    let tools = (0..23).map(|number| tool(&format!("step_{number}"), "One step."));
    home.add(Mock::new("paged").only_tools(tools).page_size(5));

    let host = home.host().settled();
    assert_eq!(host.tool_names().len(), 23 + 3);
    assert_eq!(
        host.call("paged__step_22", json!({})).text(),
        "called paged/step_22"
    );
}

#[test]
fn an_announced_tool_reaches_the_host() {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["add"]));
    fill_cache(&home);
    let host = home.host();
    assert!(!host.lists("notes__fresh"));

    host.call(
        "notes__add",
        json!({"list": "tools", "item": tool("fresh", "New.")}),
    )
    .result();
    host.wait_for("notifications/tools/list_changed");
    assert!(host.lists("notes__fresh"));
    assert_eq!(
        host.call("notes__fresh", json!({})).text(),
        "called notes/fresh"
    );
}

#[test]
fn an_unannounced_tool_shows_after_the_cache_ttl() {
    let home = Home::new();
    home.set("cacheTtl", json!(300));
    home.add(Mock::new("notes").probes(&["add"]));
    let host = home.host().settled();

    host.call(
        "notes__add",
        json!({"list": "tools", "item": tool("fresh", "New."), "quietly": true}),
    )
    .result();
    wait_until("the list is fetched again", || host.lists("notes__fresh"));
}

#[test]
fn an_idle_backend_stops_stays_listed_and_starts_for_the_next_call() {
    let home = Home::new();
    home.add(
        Mock::new("idle")
            .probes(&["sleep"])
            .with("idleTimeout", json!(200)),
    );
    home.add(Mock::new("lasting"));
    let host = home.host().settled();

    assert!(
        host.call("idle__sleep", json!({"ms": 800})).is_ok(),
        "a call in flight is not idleness"
    );
    wait_until("it stops", || home.running("idle").is_empty());
    assert!(host.lists("idle__echo"));
    assert!(host.call("idle__echo", json!({})).is_ok());
    assert_eq!(home.running("lasting").len(), 1);
}

#[test]
fn a_crash_fails_the_call_once_with_its_cause_and_the_backend_comes_back() {
    let home = Home::new();
    home.add(Mock::new("fragile").probes(&["crash"]));
    let host = home.host();

    let failure = host
        .call("fragile__crash", json!({"text": "out of cheese"}))
        .failure();
    assert!(
        failure.contains("fragile") && failure.contains("out of cheese"),
        "{failure}"
    );
    host.call_until_ok("fragile__echo", json!({}));
    let calls = home.events("fragile", "tools/call");
    assert_eq!(
        calls
            .iter()
            .filter(|call| call["data"]["name"] == "crash")
            .count(),
        1
    );
}

#[test]
fn a_backend_that_cannot_start_is_named_with_the_cause() {
    let home = Home::new();
    home.add(Mock::new("expired").quirk(Quirk::ExitsAtStart));
    home.add_entry(json!({"name": "absent", "command": "not-installed-anywhere"}));
    let host = home.host().settled();

    for (backend, cause) in [
        ("expired", "the licence has expired"),
        ("absent", "not-installed-anywhere"),
    ] {
        let failure = host.call(&format!("{backend}__echo"), json!({})).failure();
        assert!(
            failure.contains(backend) && failure.contains(cause),
            "{failure}"
        );
        assert!(
            host.call("find_tools", json!({"query": "echo"}))
                .text()
                .contains(backend)
        );
    }
}
