//! Writing new values in the manner of the text around them.

use serde_json::Value;

/// Lists of plain values up to this long stay on one line.
const INLINE_LIST_WIDTH: usize = 80;

pub(super) struct Layout<'a> {
    pub newline: &'static str,
    /// One level of indentation.
    pub unit: &'a str,
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a str) -> Self {
        let first_indented_key = text.lines().find_map(|line| {
            let content = line.trim_start_matches([' ', '\t']);
            let indent = &line[..line.len() - content.len()];
            (content.starts_with('"') && !indent.is_empty()).then_some(indent)
        });
        Self {
            newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
            unit: first_indented_key.unwrap_or("  "),
        }
    }

    /// With an `indent` the value may take several lines; without, it takes one.
    pub fn member(&self, key: Option<&str>, value: &Value, indent: Option<&str>) -> String {
        let value = self.value(value, indent);
        match key {
            Some(key) => format!("{}: {value}", Value::from(key)),
            None => value,
        }
    }

    fn value(&self, value: &Value, indent: Option<&str>) -> String {
        let (open, close, members): (_, _, Vec<_>) = match value {
            Value::Object(object) if !object.is_empty() => (
                '{',
                '}',
                object
                    .iter()
                    .map(|(key, value)| (Some(key.as_str()), value))
                    .collect(),
            ),
            Value::Array(array) => ('[', ']', array.iter().map(|value| (None, value)).collect()),
            plain => return plain.to_string(),
        };
        let written = |indent| -> Vec<_> {
            members
                .iter()
                .map(|&(key, value)| self.member(key, value, indent))
                .collect()
        };
        let Some(indent) = indent.filter(|_| !is_short_list(value)) else {
            return format!("{open}{}{close}", written(None).join(", "));
        };
        let (newline, inner) = (self.newline, format!("{indent}{}", self.unit));
        let body = written(Some(&inner)).join(&format!(",{newline}{inner}"));
        format!("{open}{newline}{inner}{body}{newline}{indent}{close}")
    }
}

fn is_short_list(value: &Value) -> bool {
    value.as_array().is_some_and(|items| {
        items
            .iter()
            .all(|item| !item.is_object() && !item.is_array())
            && value.to_string().len() <= INLINE_LIST_WIDTH
    })
}

/// The indentation of the line that holds `offset`.
pub(super) fn line_indent(text: &str, offset: usize) -> &str {
    let line = &text[text[..offset].rfind('\n').map_or(0, |newline| newline + 1)..offset];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// If only indentation precedes `offset` on its line, where the line break before it begins.
pub(super) fn line_break_before(text: &str, offset: usize) -> Option<usize> {
    let before = text[..offset]
        .trim_end_matches([' ', '\t'])
        .strip_suffix('\n')?;
    Some(before.strip_suffix('\r').unwrap_or(before).len())
}
