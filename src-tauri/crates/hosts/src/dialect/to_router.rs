//! From a host's entry to one that starts the same server behind the router.

use mcp_router_config::jsonc::for_each_string;
use mcp_router_config::{canonical_entry, find_tokens};
use serde_json::{Map, Value, json};

use super::{SHARED_KEYS, WORKSPACE};
use crate::Host;
use crate::table::Variables;

/// Keys for things that only the host can do, and without which the entry would be unsafe or broken.
const HOST_ONLY_KEYS: [&str; 4] = [
    "authProviderType",
    "headersHelper",
    "http_headers_helper",
    "sandboxEnabled",
];
const HOST_ONLY_VARIABLES: [&str; 5] = [
    "${input:",
    "${command:",
    "${config:",
    "${file:",
    "${workspaceFolder:",
];
/// A smaller `timeout` was written for a host that counts seconds.
const MIN_TIMEOUT_MS: u64 = 1000;

pub(crate) struct Translated {
    pub entry: Value,
    pub limits: ToolLimits,
    /// The keys that the router has no use for, kept for the day the entry is put back.
    pub extras: Map<String, Value>,
    /// Which of those have no effect behind the router.
    pub dropped: Vec<String>,
}

/// The tools that the host was told to hide, which the router must hide too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ToolLimits {
    pub only: Option<Vec<String>>,
    pub except: Vec<String>,
}

/// The error says why the entry has to stay where it is.
pub(crate) fn to_router(
    host: &Host,
    original: &Value,
    project: Option<&str>,
) -> Result<Translated, String> {
    let original = original.as_object().ok_or("its entry is not an object")?;
    let in_use = |key: &&str| {
        original
            .get(*key)
            .is_some_and(|value| !value.is_null() && *value != false)
    };
    if let Some(key) = HOST_ONLY_KEYS.into_iter().find(in_use) {
        return Err(format!(
            "it uses \"{key}\", which only {} provides",
            host.name
        ));
    }
    let mut translated = Translated {
        entry: json!({}),
        limits: ToolLimits::default(),
        extras: Map::new(),
        dropped: Vec::new(),
    };
    let (shared, own): (Vec<_>, Vec<_>) =
        canonical_entry(original)
            .into_iter()
            .partition(|(key, value)| {
                (SHARED_KEYS.contains(&key.as_str()) && (key != "auth" || value.is_object()))
                    || (key == "timeout" && value.as_u64() >= Some(MIN_TIMEOUT_MS))
            });
    translated.entry = Map::from_iter(shared).into();
    for (key, value) in own {
        translated.take(key, value)?;
    }

    let entry = &mut translated.entry;
    for_each_string(entry, &mut |text| {
        *text = editor_variables(text, host.variables)
    });
    let text = entry.to_string();
    if let Some(variable) = HOST_ONLY_VARIABLES
        .into_iter()
        .find(|variable| text.contains(variable))
    {
        return Err(format!(
            "it uses {variable}…}}, whose value only {} knows",
            host.name
        ));
    }
    if host.starts_in_project && entry["command"].is_string() {
        anchor(entry, project);
    }
    if let Some(project) = project {
        entry["workspaces"] = json!([project]);
    }
    Ok(translated)
}

impl Translated {
    /// Deals with a key that is the host's own.
    fn take(&mut self, key: String, mut value: Value) -> Result<(), String> {
        let names = strings(&value);
        let pairs = value
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(name, value)| Some((name, value.as_str()?)));
        match (key.as_str(), value.as_str()) {
            ("http_headers", _) => pairs.for_each(|(name, value)| self.put("headers", name, value)),
            ("env_http_headers", _) => {
                pairs.for_each(|(name, variable)| self.put("headers", name, reference(variable)))
            }
            ("bearer_token", Some(token)) => {
                self.put("headers", "Authorization", format!("Bearer {token}"))
            }
            ("bearer_token_env_var", Some(variable)) => {
                self.put(
                    "headers",
                    "Authorization",
                    format!("Bearer {}", reference(variable)),
                );
            }
            ("env_vars", _) => names
                .iter()
                .for_each(|name| self.put("env", name, reference(name))),
            _ => {
                match key.as_str() {
                    "includeTools" | "enabled_tools" => self.limits.only = Some(names),
                    "excludeTools" | "disabled_tools" | "disabledTools" => {
                        self.limits.except.extend(names)
                    }
                    "tool_timeout_sec" => {
                        self.entry["timeout"] =
                            json!(value.as_f64().map(|seconds| (seconds * 1000.0) as u64))
                    }
                    "scopes" => self.put("auth", "scopes", names),
                    "oauth" => self.take_oauth(&mut value),
                    _ => self.dropped.push(key.clone()),
                }
                let as_text = value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned);
                let probe = if value.is_string() {
                    json!({ &key: as_text })
                } else {
                    json!({ "value": as_text })
                };
                if find_tokens(&probe).iter().any(|token| token.likely) {
                    return Err(format!(
                        "its \"{key}\" seems to hold a token, and the router has no such key"
                    ));
                }
                self.extras.insert(key, value);
            }
        }
        Ok(())
    }

    fn take_oauth(&mut self, oauth: &mut Value) {
        let secret = oauth
            .as_object_mut()
            .and_then(|oauth| oauth.shift_remove("clientSecret"));
        let fields = [
            ("CLIENT_ID", oauth.get("clientId")),
            ("CLIENT_SECRET", secret.as_ref()),
            ("scopes", oauth.get("scopes")),
        ];
        for (key, value) in fields {
            if let Some(value) = value {
                self.put("auth", key, value.clone());
            }
        }
    }

    fn put(&mut self, section: &str, name: &str, value: impl Into<Value>) {
        let section = &mut self.entry[section];
        // Anything else there makes the entry invalid, which is reported later.
        if section.is_null() || section.is_object() {
            section[name] = value.into();
        }
    }
}

fn strings(list: &Value) -> Vec<String> {
    let items = list
        .as_array()
        .map_or(std::slice::from_ref(list), Vec::as_slice);
    items
        .iter()
        .filter_map(Value::as_str)
        .map(str::to_owned)
        .collect()
}

fn reference(variable: &str) -> String {
    format!("${{env:{variable}}}")
}

/// Keeps relative paths pointing into the project, where the host would have started the server.
fn anchor(entry: &mut Value, project: Option<&str>) {
    let is_relative = |word: &Value| {
        word.as_str()
            .is_some_and(|word| word == "." || word.starts_with("./") || word.starts_with("../"))
    };
    let root = project.unwrap_or(WORKSPACE);
    let needs_project = project.is_some()
        || is_relative(&entry["command"])
        || entry["args"]
            .as_array()
            .is_some_and(|args| args.iter().any(is_relative));
    match entry["cwd"].as_str() {
        Some(cwd) if !cwd.starts_with(['$', '~']) && std::path::Path::new(cwd).is_relative() => {
            entry["cwd"] = format!("{root}/{cwd}").into();
        }
        None if needs_project => entry["cwd"] = root.into(),
        _ => {}
    }
}

/// Rewrites `${NAME}` and `$NAME` as `${env:NAME}`, for the hosts that expand them.
fn editor_variables(text: &str, style: Variables) -> String {
    if !matches!(style, Variables::Braced | Variables::Shell) {
        return text.to_owned();
    }
    let name_len = |text: &str| match text.starts_with(|c: char| c.is_ascii_digit()) {
        true => 0,
        false => text
            .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .unwrap_or(text.len()),
    };
    let mut pieces = text.split('$');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let braced = piece
            .strip_prefix('{')
            .map(|inside| inside.split_at(name_len(inside)));
        let (bare, rest) = piece.split_at(name_len(piece));
        result += &match braced {
            Some(("CLAUDE_PROJECT_DIR", rest)) if rest.contains('}') => {
                format!("{WORKSPACE}{}", rest.split_once('}').unwrap_or_default().1)
            }
            Some((name, rest))
                if !name.is_empty() && (rest.starts_with('}') || rest.starts_with(":-")) =>
            {
                format!("${{env:{name}{rest}")
            }
            None if style == Variables::Shell && !bare.is_empty() => {
                format!("{}{rest}", reference(bare))
            }
            _ => format!("${piece}"),
        };
    }
    result
}
