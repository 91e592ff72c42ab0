//! Tools' names, and the patterns that match them.

use std::collections::HashSet;

use mcp_router_config::*;
use proptest::prelude::*;
use serde_json::json;

fn backend(name: &str) -> Backend {
    Backend::from_entry(name, &json!({"command": "x"})).unwrap()
}

#[test]
fn a_tool_whose_name_ends_in_blank_space_can_be_named() {
    let db = backend("db");
    for tool in ["drop ", "drop\n"] {
        let pattern = db.pattern_for(tool);
        assert!(ToolPatterns::from_iter([&pattern]).matches(&db, tool));
        assert!(ToolPatterns::from_iter([&pattern]).matches_named("db", tool));
        assert!(!ToolPatterns::from_iter(["*", &format!("!{pattern}")]).matches(&db, tool));
    }
}

#[test]
fn every_spelling_names_the_same_tool() {
    let work = backend("GitHub (work)");
    for pattern in [
        "GitHub_work__get_me",
        "GitHub (work)::get_me",
        "mcp_GitHub_work_get_me",
        "get_me",
        "GitHub*__get_*",
        "*::get_me",
    ] {
        let list = ToolPatterns::from_iter([pattern]);
        assert!(
            list.matches(&work, "get_me") && list.matches_named(&work.name, "get_me"),
            "{pattern}"
        );
        assert!(!list.matches(&work, "forget_me"), "{pattern}");
    }
    assert!(!ToolPatterns::from_iter(["other__get_me", "m*"]).matches(&work, "get_me"));
    let long = "a_very_long_name_".repeat(4);
    assert!(ToolPatterns::from_iter([work.tool_name(&long)]).matches(&work, &long));
}

#[test]
fn the_last_matching_entry_decides() {
    let list = ToolPatterns::from_iter(["db__*", "!db__read_*", "db__read_keys"]);
    assert_eq!(
        ["drop", "read_rows", "read_keys"].map(|tool| list.matches(&backend("db"), tool)),
        [true, false, true]
    );
}

#[test]
fn a_read_only_pattern_never_matches_by_the_servers_name() {
    let search = Backend::from_entry(
        "search",
        &json!({"command": "x", "readOnlyTools": ["search*"]}),
    )
    .unwrap();
    assert!(search.lists_as_read_only("search_docs"));
    assert!(!search.lists_as_read_only("delete_index"));
}

#[test]
fn names_that_sanitise_alike_are_kept_apart() {
    let loaded =
        parse(r#"{"mcpServers": {"my db": {"command": "x"}, "my_db": {"command": "x"}}}"#).unwrap();
    let [spaced, plain] = &loaded.config.backends[..] else {
        panic!("two backends")
    };
    assert_eq!(plain.tool_name("t"), "my_db__t");
    assert_ne!(spaced.tool_name("t"), "my_db__t");
    assert_eq!(loaded.problems[0].backend.as_deref(), Some("my db"));
    assert!(!ToolPatterns::from_iter(["my_db__t"]).matches(spaced, "t"));
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn listed_names_are_valid_and_distinct(
        servers in prop::collection::hash_set("[ab .é日😀(]{0,3}[a😀]|[a-z]{60}", 1..6),
        tools in prop::collection::hash_set("[ab./ ж]{0,4}|x{50}[ab]{4}", 1..6),
    ) {
        let entries: Vec<_> = servers.iter().map(|name| json!({"name": name, "command": "x"})).collect();
        let config = parse(&json!({"backends": entries}).to_string()).unwrap().config;
        prop_assert_eq!(config.backends.len(), servers.len());
        let mut seen = HashSet::new();
        for name in config.backends.iter().flat_map(|backend| tools.iter().map(|tool| backend.tool_name(tool))) {
            prop_assert!((1..=MAX_TOOL_NAME_LEN).contains(&name.len()));
            prop_assert!(name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)), "{}", name);
            prop_assert!(seen.insert(name));
        }
    }
}
