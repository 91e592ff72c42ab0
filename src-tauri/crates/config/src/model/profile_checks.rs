//! What can be wrong with `profiles`. A mistake that would drop a limit refuses the file.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::decode::nearest;
use super::host_names::misspelt_host;
use super::settings::LaterSettings;
use crate::{Entry, EntryError, UnknownProfile};

const MAX_PROFILES: usize = 1000;
/// Each is compared with every server's name.
const MAX_NAMES_COMPARED: usize = 200;

pub(super) fn is_in_profiles(at: &[String]) -> bool {
    at.first().is_some_and(|key| key == "profiles")
}

/// The checks that the types alone do not make. `unknown` are the keys that no type knows.
pub(super) fn validate(
    later: &LaterSettings,
    root: &Map<String, Value>,
    unknown: &[EntryError],
) -> Result<(), EntryError> {
    if later.profiles.len() > MAX_PROFILES {
        let message = format!("there are more profiles than the limit of {MAX_PROFILES}");
        return Err(EntryError::new(&["profiles"], message));
    }
    if let Some(found) = unknown.iter().find(|found| is_in_profiles(&found.at)) {
        let within = format!(" in the profile {:?}", found.at[1]);
        return Err(EntryError {
            at: found.at.clone(),
            message: found.message.replacen(" is ignored", &within, 1),
        });
    }
    for (name, profile) in &later.profiles {
        // Serde would take a list for the fields in their order.
        if !root["profiles"][name].is_object() {
            let message = format!("\"profiles.{name}\" must be an object in {{ and }}");
            return Err(EntryError::new(&["profiles", name], message));
        }
        for (key, list) in [
            ("hosts", &profile.hosts),
            ("workspaces", &profile.workspaces),
        ] {
            if list.iter().any(|place| place.trim().is_empty()) {
                let message = format!("\"profiles.{name}.{key}\" must not hold an empty text");
                return Err(EntryError::new(&["profiles", name, key], message));
            }
        }
    }
    match &later.active_profile {
        Some(name) => UnknownProfile::check(name, &later.profiles)
            .map_err(|error| EntryError::new(&["activeProfile"], error.to_string())),
        None => Ok(()),
    }
}

/// What is valid, but probably not meant.
pub(super) fn doubts(later: &LaterSettings, entries: &[Entry]) -> Vec<EntryError> {
    let servers: HashSet<_> = entries.iter().map(|entry| entry.name.as_str()).collect();
    let (mut found, mut strangers) = (Vec::new(), Vec::new());
    for (name, profile) in &later.profiles {
        let hosts = profile.hosts.iter();
        found.extend(hosts.filter_map(|host| misspelt_host(host, &["profiles", name, "hosts"])));
        let at = ["profiles", name, "backends"];
        let list = profile.backends.as_deref().unwrap_or_default();
        if !list.is_empty() && list.iter().all(|entry| entry.trim().starts_with('!')) {
            let message = format!(
                "the profile {name:?} leaves no server; for all but these, put \"*\" first"
            );
            found.push(EntryError::new(&at, message));
        }
        let written = list.iter().map(|it| it.trim().trim_start_matches('!'));
        let unknown = written.filter(|it| !it.contains('*') && !servers.contains(it));
        strangers.extend(unknown.map(|it| (at, it)));
    }
    // One that is like no server's name was probably left by a server that is gone.
    for (at, written) in strangers.into_iter().take(MAX_NAMES_COMPARED) {
        if let Some(known) = nearest(written, servers.iter().copied()) {
            let message = format!("there is no server {written:?}; did you mean {known:?}?");
            found.push(EntryError::new(&at, message));
        }
    }
    found
}
