//! Joining the user's text with a change on disk.

use mcp_router_config::jsonc::{Document, merge};
use proptest::prelude::*;
use serde_json::{Value, json};

const BASE: &str = r#"{
  "backends": [
    { "name": "a", "command": "one", "args": ["x"] },
    { "name": "b", "command": "two" }
  ],
  "disabledTools": ["a__x"]
}"#;

fn value(text: &str) -> Value {
    Document::parse(text).unwrap().get(&[]).unwrap().clone()
}

#[test]
fn changes_and_comments_on_neighbouring_lines_are_both_kept() {
    let mine = |text: &str| text.replace("\"one\"", "\"mine\" /* why */");
    let theirs = |text: &str| {
        let text = text.replace("\"two\"", "\"two\", \"enabled\": false");
        text.replace(
            "    { \"name\": \"a\"",
            "    // first\n    { \"name\": \"a\"",
        )
    };
    let merged = merge(BASE, &mine(BASE), &theirs(BASE));
    assert_eq!(
        (merged.text, merged.conflicts),
        (mine(&theirs(BASE)), vec![])
    );
}

#[test]
fn both_sides_may_add_to_one_list() {
    let adding = |name: &str| {
        let text = BASE.replace(
            "\"two\" }",
            &format!("\"two\" }},\n    {{ \"name\": \"{name}\" }}"),
        );
        text.replace("\"a__x\"", &format!("\"a__x\", \"{name}__*\""))
    };
    let merged = merge(BASE, &adding("c"), &adding("d"));
    let merged_value = value(&merged.text);
    assert_eq!(merged.conflicts, []);
    assert_eq!(merged_value["backends"][3], json!({"name": "d"}));
    assert_eq!(
        merged_value["disabledTools"],
        json!(["a__x", "c__*", "d__*"])
    );
}

#[test]
fn a_real_conflict_is_named_and_costs_no_other_change() {
    for (from, mine, theirs, place) in [
        ("\"one\"", "\"mine\"", "\"theirs\"", "backends.a.command"),
        (
            "[\"x\"]",
            "[\"x\", \"-m\"]",
            "[\"x\", \"-t\"]",
            "backends.a.args",
        ),
        (
            "[\"a__x\"]",
            "[\"a__x\", \"b__y\"]",
            "[\"!a__*\", \"a__x\"]",
            "disabledTools",
        ),
    ] {
        let elsewhere = |text: String| text.replace("\"two\"", "\"two\", \"enabled\": false");
        let (mine, theirs) = (
            BASE.replace(from, mine),
            elsewhere(BASE.replace(from, theirs)),
        );
        let merged = merge(BASE, &mine, &theirs);
        assert_eq!(
            merged
                .conflicts
                .iter()
                .map(|it| &it.place)
                .collect::<Vec<_>>(),
            [place]
        );
        assert_eq!(value(&merged.text), value(&elsewhere(mine)));
    }
}

#[test]
fn one_key_added_in_two_places_is_a_conflict() {
    let mine = BASE.replacen('{', "{\n  \"maxTools\": 10,", 1);
    let theirs = BASE.replace("[\"a__x\"]", "[\"a__x\"],\n  \"maxTools\": 20");
    let merged = merge(BASE, &mine, &theirs);
    assert_eq!(
        (merged.text, &*merged.conflicts[0].place),
        (mine, "maxTools")
    );
}

#[test]
fn other_text_is_merged_by_lines() {
    let base = "a = 1\r\n\r\nb = 2";
    let merged = merge(base, &base.replace('1', "3"), &base.replace('2', "4"));
    assert_eq!(
        (&*merged.text, merged.conflicts),
        ("a = 3\r\n\r\nb = 4", vec![])
    );
    let merged = merge(base, &base.replace('2', "3"), &base.replace('2', "4"));
    assert_eq!(merged.conflicts[0].place, "line 3");
    assert_eq!(merged.conflicts[0].theirs.as_deref(), Some("b = 4"));
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn changes_to_different_keys_never_conflict(
        edits in prop::collection::btree_map((0..3u8, 0..4u8), (any::<bool>(), prop::option::of(0..3u8)), 0..8),
        layout in prop::sample::select(&[" ", "\n"][..]),
    ) {
        let server = r#"{"0": 9, "1": 9}"#;
        let base = format!("{{\"0\": {server},{layout}\"1\": {server},{layout}\"2\": {server}}}");
        let mut sides = [(); 3].map(|()| Document::parse(&base).unwrap());
        for ((server, key), (is_mine, new)) in edits {
            let path = [server.to_string(), key.to_string()];
            for side in [usize::from(is_mine), 2] {
                match new {
                    Some(new) => sides[side].set(&[&path[0], &path[1]], &json!(new)),
                    None => sides[side].remove(&[&path[0], &path[1]]),
                }
            }
        }
        let merged = merge(&base, &sides[1].text(), &sides[0].text());
        prop_assert_eq!(&merged.conflicts, &[]);
        prop_assert_eq!(&value(&merged.text), sides[2].get(&[]).unwrap());
    }
}
