//! What repairs make of an item. `tests/faults` shows that the official client accepts the outcome.

use serde_json::json;

use super::*;

fn repaired(kind: Kind, text: &str) -> (String, Vec<String>) {
    let definitions = vec![serde_json::from_str(text).unwrap()];
    let (items, warnings) = list(kind, definitions, |item| item.definition.get().to_owned());
    (items.concat(), warnings)
}

#[test]
fn a_sound_tool_keeps_its_bytes() {
    let text = r##"{ "name": "t", "novel": 1.10, "description": "\ud83d\ude00",
        "inputSchema": {"type": "object", "properties": {"a": {"$ref": "#/gone", "pattern": "(?P<x>a)", "default": null}}},
        "outputSchema": {"type": "object", "properties": {"id": {"$ref": "#/$defs/a~1b"}, "next": {"$ref": "#"}},
            "$defs": {"a/b": {"type": ["string", "null"], "pattern": "^(?!x)\\p{L}+$"}}} }"##;
    assert_eq!(repaired(Kind::Tools, text), (text.into(), vec![]));
}

#[test]
fn a_repair_changes_nothing_else() {
    let (tool, warnings) = repaired(
        Kind::Tools,
        r#"{"name":"t","description":"cut \ud83d","inputSchema":{"required":null,"properties":{"a":true,"b":false,"c":{"maximum":123456789012345678901234567890}}},"annotations":{"title":null,"readOnlyHint":true,"openWorldHint":"no"},"icons":[7,{"src":"a","sizes":"any"},{}]}"#,
    );
    assert_eq!(
        tool,
        r#"{"name":"t","description":"cut \ufffd","inputSchema":{"properties":{"a":{},"b":{"not":{}},"c":{"maximum":123456789012345678901234567890}},"type":"object"},"annotations":{"readOnlyHint":true},"icons":[{"src":"a","sizes":["any"]}]}"#
    );
    assert_eq!(warnings.len(), 10, "{warnings:#?}");
}

#[test]
fn a_hint_that_is_not_plainly_true_grants_nothing() {
    let text =
        r#"{"name":"t","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":"true"}}"#;
    assert!(!repaired(Kind::Tools, text).0.contains("readOnlyHint"));
}

#[test]
fn a_resource_without_a_name_goes_by_its_uri() {
    let (resource, _) = repaired(Kind::Resources, r#"{"uri":"a://b","size":"9"}"#);
    assert_eq!(resource, r#"{"uri":"a://b","name":"a://b"}"#);
}

#[test]
fn one_mistake_in_every_tool_is_one_warning_after_those_left_out() {
    let tool =
        |n| json!({ "name": format!("t{n}"), "title": null, "inputSchema": { "type": "object" } });
    let tools = (0..30).map(tool).chain([json!({})]);
    let (tools, warnings) = list(
        Kind::Tools,
        tools.map(|tool| crate::wire::json(&tool)).collect(),
        drop,
    );
    assert_eq!((tools.len(), warnings.len()), (30, 2));
    assert_eq!(warnings[0], "a tool without a name is left out");
    assert!(warnings[1].ends_with(r#""t7" and 22 more, "title" is dropped: it is null"#));
}
