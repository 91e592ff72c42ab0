//! The names under which tools are listed and called.

use std::collections::HashSet;

use mcp_router_testkit::{Home, Host, Mock, json, tool};

use crate::catalogue::META_TOOLS;

/// Calls every listed tool of a backend, after checking that any host would take its name.
fn answers_of_all(host: &Host) -> HashSet<String> {
    let names = host
        .tool_names()
        .into_iter()
        .filter(|name| !META_TOOLS.contains(&name.as_str()));
    names
        .map(|name| {
            let is_plain = name
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
            assert!(is_plain && name.len() <= 52, "{name}");
            host.call(&name, json!({})).text()
        })
        .collect()
}

#[test]
fn awkward_names_become_plain_ones_that_stay_apart() {
    let home = Home::new();
    let servers = ["my notes", "my_notes", "заметки", "笔记"];
    let tools = ["files.read", "files/read", "files_read", "читать"];
    for server in servers {
        home.add(Mock::new(server).only_tools(tools.map(|name| tool(name, "Reads."))));
    }

    let expected = servers
        .iter()
        .flat_map(|server| tools.map(|tool| format!("called {server}/{tool}")));
    assert_eq!(answers_of_all(&home.host().settled()), expected.collect());
}

#[test]
fn two_pairs_that_join_to_one_name_stay_apart() {
    let home = Home::new();
    home.add(Mock::new("a").only_tools([tool("b__c", "One.")]));
    home.add(Mock::new("a__b").only_tools([tool("c", "Another.")]));

    assert_eq!(answers_of_all(&home.host().settled()).len(), 2);
}

#[test]
fn a_long_name_is_shortened_the_same_way_each_time_and_works_in_full() {
    let home = Home::new();
    let long = ["first", "second"].map(|end| format!("{}{end}", "a_very_long_name_".repeat(4)));
    home.add(Mock::new("notes").only_tools(long.iter().map(|name| tool(name, "Long."))));
    let host = home.host().settled();
    let names: HashSet<_> = host.tool_names().into_iter().collect();

    assert_eq!(answers_of_all(&host).len(), 2);
    assert_eq!(
        host.call(&format!("notes__{}", long[1]), json!({})).text(),
        format!("called notes/{}", long[1])
    );
    host.quit();
    assert_eq!(names, home.host().tool_names().into_iter().collect());
}

#[test]
fn the_prefix_can_be_changed_or_dropped() {
    let home = Home::new();
    home.add(Mock::new("renamed").with("prefix", json!("r")));
    home.add(Mock::new("bare").with("prefix", json!(false)));
    let host = home.host().settled();

    assert!(host.lists("r__echo") && host.lists("echo"));
    host.call("echo", json!({})).result();
    assert_eq!(home.events("bare", "tools/call").len(), 1);
}

#[test]
fn an_unprefixed_tool_cannot_take_the_place_of_a_meta_tool() {
    let home = Home::new();
    home.add(
        Mock::new("gateway")
            .only_tools([tool("call_tool", "Its own.")])
            .with("prefix", json!(false)),
    );

    assert_eq!(
        answers_of_all(&home.host().settled()),
        ["called gateway/call_tool".to_owned()].into()
    );
}
