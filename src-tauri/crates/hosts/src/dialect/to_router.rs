//! From a host's entry to one that starts the same server behind the router.

use mcp_router_config::jsonc::for_each_string;
use mcp_router_config::{Environment, canonical_entry, find_tokens};
use serde_json::{Map, Value, json};

use super::variables::{self, Unset, optional};
use super::{SHARED_KEYS, oauth};
use crate::Host;
use crate::import::Source;
use crate::rules::strings;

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
    /// The keys that the router has no use for, kept for the day the entry is put back.
    pub extras: Map<String, Value>,
    /// Which of those have no effect behind the router.
    pub dropped: Vec<String>,
}

/// The error says why the entry has to stay where it is.
pub(crate) fn to_router(source: &Source, environment: &Environment) -> Result<Translated, String> {
    let (host, project) = (source.host, source.project.as_deref());
    let original = source
        .entry
        .as_object()
        .ok_or("its entry is not an object")?;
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
        translated.take(host, key, value)?;
    }
    let has_client = translated.entry["auth"]["CLIENT_ID"].is_string();
    if has_client
        && translated.entry["auth"]["redirectUri"].is_null()
        && let Some(address) = oauth::callback(host, &source.entry["oauth"], source.callback_port)
    {
        translated.put("auth", "redirectUri", address);
    }

    let entry = &mut translated.entry;
    for (key, value) in entry.as_object_mut().into_iter().flatten() {
        let unset = match variables::empties_unset(host.variables, key) {
            true => Unset::Empty,
            false => Unset::Kept(environment),
        };
        for_each_string(value, &mut |text| {
            *text = variables::to_router(text, host.variables, unset)
        });
    }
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
    fn take(&mut self, host: &Host, key: String, mut value: Value) -> Result<(), String> {
        let pairs = value
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(name, value)| Some((name, value.as_str()?)));
        match (key.as_str(), value.as_str()) {
            ("http_headers", _) => pairs.for_each(|(name, value)| self.put("headers", name, value)),
            ("env_http_headers", _) => {
                pairs.for_each(|(name, variable)| self.put("headers", name, optional(variable)))
            }
            ("bearer_token", Some(token)) => {
                self.put("headers", "Authorization", format!("Bearer {token}"))
            }
            ("bearer_token_env_var", Some(variable)) => {
                let value = format!("Bearer ${{env:{variable}}}");
                self.put("headers", "Authorization", value);
            }
            ("env_vars", _) => self.take_passed_variables(&value)?,
            _ => {
                match key.as_str() {
                    key if host.rules.reads_key(key) => {}
                    "tool_timeout_sec" => {
                        self.entry["timeout"] =
                            json!(value.as_f64().map(|seconds| (seconds * 1000.0) as u64))
                    }
                    "scopes" => self.put("auth", "scopes", oauth::scopes(&value)),
                    "oauth" => {
                        let mut auth = Map::new();
                        self.dropped
                            .extend(oauth::take_client(&mut value, &mut auth));
                        for (name, value) in auth {
                            self.put("auth", &name, value);
                        }
                    }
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

    /// Codex leaves out one that is not set, and prefers a value in `env`.
    fn take_passed_variables(&mut self, list: &Value) -> Result<(), String> {
        let described = list.as_array().into_iter().flatten();
        if described.clone().any(|item| item["source"] == "remote") {
            return Err("its \"env_vars\" come from another computer".to_owned());
        }
        let described = described.filter_map(|item| item["name"].as_str());
        for name in strings(list).into_iter().chain(described) {
            if self.entry["env"][name].is_null() {
                self.put("env", name, optional(name));
            }
        }
        Ok(())
    }

    fn put(&mut self, section: &str, name: &str, value: impl Into<Value>) {
        let section = &mut self.entry[section];
        // Anything else there makes the entry invalid, which is reported later.
        if section.is_null() || section.is_object() {
            section[name] = value.into();
        }
    }
}

/// Starts the server where the host would have, so that relative paths mean the same files.
fn anchor(entry: &mut Value, project: Option<&str>) {
    let cwd = entry["cwd"].as_str();
    if cwd.is_some_and(|cwd| cwd.starts_with(['$', '~']) || std::path::Path::new(cwd).is_absolute())
    {
        return;
    }
    match (project, cwd) {
        (Some(project), Some(cwd)) => entry["cwd"] = format!("{project}/{cwd}").into(),
        (Some(project), None) => entry["cwd"] = project.into(),
        (None, _) => entry["inWorkspace"] = true.into(),
    }
}
