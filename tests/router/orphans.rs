//! No child or grandchild outlives the router, however it ends.

use mcp_router_testkit::{Home, Mock, Quirk, Signal, json, procfs, wait_until};

fn home_with_clingy_backends() -> Home {
    let home = Home::new();
    home.add(
        Mock::new("parent")
            .probes(&["crash"])
            .quirk(Quirk::LeavesChild),
    );
    home.add(
        Mock::new("stubborn")
            .quirk(Quirk::Stubborn)
            .quirk(Quirk::LeavesChild),
    );
    home.add(
        Mock::new("starting")
            .quirk(Quirk::HeldAtStart)
            .quirk(Quirk::LeavesChild),
    );
    home
}

fn child_of(home: &Home, server: &str) -> u32 {
    serde_json::from_value(home.wait_for_event(server, "child")["data"].take()).unwrap()
}

fn nothing_is_left_after(home: &Home, end: impl FnOnce()) {
    for server in ["parent", "stubborn", "starting"] {
        assert!(procfs::is_alive(child_of(home, server)));
    }
    end();
    wait_until("every process has ended", || home.processes().is_empty());
}

/// The router then rightly ignores SIGHUP too.
fn runs_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    u64::from_str_radix(ignored.unwrap().trim(), 16).unwrap() & 1 == 1
}

#[test]
fn the_host_closes_the_input() {
    let home = home_with_clingy_backends();
    let host = home.host();
    host.call("parent__echo", json!({})).result();
    nothing_is_left_after(&home, || host.close());
    assert_eq!(
        home.events("parent", "end").len(),
        1,
        "a server is first asked to stop by closing its input"
    );
}

#[test]
fn a_private_engine_gets_a_signal() {
    for signal in [Signal::TERM, Signal::INT, Signal::HUP, Signal::KILL] {
        if signal == Signal::HUP && runs_under_nohup() {
            continue;
        }
        let home = home_with_clingy_backends();
        let host = home.host();
        host.call("parent__echo", json!({})).result();
        nothing_is_left_after(&home, || host.process.signal(signal));
    }
}

#[test]
fn the_shared_engine_gets_a_signal() {
    for signal in [Signal::TERM, Signal::KILL] {
        let home = home_with_clingy_backends();
        let engine = home.serve();
        home.host().call("parent__echo", json!({})).result();
        nothing_is_left_after(&home, || engine.signal(signal));
    }
}

#[test]
fn a_backend_that_crashes_or_is_removed_takes_its_children_along() {
    let home = home_with_clingy_backends();
    let host = home.host();
    host.call("stubborn__echo", json!({})).result();
    let doomed = [
        child_of(&home, "parent"),
        child_of(&home, "stubborn"),
        home.starts("stubborn")[0],
    ];

    host.call("parent__crash", json!({})).failure();
    home.remove_entry("stubborn");
    wait_until("they have ended", || {
        !doomed.into_iter().any(procfs::is_alive)
    });
}
