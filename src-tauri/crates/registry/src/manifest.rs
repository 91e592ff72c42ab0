//! A `server.json`, as far as the router reads it.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

/// Words that say nothing about which server it is.
pub(crate) const FILLER: [&str; 3] = ["mcp", "server", "servers"];
const MAX_ID_CHARS: usize = 200;
const MAX_SHOWN_CHARS: usize = 300;
/// Variables repeat a value, so a small entry could otherwise grow without bounds.
const MAX_ENTRY_BYTES: usize = 128 << 10;
const MAX_LIST_ITEMS: usize = 200;
const MAX_TEXT_BYTES: usize = 4 << 10;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Manifest {
    pub name: String,
    pub title: String,
    pub description: String,
    pub version: String,
    pub repository: Repository,
    pub packages: Vec<Package>,
    pub remotes: Vec<Transport>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Repository {
    pub url: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Package {
    pub registry_type: String,
    pub registry_base_url: Option<String>,
    pub identifier: String,
    pub version: Option<String>,
    pub file_sha256: Option<String>,
    pub transport: Transport,
    pub runtime_arguments: Vec<Field>,
    pub package_arguments: Vec<Field>,
    pub environment_variables: Vec<Field>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Transport {
    #[serde(rename = "type")]
    pub kind: String,
    pub url: String,
    pub headers: Vec<Field>,
    pub variables: IndexMap<String, Field>,
}

/// An argument, an environment variable, a header, or a `{variable}` in the value of one of these.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Field {
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub value_hint: String,
    pub description: String,
    pub is_required: bool,
    pub is_secret: bool,
    pub format: String,
    pub value: Option<String>,
    pub default: Option<String>,
    pub placeholder: String,
    pub choices: Vec<String>,
    pub variables: IndexMap<String, Field>,
}

impl Manifest {
    pub fn read(mut server: Value) -> Result<Self, String> {
        let has_oversized = is_oversized(&server["packages"]) || is_oversized(&server["remotes"]);
        if server.to_string().len() > MAX_ENTRY_BYTES || has_oversized {
            return Err(
                "it is past the limit of 128 KiB in all, 200 items in a list or 4 KiB in a text"
                    .to_owned(),
            );
        }
        tidy(&mut server);
        serde_json::from_value(server).map_err(|error| error.to_string())
    }
}

impl Field {
    /// The name of a named argument.
    pub fn flag(&self) -> Option<&str> {
        Some(self.name.as_str()).filter(|name| !name.is_empty() && self.kind != "positional")
    }

    /// What the publisher wrote for it, if anything.
    pub fn written(&self) -> Option<&str> {
        self.value.as_deref().or(self.default.as_deref())
    }
}

fn is_oversized(value: &Value) -> bool {
    match value {
        Value::String(text) => text.len() > MAX_TEXT_BYTES,
        Value::Array(items) => items.len() > MAX_LIST_ITEMS || items.iter().any(is_oversized),
        Value::Object(members) => members.values().any(is_oversized),
        _ => false,
    }
}

/// Publishers write `null` and `""` for nothing, and numbers and booleans for their text.
fn tidy(value: &mut Value) {
    let as_text = |value: &mut Value| {
        if value.is_number() || value.is_boolean() {
            *value = value.to_string().into();
        }
    };
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| {
            as_text(item);
            tidy(item);
        }),
        Value::Object(members) => members.retain(|key, member| {
            if !key.starts_with("is") {
                as_text(member);
            }
            tidy(member);
            !member.is_null() && *member != ""
        }),
        _ => {}
    }
}

/// Whether it starts with a letter or a digit, and has no other characters than those and `others`.
pub(crate) fn is_word(text: &str, others: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && (text.chars()).all(|c| c.is_ascii_alphanumeric() || others.contains(c))
}

pub(crate) fn is_id(text: &str) -> bool {
    let parts = text.split_once('/').filter(|_| text.len() <= MAX_ID_CHARS);
    parts.is_some_and(|(space, name)| {
        is_word(space, ".-") && is_word(name.trim_start_matches(['_', '-']), "._-")
    })
}

/// Whether it would be missed by a reader, or make the text around it read otherwise.
pub(crate) fn is_unseen(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// One short line of a publisher's text.
pub(crate) fn shown(text: &str) -> String {
    let visible = text.chars().map(|c| if is_unseen(c) { ' ' } else { c });
    let short: String = visible.take(MAX_SHOWN_CHARS).collect();
    short.split_whitespace().collect::<Vec<_>>().join(" ")
}
