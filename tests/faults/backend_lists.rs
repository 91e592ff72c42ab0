//! Backends whose tool lists are endless, malformed or restless.

use std::time::{Duration, Instant};

use mcp_router_testkit::{Mock, Quirk, json, strings, tool, wait_until};

use crate::bystander::{assert_unharmed, home_with};

const LIST_CHANGED: &str = "notifications/tools/list_changed";

#[test]
fn a_flood_of_notices_costs_two_fetches_a_second_and_the_host_hears_only_of_real_changes() {
    let home = home_with(Mock::new("faulty").probes(&["notify", "add"]));
    let host = home.host().settled();
    host.tools();
    let fetches = || home.events("faulty", "tools/list").len();
    let (fetched, told) = (fetches(), host.received(LIST_CHANGED).len());

    let began = Instant::now();
    for _ in 0..40 {
        host.call(
            "faulty__notify",
            json!({"method": LIST_CHANGED, "times": 100}),
        )
        .result();
        std::thread::sleep(Duration::from_millis(50));
    }
    let refetches = fetches() - fetched;
    assert!(
        refetches as f64 <= 1.0 + 2.0 * began.elapsed().as_secs_f64(),
        "{refetches} fetches"
    );
    assert_eq!(host.received(LIST_CHANGED).len(), told);

    host.call(
        "faulty__add",
        json!({"list": "tools", "item": tool("fresh", "New.")}),
    )
    .result();
    wait_until("the last notice is not lost", || {
        host.received(LIST_CHANGED).len() > told
    });
    assert!(host.lists("faulty__fresh"));
    assert_unharmed(&host);
}

#[test]
fn a_repeated_cursor_ends_the_list() {
    let home = home_with(Mock::new("faulty").quirk(Quirk::RepeatsCursor));
    let host = home.host().settled();

    assert_eq!(
        host.tool_names()
            .iter()
            .filter(|name| name.starts_with("faulty"))
            .count(),
        1
    );
    assert!(home.events("faulty", "tools/list").len() <= 3);
    assert_unharmed(&host);
}

#[test]
fn malformed_tools_are_left_out_and_reported() {
    let schema = |name, schema| json!({"name": name, "inputSchema": schema});
    let home = home_with(Mock::new("faulty").tools([
        json!(null),
        json!("a string"),
        json!({"description": "No name.", "inputSchema": {"type": "object"}}),
        json!({"name": 7, "inputSchema": {"type": "object"}}),
        schema("text_schema", json!("object")),
        schema("array_schema", json!({"type": "array"})),
        schema(
            "listed_properties",
            json!({"type": "object", "properties": ["a"]}),
        ),
        schema(
            "boolean_required",
            json!({"type": "object", "required": true}),
        ),
        tool("echo", "A second tool of this name."),
        tool("last", "A good one after the bad."),
    ]));
    let _engine = home.serve();
    let host = home.host().settled();

    let mut names = host.tool_names();
    names.retain(|name| name.starts_with("faulty"));
    assert_eq!(names, ["faulty__echo", "faulty__last"]);
    assert!(home.run(&["status"]).stdout.contains("array_schema"));
    assert_unharmed(&host);
}

#[test]
fn a_failed_refresh_keeps_the_known_tools_and_shows_in_status() {
    let home = home_with(
        Mock::new("faulty")
            .probes(&["notify"])
            .quirk(Quirk::FailsRefresh),
    );
    let _engine = home.serve();
    let host = home.host().settled();

    host.call("faulty__notify", json!({"method": LIST_CHANGED}))
        .result();
    wait_until("status gives the cause", || {
        home.run(&["status"]).stdout.contains("the list is broken")
    });
    assert!(host.lists("faulty__echo") && host.call("faulty__echo", json!({})).is_ok());
}

#[test]
fn malformed_prompts_and_resources_spare_the_good_ones() {
    let mut faulty = Mock::new("faulty").prompt("review").resource("note://1");
    faulty.prompts.extend([json!(null), json!({"name": 7})]);
    faulty
        .resources
        .extend([json!([]), json!({"name": "no uri"})]);
    let home = home_with(faulty);
    let host = home.host().settled();

    let (prompts, resources) = (
        host.list("prompts/list", "prompts"),
        host.list("resources/list", "resources"),
    );
    assert_eq!(strings(&prompts, "name"), ["faulty__review"]);
    assert_eq!(
        (
            prompts.as_array().unwrap().len(),
            resources.as_array().unwrap().len()
        ),
        (1, 1)
    );
}
