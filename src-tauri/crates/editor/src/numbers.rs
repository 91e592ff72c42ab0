//! Carrying an entry's numbers through a form, whose JavaScript would round or respell some.

use serde_json::Value;

const MAX_EXACT: f64 = ((1_u64 << 53) - 1) as f64;

/// The entry as a form can give it back. A number that is too large, such as a channel's id, becomes text.
pub fn for_form(entry: &Value) -> Value {
    match entry {
        Value::Array(items) => items.iter().map(for_form).collect(),
        Value::Object(members) => (members.iter().map(|(key, it)| (key, for_form(it)))).collect(),
        Value::Number(number) => match number.as_f64().unwrap_or_default() {
            large if large.abs() > MAX_EXACT => number.to_string().into(),
            whole if whole.fract() == 0.0 => (whole as i64).into(),
            _ => entry.clone(),
        },
        other => other.clone(),
    }
}

/// What the form gave back, with all that it left alone as it is in `written`.
pub(crate) fn from_form(given: &Value, written: &Value) -> Value {
    match given {
        _ if *given == for_form(written) => written.clone(),
        Value::Array(items) => (items.iter().enumerate())
            .map(|(index, item)| from_form(item, &written[index]))
            .collect(),
        Value::Object(members) => (members.iter())
            .map(|(key, member)| (key, from_form(member, &written[key])))
            .collect(),
        other => other.clone(),
    }
}
