//! Which tools a host is shown.

use mcp_router_testkit::{Client, MODERN, json, stays, wait_until};

use crate::catalogue::{META_TOOLS, TOOLS_EACH, count_of, fill_cache, home_with_servers};

const LIST_CHANGED: &str = "notifications/tools/list_changed";
const TWO_STEPS: &str = "Deploy to Vercel and create Linear issue";

#[test]
fn a_small_setup_is_listed_whole() {
    let home = home_with_servers(1);
    assert_eq!(
        home.host().settled().tool_names().len(),
        TOOLS_EACH + META_TOOLS.len()
    );
}

#[test]
fn before_any_query_the_list_is_spread_over_the_servers() {
    let home = home_with_servers(7);
    fill_cache(&home);

    let names = home.host().tool_names();
    assert_eq!(names.len(), 35);
    for server in [
        "vercel", "linear", "supabase", "github", "slack", "stripe", "calendar",
    ] {
        assert!(count_of(server, &names) >= 3, "{names:?}");
    }
}

#[test]
fn a_query_shapes_the_list_below_and_above_the_threshold() {
    for servers in [4, 7] {
        let home = home_with_servers(servers);
        fill_cache(&home);
        let host = home.host();
        host.tools();

        host.find(TWO_STEPS);
        host.wait_for(LIST_CHANGED);
        let names = host.tool_names();
        assert!(
            names.len() <= 35 && META_TOOLS.iter().all(|name| host.lists(name)),
            "{names:?}"
        );
        assert!(
            count_of("vercel", &names) >= 3 && count_of("linear", &names) >= 3,
            "{names:?}"
        );
        assert!(host.lists("linear__create_issue"), "{names:?}");
    }
}

#[test]
fn only_the_host_that_asked_is_told_and_only_of_a_real_change() {
    let home = home_with_servers(7);
    fill_cache(&home);
    let _engine = home.serve();
    let (asker, other) = (home.host(), home.host());
    let before = other.tool_names();
    asker.tools();

    asker.find(TWO_STEPS);
    asker.wait_for(LIST_CHANGED);
    asker.tools();
    asker.find(TWO_STEPS);
    stays("nobody is told again", || {
        asker.received(LIST_CHANGED).len() == 1 && other.received(LIST_CHANGED).is_empty()
    });
    assert_eq!(other.tool_names(), before);
}

#[test]
fn a_stable_or_modern_list_ignores_queries_and_calls() {
    for (tool_list, client) in [
        ("stable", Client::new()),
        ("dynamic", Client::new().revision(MODERN)),
    ] {
        let home = home_with_servers(7);
        home.set("toolList", json!(tool_list));
        fill_cache(&home);
        let host = home.host_as(client);
        let before = host.tools();

        host.find(TWO_STEPS);
        assert!(!host.lists("stripe__delete_coupon"));
        host.call("stripe__delete_coupon", json!({})).result();
        stays("the list is the same", || host.tools() == before);
        assert!(host.received(LIST_CHANGED).is_empty());
    }
}

#[test]
fn always_include_takes_every_spelling_and_the_cap_still_holds() {
    let home = home_with_servers(7);
    let spellings = [
        "slack__get_channel",
        "mcp_stripe_get_coupon",
        "github::get_gist",
        "get_room",
        "*_alias",
    ];
    home.set("alwaysInclude", json!(spellings));
    home.set("maxTools", json!(14));
    let host = home.host().settled();

    host.find("run a migration on the table");
    for name in [
        "slack__get_channel",
        "stripe__get_coupon",
        "github__get_gist",
        "calendar__get_room",
        "vercel__list_alias",
    ] {
        assert!(host.lists(name), "{name}");
    }
    assert_eq!(host.tool_names().len(), 14);

    home.set("alwaysInclude", json!(["*"]));
    home.set("maxTools", json!(10));
    wait_until("the cap wins", || host.tool_names().len() == 10);
    assert!(host.lists("find_tools"));
}

#[test]
fn a_disabled_tool_is_never_listed_found_called_or_suggested() {
    let home = home_with_servers(1);
    home.set("disabledTools", json!(["vercel::delete_*"]));
    home.set("alwaysInclude", json!(["vercel__delete_domain"]));
    let host = home.host().settled();

    assert!(
        !host
            .found("vercel__delete_domain")
            .iter()
            .any(|name| name.contains("delete"))
    );
    assert!(!host.tool_names().iter().any(|name| name.contains("delete")));
    assert!(!host.call("vercel__delete_domain", json!({})).is_ok());
    for name in [
        "vercel__delete_domain",
        "delete_domain",
        "vercel::delete_domain",
    ] {
        assert!(!host.call("call_tool", json!({"name": name})).is_ok());
    }
    assert!(
        !host
            .call("vercel__delete_domian", json!({}))
            .failure()
            .contains("delete_domain")
    );
    assert!(home.events("vercel", "tools/call").is_empty());
}

#[test]
fn smart_routing_switches_live_without_a_restart() {
    let home = home_with_servers(3);
    let host = home.host().settled();
    assert!(host.tool_names().len() <= 35);

    home.set("smartRouting", json!(false));
    wait_until("every tool is listed", || {
        host.tool_names().len() == 3 * TOOLS_EACH
    });
    host.wait_for(LIST_CHANGED);
    home.set("smartRouting", json!(true));
    wait_until("the cap is back", || {
        host.lists("find_tools") && host.tool_names().len() <= 35
    });
    assert_eq!(home.starts("linear").len(), 1);
}

#[test]
fn used_tools_are_listed_first_after_a_restart() {
    let home = home_with_servers(7);
    fill_cache(&home);
    let host = home.host();
    assert!(!host.lists("stripe__delete_coupon"));
    for _ in 0..3 {
        host.call("stripe__delete_coupon", json!({})).result();
    }
    host.quit();

    assert!(home.host().lists("stripe__delete_coupon"));
}

#[test]
fn a_search_within_one_server_leaves_the_list_alone() {
    let home = home_with_servers(2);
    let host = home.host().settled();
    let before = host.tool_names();
    let server = before.last().unwrap().split("__").next().unwrap();

    let found = host.call("find_tools", json!({"query": "anything", "server": server}));
    assert_eq!(found.structured()["tools"][0]["server"], server);
    assert_eq!(host.tool_names(), before);
}
