//! The members of tools, prompts, resources and templates, and the form that hosts demand of each.

use serde_json::{Value, json};

use super::edits::Edits;
use super::schema;
use crate::backend::Kind;
use Shape::{AnyObject, Flag, Fraction, List, Number, Object, OneOf, OutputSchema, Text, Time};

enum Shape {
    Text,
    Flag,
    Number,
    /// From 0 to 1.
    Fraction,
    Time,
    OneOf(&'static [&'static str]),
    List(&'static Shape),
    AnyObject,
    /// The text member that it cannot do without, and its optional members.
    Object(Option<&'static str>, Members),
    OutputSchema,
}

type Members = &'static [(&'static str, Shape)];

const ICON: Shape = Object(
    Some("src"),
    &[
        ("mimeType", Text),
        ("sizes", List(&Text)),
        ("theme", OneOf(&["light", "dark"])),
    ],
);
const EVERY_ITEM: Members = &[
    ("title", Text),
    ("description", Text),
    ("icons", List(&ICON)),
    ("_meta", AnyObject),
];
const TOOL_HINTS: Members = &[
    ("title", Text),
    ("readOnlyHint", Flag),
    ("destructiveHint", Flag),
    ("idempotentHint", Flag),
    ("openWorldHint", Flag),
];
const TOOL: Members = &[
    ("outputSchema", OutputSchema),
    ("annotations", Object(None, TOOL_HINTS)),
    (
        "execution",
        Object(
            None,
            &[("taskSupport", OneOf(&["required", "optional", "forbidden"]))],
        ),
    ),
];
const ARGUMENT: Shape = Object(
    Some("name"),
    &[("title", Text), ("description", Text), ("required", Flag)],
);
const PROMPT: Members = &[("arguments", List(&ARGUMENT))];
const RESOURCE_HINTS: Members = &[
    ("audience", List(&OneOf(&["user", "assistant"]))),
    ("priority", Fraction),
    ("lastModified", Time),
];
const RESOURCE: Members = &[
    ("mimeType", Text),
    ("size", Number),
    ("annotations", Object(None, RESOURCE_HINTS)),
];

/// An error is why the item cannot be listed.
pub(super) fn check(kind: Kind, item: &Value, edits: &mut Edits) -> Result<(), String> {
    let members = match kind {
        Kind::Tools => {
            match &item["inputSchema"] {
                Value::Null => edits.set("inputSchema", json!({ "type": "object" })),
                input => edits.within("inputSchema", |edits| schema::check_input(input, edits))?,
            }
            TOOL
        }
        Kind::Prompts => PROMPT,
        Kind::Resources | Kind::Templates => {
            if !item["name"].is_string() {
                edits.note(format!("the {} stands in for the name", kind.key()));
                edits.change("name", Some(item[kind.key()].clone()));
            }
            RESOURCE
        }
    };
    check_members(item, EVERY_ITEM, edits);
    check_members(item, members, edits);
    Ok(())
}

fn check_members(object: &Value, members: Members, edits: &mut Edits) {
    for (key, shape) in members {
        match (object.get(key), shape) {
            (None, _) => {}
            // Several SDKs write null for "absent".
            (Some(Value::Null), _) => edits.remove(key, "it is null"),
            (Some(one @ Value::String(_)), List(item)) if fit(one, item, edits).is_ok() => {
                edits.set(key, json!([one]));
            }
            (Some(value), _) => keep_if_fit(key, value, shape, edits),
        }
    }
}

fn keep_if_fit(key: &str, value: &Value, shape: &Shape, edits: &mut Edits) {
    if let Err(reason) = edits.within(key, |edits| fit(value, shape, edits)) {
        edits.remove(key, &reason);
    }
}

fn fit(value: &Value, shape: &Shape, edits: &mut Edits) -> Result<(), String> {
    let must_be = |fits: bool, what: &str| match fits {
        true => Ok(()),
        false => Err(format!("it is not {what}")),
    };
    match shape {
        Text => must_be(value.is_string(), "text"),
        Flag => must_be(value.is_boolean(), "true or false"),
        Number => must_be(value.is_number(), "a number"),
        Fraction => {
            let fits = value
                .as_f64()
                .is_some_and(|number| (0.0..=1.0).contains(&number));
            must_be(fits, "a number from 0 to 1")
        }
        Time => must_be(
            value.as_str().is_some_and(is_time),
            "a time like 2026-01-31T09:30:00Z",
        ),
        OneOf(words) => must_be(
            words.iter().any(|word| value == word),
            &format!("one of {words:?}"),
        ),
        AnyObject => must_be(value.is_object(), "an object"),
        List(shape) => {
            for (index, item) in value.as_array().into_iter().flatten().enumerate() {
                keep_if_fit(&index.to_string(), item, shape, edits);
            }
            must_be(value.is_array(), "a list")
        }
        Object(needed, members) => {
            must_be(value.is_object(), "an object")?;
            check_members(value, members, edits);
            match needed {
                Some(key) if !value[key].is_string() => Err(format!("it has no {key:?}")),
                _ => Ok(()),
            }
        }
        OutputSchema => schema::check_output(value, edits),
    }
}

/// RFC 3339 in capitals and without leap seconds, which is less than jiff reads.
fn is_time(text: &str) -> bool {
    let form = text.replace(|c: char| c.is_ascii_digit(), "0");
    let zone = form.strip_prefix("0000-00-00T00:00:00").map(|rest| {
        rest.strip_prefix(".0")
            .map_or(rest, |rest| rest.trim_start_matches('0'))
    });
    let has_zone = match zone {
        Some("Z") => true,
        Some("+00:00" | "-00:00") => text[text.len() - 5..] < *"24",
        _ => false,
    };
    has_zone && text[17..] < *"60" && text.parse::<jiff::Timestamp>().is_ok()
}
