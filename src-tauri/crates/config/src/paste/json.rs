//! Finding servers in the many shapes of JSON that READMEs give.

use serde_json::{Map, Value};

use super::{Found, PasteError};
use crate::jsonc::{Document, SyntaxError};
use crate::{APPROVAL_KEYS, canonical_entry};

/// As in `{"mcp": {"servers": {"name": {…}}}}`, with room to spare.
const MAX_DEPTH: usize = 5;

pub(super) fn servers(text: &str) -> Result<Vec<Found>, PasteError> {
    let text = text.trim_end_matches(',');
    // A list, or `"name": {…}` cut from a larger file, needs an object around it.
    let document = Document::parse(text).or_else(|error| {
        let opening = match text.chars().next() {
            Some('{') => return Err(error),
            Some('[') => "{\"\":",
            _ => "{",
        };
        Document::parse(&format!("{opening}\n{text}\n}}")).map_err(|error| SyntaxError {
            line: error.line.saturating_sub(1).max(1),
            ..error
        })
    })?;
    Ok(document.get(&[]).map(servers_in).unwrap_or_default())
}

pub(super) fn servers_in(value: &Value) -> Vec<Found> {
    let mut found = Vec::new();
    collect(None, value, MAX_DEPTH, &mut found);
    found
}

fn collect(key: Option<&str>, value: &Value, depth: usize, found: &mut Vec<Found>) {
    match value {
        _ if depth == 0 => {}
        Value::Object(object) if is_entry(object) => {
            let name = key.or(value["name"].as_str()).map(str::to_owned);
            found.push((name, cleaned(object)));
        }
        Value::Object(object) => {
            let holds_servers = key.is_some_and(|key| key.to_lowercase().ends_with("servers"));
            // VS Code's `inputs` describe prompts, and some have a "command" too.
            for (name, value) in object.iter().filter(|(name, _)| *name != "inputs") {
                match value
                    .as_object()
                    .filter(|it| holds_servers && is_meant_as_entry(it))
                {
                    Some(entry) => found.push((Some(name.clone()), cleaned(entry))),
                    None => collect(Some(name), value, depth - 1, found),
                }
            }
        }
        Value::Array(items) => items
            .iter()
            .for_each(|item| collect(None, item, depth - 1, found)),
        _ => {}
    }
}

fn is_entry(object: &Map<String, Value>) -> bool {
    let mut values = ["command", "url", "serverUrl", "httpUrl"]
        .into_iter()
        .filter_map(|key| object.get(key));
    values.any(|value| value.is_string() || value.is_array())
}

/// Such a one that lacks its command is refused, and not left out unseen.
fn is_meant_as_entry(object: &Map<String, Value>) -> bool {
    ["args", "env", "headers"]
        .into_iter()
        .any(|key| object.contains_key(key))
}

fn cleaned(entry: &Map<String, Value>) -> Map<String, Value> {
    let mut entry = canonical_entry(entry);
    entry.retain(|key, _| key != "name" && !APPROVAL_KEYS.contains(&key.as_str()));
    // Some hosts put the program and its arguments in one list.
    if let Some([program, args @ ..]) = entry
        .get("command")
        .and_then(Value::as_array)
        .cloned()
        .as_deref()
    {
        entry.insert("command".to_owned(), program.clone());
        entry.insert("args".to_owned(), args.into());
    }
    if let Some(env) = entry.shift_remove("environment") {
        entry.entry("env").or_insert(env);
    }
    // What VS Code would ask for becomes a secret that the router asks for.
    for value in entry.values_mut() {
        crate::jsonc::for_each_string(value, &mut |text| {
            *text = text.replace("${input:", "${keyring:")
        });
    }
    entry
}
