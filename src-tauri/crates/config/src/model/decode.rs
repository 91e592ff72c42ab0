//! Turning a JSON object into a type, with errors and warnings that a user can act on.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use serde_path_to_error::Segment;

use crate::EntryError;

pub(crate) struct Decoded<T> {
    pub value: T,
    pub warnings: Vec<EntryError>,
}

/// For an object that has no later keys.
#[derive(Serialize, Deserialize)]
struct NoKeys {}

/// Decodes `object`, in which `null` stands for an absent key, and warns of unknown keys.
pub(super) fn decode<T: DeserializeOwned + Serialize>(
    object: Map<String, Value>,
) -> Result<Decoded<T>, EntryError> {
    let Decoded { value, warnings } = decode_both::<T, NoKeys>(object)?;
    let value = value.0;
    Ok(Decoded { value, warnings })
}

/// Like [`decode`], for two types that share the object's keys. Serde's `flatten` would lose the
/// place of a mistake.
pub(super) fn decode_both<A: DeserializeOwned + Serialize, B: DeserializeOwned + Serialize>(
    object: Map<String, Value>,
) -> Result<Decoded<(A, B)>, EntryError> {
    let mut given = Value::Object(object);
    drop_nulls(&mut given);
    unify_numbers(&mut given);
    let value: (A, B) = (typed(&given)?, typed(&given)?);
    // Whatever does not survive the way there and back is not known to the types.
    let mut understood = serde_json::to_value(&value.0).unwrap_or_default();
    add_keys(
        &mut understood,
        serde_json::to_value(&value.1).unwrap_or_default(),
    );
    let mut warnings = Vec::new();
    unknown_keys(&given, &understood, &[], &mut warnings);
    Ok(Decoded { value, warnings })
}

fn typed<T: DeserializeOwned>(given: &Value) -> Result<T, EntryError> {
    serde_path_to_error::deserialize(given).map_err(|error| {
        let steps = error.path().iter().filter_map(|segment| match segment {
            Segment::Seq { index } => Some(index.to_string()),
            Segment::Map { key } => Some(key.clone()),
            Segment::Enum { .. } | Segment::Unknown => None,
        });
        let at: Vec<_> = steps.collect();
        let message = explain(&at.join("."), &error.inner().to_string());
        EntryError { at, message }
    })
}

fn add_keys(known: &mut Value, more: Value) {
    match (known, more) {
        (Value::Object(known), Value::Object(more)) => {
            for (key, value) in more {
                add_keys(known.entry(key).or_insert(Value::Null), value);
            }
        }
        (known, more) => *known = more,
    }
}

pub(crate) fn drop_nulls(value: &mut Value) {
    if let Value::Object(object) = value {
        object.retain(|_, value| !value.is_null());
        object.values_mut().for_each(drop_nulls);
    }
}

/// In JSON, `35.0` and `35` are the same number.
fn unify_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(unify_numbers),
        Value::Object(object) => object.values_mut().for_each(unify_numbers),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number
                .as_f64()
                .filter(|float| *float == *float as u64 as f64)
            {
                *value = (whole as u64).into();
            }
        }
        _ => {}
    }
}

/// Rewords serde's message, which speaks of Rust's types and quotes the value, perhaps a token.
fn explain(key: &str, serde_message: &str) -> String {
    let Some((_, expected)) = serde_message.rsplit_once(", expected ") else {
        let reason = serde_message
            .replace("missing field", "it needs")
            .replace('`', "\"");
        return format!("\"{key}\" is not valid: {reason}");
    };
    let expected = match expected {
        "u32" | "u64" | "usize" => "a whole number, 0 or more, without quotes",
        "f64" => "a number, without quotes",
        "a boolean" => "true or false, without quotes",
        "a sequence" => "a list in [ and ]",
        "string or map" => "a string",
        other if other == "a map" || other.starts_with("struct ") => "an object in { and }",
        other => other,
    };
    format!("\"{key}\" must be {}", expected.replace('`', "\""))
}

fn unknown_keys(given: &Value, understood: &Value, at: &[&str], found: &mut Vec<EntryError>) {
    let (Some(given), Some(understood)) = (given.as_object(), understood.as_object()) else {
        return;
    };
    for (key, value) in given {
        let at = [at, &[key]].concat();
        match understood.get(key) {
            Some(known) => unknown_keys(value, known, &at, found),
            None => {
                let hint = nearest(key, understood.keys().map(String::as_str))
                    .map(|known| format!("; did you mean \"{known}\"?"))
                    .unwrap_or_default();
                found.push(EntryError::new(
                    &at,
                    format!("unknown key {key:?} is ignored{hint}"),
                ));
            }
        }
    }
}

pub(super) fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |key: &str| key.to_lowercase().replace(['_', '-'], "");
    let typed = plain(typed);
    known
        .filter(|key| key.len().abs_diff(typed.len()) <= 3)
        .map(|key| (strsim::osa_distance(&typed, &plain(key)), key))
        .filter(|&(distance, key)| distance <= key.len().div_ceil(4))
        .min()
        .map(|(_, key)| key)
}

/// Takes a lone string for a list of one.
pub(super) fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "it needs a list of strings in [ and ]")]
    enum Strings {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Strings::deserialize(from)? {
        Strings::One(one) => vec![one],
        Strings::Many(many) => many,
    })
}
