//! The registry crate through its public API.

mod entries;
mod hostile;
#[cfg(target_os = "linux")]
mod searching;

use mcp_router_config::{Keyring, Paths};
use mcp_router_registry::{Answers, Offer, RegistryError, Way};
use serde_json::{Value, json};

/// `key` is `packages` or `remotes`.
fn offer(key: &str, item: Value) -> Offer {
    let server = json!({"name": "io.github.acme/notes-mcp", "version": "2.0.1", key: [item]});
    Offer::from_row(json!({ "server": server })).unwrap()
}

fn package(kind: &str, identifier: &str, more: Value) -> Offer {
    let mut package = json!({
        "registryType": kind, "identifier": identifier, "version": "1.2.3", "transport": {"type": "stdio"},
    });
    for (key, value) in more.as_object().unwrap() {
        package[key] = value.clone();
    }
    offer("packages", package)
}

fn positional(value: &str) -> Value {
    json!({"type": "positional", "value": value})
}

fn named(name: &str, value: &str) -> Value {
    json!({"type": "named", "name": name, "value": value})
}

fn answers(pairs: &[(&str, &str)]) -> Answers {
    let pairs = pairs.iter();
    pairs
        .map(|&(name, value)| (name.into(), value.into()))
        .collect()
}

/// The entry as router.json gets it.
fn saved(way: &Way, given: &[(&str, &str)]) -> Result<Value, RegistryError> {
    let new = way.fill("notes", &answers(given))?;
    let folder = tempfile::tempdir().unwrap();
    let keyring = Keyring::in_memory(&Paths::rooted_in(&folder));
    Ok(new.store("", &keyring).unwrap().entry)
}
