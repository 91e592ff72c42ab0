//! Finding servers in the `[mcp_servers.NAME]` tables that READMEs give for Codex.

use serde_json::{Map, Value};

use super::{Found, PasteError, json};
use crate::EntryError;
use crate::jsonc::SyntaxError;

pub(super) fn servers(text: &str) -> Result<Vec<Found>, PasteError> {
    // The error's own text quotes the line, which may hold a token.
    let value: Value = toml_edit::de::from_str(text).map_err(|error| {
        let message = format!("it looks like TOML, but: {}", error.message().trim());
        SyntaxError::at(text, error.span().map_or(0, |span| span.start), message)
    })?;
    let found = json::servers_in(&value).into_iter();
    found
        .map(|(name, entry)| match respelt(entry) {
            Ok(entry) => Ok((name, entry)),
            Err(source) => {
                let name = name.unwrap_or_else(|| "server".to_owned());
                Err(PasteError::Entry { name, source })
            }
        })
        .collect()
}

/// A key of Codex's own may be a limit, so one that has no counterpart here is never just ignored.
fn respelt(written: Map<String, Value>) -> Result<Map<String, Value>, EntryError> {
    let (mut entry, mut headers) = (Map::new(), Map::new());
    for (key, value) in written {
        match (key.as_str(), value) {
            ("http_headers" | "headers", Value::Object(pairs)) => headers.extend(pairs),
            ("bearer_token_env_var", Value::String(name)) => {
                let value = format!("Bearer ${{env:{name}}}");
                headers.insert("Authorization".to_owned(), value.into());
            }
            ("tool_timeout_sec", value) => {
                let ms = value.as_f64().map(|seconds| (seconds * 1000.0) as u64);
                entry.insert("timeout".to_owned(), ms.map_or(value, Value::from));
            }
            // They ask for more patience than Codex has, and the router has it.
            ("startup_timeout_sec" | "startup_timeout_ms", _) => {}
            (own, _) if own.contains('_') => {
                let message = format!(
                    "{own:?} is a key of Codex's TOML that cannot be pasted; leave it out, or import the server from Codex on the Hosts page"
                );
                return Err(EntryError::new(&[own], message));
            }
            (_, value) => _ = entry.insert(key, value),
        }
    }
    if !headers.is_empty() {
        entry.insert("headers".to_owned(), headers.into());
    }
    Ok(entry)
}
