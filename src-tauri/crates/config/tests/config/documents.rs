//! Edits of JSON with comments, against a plain value as the model.

use mcp_router_config::jsonc::Document;
use proptest::prelude::*;
use serde_json::{Value, json};

fn value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::from),
        (0..4).prop_map(Value::from),
        r#"[a,"\\/}é]{0,3}"#.prop_map(Value::from)
    ];
    leaf.prop_recursive(3, 12, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            object(inner)
        ]
    })
}

fn object(values: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    prop::collection::vec(("[a-d0]", values), 0..4).prop_map(Value::from_iter)
}

/// Writes a value with the given filler between its tokens, in turn.
fn write(
    value: &Value,
    gaps: &mut impl Iterator<Item = &'static str>,
    trailing_commas: bool,
) -> String {
    let (open, close, members): (_, _, Vec<_>) = match value {
        Value::Object(object) => (
            '{',
            '}',
            object
                .iter()
                .map(|(key, value)| (format!("\"{key}\": "), value))
                .collect(),
        ),
        Value::Array(items) => (
            '[',
            ']',
            items.iter().map(|item| (String::new(), item)).collect(),
        ),
        plain => return plain.to_string(),
    };
    let mut text = open.to_string();
    for (index, (key, member)) in members.iter().enumerate() {
        text.extend([
            gaps.next().unwrap(),
            key,
            &write(member, gaps, trailing_commas),
            gaps.next().unwrap(),
        ]);
        if index + 1 < members.len() || trailing_commas {
            text.push(',');
        }
    }
    format!("{text}{}{close}", gaps.next().unwrap())
}

fn untidy_text() -> impl Strategy<Value = (Value, String)> {
    let gap = prop::sample::select(
        &[
            "",
            "",
            " ",
            "\n",
            "\n\t",
            "\r\n  ",
            " /* note, } */ ",
            " // note, ] \n",
            "\n// note\r\n ",
        ][..],
    );
    (
        object(value()),
        prop::collection::vec(gap, 1..12),
        any::<bool>(),
    )
        .prop_map(|(value, gaps, commas)| {
            let text = write(&value, &mut gaps.into_iter().cycle(), commas);
            (value, format!("\u{feff}// head\n{text} // tail"))
        })
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn any_text_can_be_edited_into_any_value((_, text) in untidy_text(), wanted in object(value())) {
        let mut document = Document::parse(&text).unwrap();
        document.set(&[], &wanted);
        let text = document.text();
        let reread = Document::parse(&text).unwrap();
        prop_assert_eq!(reread.get(&[]), Some(&wanted));
        prop_assert!(text.starts_with("\u{feff}// head\n") && text.ends_with(" // tail"), "{}", text);
    }

    #[test]
    fn adding_and_removing_a_key_restores_every_byte((before, text) in untidy_text(), added in value()) {
        let mut document = Document::parse(&text).unwrap();
        document.set(&["new"], &added);
        prop_assert_eq!(document.text().matches("note").count(), text.matches("note").count());
        document.remove(&["new"]);
        prop_assert_eq!(document.get(&[]), Some(&before));
        // Blank space in an object that is otherwise empty is the one thing that is not restored.
        if before != json!({}) {
            prop_assert_eq!(document.text(), text);
        }
    }
}

#[test]
fn new_values_follow_the_files_own_manner() {
    let edited = |text: &str| {
        let mut document = Document::parse(text).unwrap();
        document.set(&["s", "b"], &json!({"x": [1, 2]}));
        document.text()
    };
    assert_eq!(
        edited(""),
        "{\n  \"s\": {\n    \"b\": {\n      \"x\": [1, 2]\n    }\n  }\n}\n"
    );
    assert_eq!(
        edited(r#"{"s":{"a":1}}"#),
        r#"{"s":{"a":1, "b": {"x": [1, 2]}}}"#
    );
    assert_eq!(
        edited("{\r\n\t\"s\": {\r\n\t\t\"a\": 1, // one\r\n\t},\r\n}"),
        "{\r\n\t\"s\": {\r\n\t\t\"a\": 1, // one\r\n\t\t\"b\": {\r\n\t\t\t\"x\": [1, 2]\r\n\t\t},\r\n\t},\r\n}"
    );
}

#[test]
fn removing_a_repeated_key_removes_all_of_it_and_no_comment() {
    let mut document =
        Document::parse("{\n  \"a\": 1,\n  // why\n  \"b\": 2,\n  \"a\": 3\n}").unwrap();
    document.remove(&["a"]);
    assert_eq!(document.text(), "{\n  // why\n  \"b\": 2\n}");
}

#[test]
fn an_address_is_not_taken_for_a_comment() {
    let mut document = Document::parse("{\n\"a\": \"http://a\",\n\"b\": 1}").unwrap();
    document.remove(&["b"]);
    assert_eq!(document.text(), "{\n\"a\": \"http://a\"}");
}

#[test]
fn text_that_is_not_json_is_named_for_what_it_is() {
    for (text, line, cause) in [
        ("```json\n{}\n```\n", 1, "Markdown code fence"),
        ("Add this:\r\n\r\n  ~~~\r\n{}", 3, "Markdown code fence"),
        ("{\"a\": 1}\n```", 2, "Markdown code fence"),
        ("[mcp_servers.a]\ncommand = \"hunter2\"", 1, "TOML"),
        ("\u{feff}# Codex\nmodel = \"hunter2\"", 1, "TOML"),
        ("{}\n\n[mcp_servers.a]\ncommand = \"x\"", 3, "TOML"),
        ("mcpServers:\n  a:\n    command: hunter2", 1, "YAML"),
        ("---\n- name: a", 1, "YAML"),
        ("\"mcpServers\": {}", 1, "outer braces"),
        ("npx -y hunter2", 1, "must begin with {"),
        ("{\n# off\n}", 2, "begins with //"),
        ("{\"a\": 1,\n...\n}", 2, "an example left out"),
        ("{\"a\": True}", 1, "a word without quotes"),
        ("{\ncommand: \"x\"}", 2, "expected string"),
    ] {
        let error = Document::parse(text).err().unwrap();
        assert!(error.message.contains(cause), "{text}: {error}");
        assert!(!error.message.contains("hunter2"), "{error}");
        assert_eq!(error.line, line, "{text}");
    }
}
