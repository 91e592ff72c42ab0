//! From an entry of router.json back to a host's spelling.

use std::path::Path;

use mcp_router_config::canonical_entry;
use mcp_router_config::jsonc::for_each_string;
use serde_json::{Map, Value, json};

use super::variables::{self, name_in};
use super::{SHARED_KEYS, WORKSPACE, oauth};
use crate::Host;
use crate::table::Variables;

/// `entry` has its tokens filled in, and `extras` are the keys that the import set aside.
/// One that is `null` takes the key out.
pub(crate) fn to_host(
    host: &Host,
    entry: &Value,
    extras: &Map<String, Value>,
    project: Option<&str>,
    home: &Path,
) -> Value {
    let mut entry = entry.as_object().map(canonical_entry).unwrap_or_default();
    entry.retain(|key, value| {
        let is_default_folder =
            key == "cwd" && host.starts_in_project && *value == project.unwrap_or(WORKSPACE);
        let is_shared = SHARED_KEYS.contains(&key.as_str())
            || (key == "timeout" && host.variables != Variables::Keys);
        is_shared && !is_default_folder && !value.is_null()
    });
    entry.extend(extras.clone());
    entry.retain(|_, value| !value.is_null());
    spell_switch(host, &mut entry);
    spell_address(host, &mut entry);
    oauth::give_back(&mut entry);
    if host.variables == Variables::Keys {
        spell_with_keys(&mut entry);
    }
    if let Some(Value::String(cwd)) = entry
        .get_mut("cwd")
        .filter(|_| host.variables != Variables::Editor)
    {
        *cwd = cwd.replace(&format!("{WORKSPACE}/"), "");
    }

    for (key, value) in entry
        .iter_mut()
        .filter(|(key, _)| !extras.contains_key(*key) || *key == "oauth")
    {
        let empties = variables::empties_unset(host.variables, key);
        for_each_string(value, &mut |text| {
            if host.variables != Variables::Editor {
                *text = text.replace("${userHome}", &home.to_string_lossy());
            }
            *text = variables::to_host(text, host.variables, empties);
        });
    }
    entry.into()
}

fn spell_switch(host: &Host, entry: &mut Map<String, Value>) {
    let (own, other) = match host.variables {
        Variables::Keys => ("enabled", "disabled"),
        _ => ("disabled", "enabled"),
    };
    let says_off = other == "disabled";
    if entry.shift_remove(other) == Some(says_off.into()) {
        entry.insert(own.to_owned(), (!says_off).into());
    }
}

fn spell_address(host: &Host, entry: &mut Map<String, Value>) {
    let is_http = entry.get("type").is_some_and(|kind| kind == "http");
    // To Gemini CLI, "url" and "httpUrl" are two transports.
    if host.url_key == "url" || (host.url_key == "httpUrl" && !is_http) {
        return;
    }
    if let Some(url) = entry.shift_remove("url") {
        entry.shift_remove("type");
        entry.shift_insert(0, host.url_key.to_owned(), url);
    }
}

/// Codex expands nothing, and names the variables in keys of their own.
fn spell_with_keys(entry: &mut Map<String, Value>) {
    let variable_in = |text: &str| name_in(text).map(str::to_owned);
    let mut own = json!({});
    for (name, value) in entry
        .shift_remove("headers")
        .iter()
        .filter_map(Value::as_object)
        .flatten()
    {
        let text = value.as_str().unwrap_or_default();
        match (
            variable_in(text),
            text.strip_prefix("Bearer ").and_then(variable_in),
        ) {
            (Some(variable), _) => own["env_http_headers"][name] = variable.into(),
            (_, Some(variable)) if name == "Authorization" => {
                own["bearer_token_env_var"] = variable.into()
            }
            _ => own["http_headers"][name] = value.clone(),
        }
    }
    let mut passed_on = Vec::new();
    for (name, value) in entry
        .shift_remove("env")
        .iter()
        .filter_map(Value::as_object)
        .flatten()
    {
        match value.as_str() {
            Some(text) if variable_in(text).as_ref() == Some(name) => passed_on.push(name.clone()),
            Some(_) => own["env"][name] = value.clone(),
            None => own["env"][name] = value.to_string().into(),
        }
    }
    if !passed_on.is_empty() {
        own["env_vars"] = passed_on.into();
    }
    entry.shift_remove("type");
    entry.extend(own.as_object().cloned().unwrap_or_default());
}
