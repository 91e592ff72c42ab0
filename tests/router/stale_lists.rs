//! A list from the disk is asked for again when it matters, and never for a launch.

use std::time::{Duration, SystemTime};

use mcp_router_testkit::{Home, Mock, Value, files_under, json, stays, tool, wait_until};

use crate::catalogue::fill_cache;

/// `notes` has gained a tool since its list was cached.
fn home_with_old_list(prefix: Value) -> Home {
    let home = Home::new();
    let notes = Mock::new("notes").with("prefix", prefix);
    home.add(notes.clone());
    home.add(Mock::new("other"));
    fill_cache(&home);
    home.add(notes.tools([tool("publish", "Publish a draft to the blog.")]));
    home
}

fn age_cache(home: &Home, hours: u64) {
    let then = SystemTime::now() - Duration::from_secs(hours * 3600);
    for file in files_under(home.path()) {
        if file.parent().unwrap().ends_with("lists") {
            std::fs::File::open(file)
                .unwrap()
                .set_modified(then)
                .unwrap();
        }
    }
}

#[test]
fn a_call_by_a_new_name_asks_only_the_server_that_may_have_it() {
    for (prefix, name) in [(json!("notes"), "notes__publish"), (json!(""), "publish")] {
        let home = home_with_old_list(prefix);
        assert_eq!(
            home.host().call(name, json!({})).text(),
            "called notes/publish"
        );
        assert_eq!(home.starts("other").len(), 1);
    }
}

#[test]
fn a_running_server_is_asked_too() {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["add"]));
    let host = home.host().settled();
    let quietly = json!({"list": "tools", "item": tool("fresh", "New."), "quietly": true});
    host.call("notes__add", quietly).result();

    assert_eq!(
        host.call("notes__fresh", json!({})).text(),
        "called notes/fresh"
    );
}

#[test]
fn a_search_that_finds_nothing_renews_old_lists_and_the_servers_stop_again() {
    let home = home_with_old_list(json!("notes"));
    age_cache(&home, 1);
    let host = home.host();
    assert!(host.found("echo").contains(&"notes__echo".to_owned()));
    stays("a search that fits starts nothing", || {
        home.starts("notes").len() == 1
    });

    wait_until("it is found", || {
        host.found("publish a draft")
            .first()
            .is_some_and(|name| name == "notes__publish")
    });
    wait_until("they stop", || {
        home.running("notes").is_empty() && home.running("other").is_empty()
    });
    host.find("bake sourdough bread");
    assert_eq!(home.starts("notes").len(), 2);
}

#[test]
fn a_list_older_than_a_day_is_renewed_by_any_call_but_not_by_a_launch() {
    let home = home_with_old_list(json!("notes"));
    age_cache(&home, 30);
    let host = home.host();
    assert!(!host.lists("notes__publish"));
    stays("a launch starts nothing", || {
        home.starts("notes").len() == 1
    });

    host.call("other__echo", json!({})).result();
    wait_until("the new tool is listed", || host.lists("notes__publish"));
    host.quit();
    home.host().call("other__echo", json!({})).result();
    stays("the renewed list is young again", || {
        home.starts("notes").len() == 2
    });
}
