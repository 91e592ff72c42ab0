//! The content of results: making it, looking into it, and editing its blocks.

use memchr::memmem;
use serde::Deserialize;
use serde_json::json;

use super::{Json, Object};

const ONE_LINE_CHARS: usize = 160;

/// A failure that the model reads and can act on.
pub(crate) fn error_result(text: &str) -> Json {
    super::json(&json!({ "content": [{ "type": "text", "text": text }], "isError": true }))
}

pub(crate) fn is_error(result: &Json) -> bool {
    #[derive(Deserialize)]
    struct Flag {
        #[serde(rename = "isError")]
        is_error: bool,
    }
    // Many servers write `"isError": false` into every result, which is not worth parsing.
    let (key, text) = ("\"isError\"", result.get());
    let is_set = |at: usize| {
        let value = text[at + key.len()..].trim_start().strip_prefix(':');
        value.is_some_and(|value| value.trim_start().starts_with("true"))
    };
    memmem::find_iter(text.as_bytes(), key).any(is_set)
        && serde_json::from_str::<Flag>(result.get()).is_ok_and(|flag| flag.is_error)
}

/// A quick look that spares most results from being parsed.
pub(crate) fn mentions(result: &Json, text: &str) -> bool {
    memmem::find(result.get().as_bytes(), text.as_bytes()).is_some()
}

/// Edits the content blocks of a tool's or a prompt's result. `None` unless `edit` says that it changed one.
pub(crate) fn edit_blocks(
    result: &Json,
    mut edit: impl FnMut(&mut Object) -> bool,
) -> Option<Json> {
    let mut members = Object::of(Some(result));
    let changed = members.edit_each("content", &mut edit)
        | members.edit_each("messages", |message| message.edit("content", &mut edit));
    changed.then(|| members.to_json())
}

/// The first line of a text, cut short if it is long.
pub(crate) fn one_line(text: &str) -> String {
    let line = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty())
        .unwrap_or_default();
    match line.char_indices().nth(ONE_LINE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}
