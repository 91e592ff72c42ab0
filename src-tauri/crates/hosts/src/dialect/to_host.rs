//! From an entry of router.json back to a host's spelling.

use std::path::Path;

use mcp_router_config::canonical_entry;
use mcp_router_config::jsonc::for_each_string;
use serde_json::{Map, Value, json};

use super::{SHARED_KEYS, WORKSPACE};
use crate::Host;
use crate::table::Variables;

/// `entry` has its tokens filled in, and `extras` are the keys that the import set aside.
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
    spell_switch(host, &mut entry);
    spell_address(host, &mut entry);
    if extras.contains_key("oauth") || extras.contains_key("scopes") {
        let secret = entry
            .shift_remove("auth")
            .and_then(|auth| auth.get("CLIENT_SECRET").cloned());
        if let (Some(secret), Some(Value::Object(oauth))) = (secret, entry.get_mut("oauth")) {
            oauth.insert("clientSecret".to_owned(), secret);
        }
    }
    if host.variables == Variables::Keys {
        spell_with_keys(&mut entry);
    }
    if let Some(Value::String(cwd)) = entry
        .get_mut("cwd")
        .filter(|_| host.variables != Variables::Editor)
    {
        *cwd = cwd.replace(&format!("{WORKSPACE}/"), "");
    }

    let mut entry = Value::Object(entry);
    if host.variables != Variables::Editor {
        for_each_string(&mut entry, &mut |text| {
            *text = text.replace("${userHome}", &home.to_string_lossy())
        });
    }
    if matches!(host.variables, Variables::Braced | Variables::Shell) {
        for_each_string(&mut entry, &mut |text| {
            *text = text
                .replace("${env:", "${")
                .replace(WORKSPACE, "${CLAUDE_PROJECT_DIR:-.}");
        });
    }
    entry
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
    let variable_in = |text: &str| Some(text.strip_prefix("${env:")?.strip_suffix('}')?.to_owned());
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
