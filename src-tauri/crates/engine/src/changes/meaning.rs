//! The part of a tool's definition that the model acts on, in a form that key order and spacing do not change.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest as _, Sha256};

use crate::wire::{self, Json};

/// Stands for a meaning, in every release. Its lowest bit is `readOnlyHint`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Digest(pub(super) u64);

impl Digest {
    /// Of instructions that say nothing, which needs no acceptance.
    pub(super) const NOTHING: Self = Self(0);

    pub fn of(definition: &Value) -> Self {
        let meaning = meaning_of(definition);
        let hash = Sha256::digest(meaning.to_string());
        let number = hash[..8]
            .iter()
            .fold(0, |all, byte| all << 8 | u64::from(*byte));
        Self(number & !1 | u64::from(meaning["readOnlyHint"] == true))
    }

    pub(super) fn is_read_only(self) -> bool {
        self.0 & 1 == 1
    }
}

pub(super) fn meaning_of(definition: &Value) -> Value {
    let description = definition["description"].as_str().unwrap_or_default();
    let mut meaning = json!({
        "description": description,
        "inputSchema": definition["inputSchema"],
        "outputSchema": definition["outputSchema"],
        "readOnlyHint": definition["annotations"]["readOnlyHint"] == true,
        // Dropping either of these would lift a limit.
        "requiresUserInteraction": definition["_meta"]["anthropic/requiresUserInteraction"],
        "visibility": definition["_meta"]["ui"]["visibility"],
    });
    normalise("", &mut meaning);
    meaning
}

/// A server's instructions are treated as one more tool.
pub(super) fn as_definition(instructions: &str) -> (Digest, Json) {
    let definition = json!({ "description": instructions });
    let digest = match instructions.trim() {
        "" => Digest::NOTHING,
        _ => Digest::of(&definition),
    };
    (digest, wire::json(&definition))
}

fn normalise(key: &str, value: &mut Value) {
    match value {
        Value::String(text) if matches!(key, "description" | "title") => {
            *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        Value::Array(items) => {
            items.iter_mut().for_each(|item| normalise("", item));
            // Some servers build these from a set, in another order at each start.
            if matches!(key, "required" | "enum" | "type") {
                items.sort_by_cached_key(Value::to_string);
            }
        }
        Value::Object(members) => {
            members.sort_keys();
            (members.iter_mut()).for_each(|(key, member)| normalise(key, member));
        }
        _ => {}
    }
}
