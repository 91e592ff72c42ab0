//! Making the rules in router.json follow a server that is renamed, and go with one that is removed.

use serde_json::Value;

use super::backends::{self, Place};
use super::server_changes::{ServerChange, ServerChanges};
use super::tool_lists::{keys, strings};
use super::{EditError, later_keys, plugin_index};
use crate::jsonc::Document;
use crate::model::is_spelt_with_server;
use crate::{Entry, EntryError, ToolPatterns};

const LIMITING_LISTS: [&str; 2] = ["disabledTools", "confirmTools"];

pub(super) fn follow(document: &mut Document, changes: &ServerChanges) -> Result<(), EditError> {
    let changed: Vec<_> = (changes.servers.iter().filter(|it| it.changes_names())).collect();
    if changed.is_empty() {
        return Ok(());
    }
    let profiles = keys(document, &["profiles"]);
    for path in limiting_lists(&profiles) {
        change_list(document, &path, |before| {
            let mut list = respelt(before, changes)?;
            changed
                .iter()
                .for_each(|it| keep_limits(it, before, &mut list));
            Ok(list)
        })?;
    }
    change_list(document, &["alwaysInclude"], |before| {
        respelt(before, changes)
    })?;
    follow_rate_limits(document, changes)?;
    for server in changed {
        let (old_name, new_name) = (
            &server.before.name,
            server.after.as_ref().map(|it| &it.name),
        );
        match new_name {
            Some(new_name) => {
                let place = Place::of(document, new_name)?;
                change_list(document, &place.key("readOnlyTools"), |before| {
                    // There, a pattern without a server's spelling is for the tool's own name.
                    let mut list = Vec::new();
                    for entry in before {
                        match is_spelt_with_server(entry.trim().trim_start_matches('!')) {
                            true => list.extend(respelt(std::slice::from_ref(entry), changes)?),
                            false => list.push(entry.clone()),
                        }
                    }
                    Ok(list)
                })?;
                later_keys::rename_in_profiles(document, old_name, new_name);
            }
            None => later_keys::remove_from_profiles(document, old_name),
        }
        for intent in keys(document, &["intents"]) {
            change_list(document, &["intents", &intent, "boosts"], |boosts| {
                let follow = |boost| {
                    if boost == old_name {
                        new_name
                    } else {
                        Some(boost)
                    }
                };
                Ok(boosts.iter().filter_map(follow).cloned().collect())
            })?;
        }
    }
    Ok(())
}

/// A rule that was written for a tool's new name goes on holding when that name is changed.
pub(super) fn keep_rules_of_renamed_tools(
    document: &mut Document,
    before: &[Entry],
) -> Result<(), EntryError> {
    let before = before.iter().filter(|entry| !entry.overrides().is_empty());
    for old in before {
        let Some(new) = (backends::valid(document).into_iter()).find(|it| it.name == old.name)
        else {
            continue;
        };
        let tools = old.overrides().keys();
        let tools: Vec<_> = tools
            .filter(|it| old.shown_name(it) != new.shown_name(it))
            .collect();
        for path in limiting_lists(&keys(document, &["profiles"])) {
            change_list(document, &path, |list| {
                let rules = ToolPatterns::from_iter(list);
                let freed =
                    (tools.iter()).filter(|it| rules.covers(old, it) && !rules.covers(&new, it));
                Ok((list
                    .iter()
                    .cloned()
                    .chain(freed.map(|it| new.pattern_for(it))))
                .collect())
            })?;
        }
    }
    Ok(())
}

fn limiting_lists(profiles: &[String]) -> impl Iterator<Item = Vec<&str>> {
    let in_profiles =
        (profiles.iter()).flat_map(|name| LIMITING_LISTS.map(|key| vec!["profiles", name, key]));
    (LIMITING_LISTS.map(|key| vec![key]).into_iter()).chain(in_profiles)
}

fn change_list(
    document: &mut Document,
    path: &[&str],
    change: impl FnOnce(&[String]) -> Result<Vec<String>, EntryError>,
) -> Result<(), EntryError> {
    let before = strings(document, path);
    let after = change(&before)?;
    if after != before {
        document.set(path, &Value::from(after));
    }
    Ok(())
}

fn respelt(list: &[String], changes: &ServerChanges) -> Result<Vec<String>, EntryError> {
    let mut respelt = Vec::new();
    for entry in list {
        let (sign, pattern) = match entry.trim().strip_prefix('!') {
            Some(pattern) => ("!", pattern),
            None => ("", entry.trim()),
        };
        respelt.extend(
            changes
                .patterns(pattern)?
                .iter()
                .map(|new| match new == pattern {
                    true => entry.clone(),
                    false => format!("{sign}{new}"),
                }),
        );
    }
    Ok(respelt)
}

/// An exception that happens to fit the new name must not free a tool that the list covered.
fn keep_limits(server: &ServerChange, before: &[String], list: &mut Vec<String>) {
    let Some(after) = &server.after else { return };
    let (old, new) = (
        ToolPatterns::from_iter(before),
        ToolPatterns::from_iter(&*list),
    );
    let tools = server.tools.iter();
    let freed = tools.filter(|tool| old.matches(&server.before, tool) && !new.matches(after, tool));
    list.extend(freed.map(|tool| after.pattern_for(tool)));
}

fn follow_rate_limits(document: &mut Document, changes: &ServerChanges) -> Result<(), EntryError> {
    let Some(index) = plugin_index(document, "rate-limit") else {
        return Ok(());
    };
    for pattern in keys(document, &["plugins", &index, "limits"]) {
        let at = |key| ["plugins", index.as_str(), "limits", key];
        let (limit, patterns) = (
            document.get(&at(&pattern)).cloned(),
            changes.patterns(&pattern)?,
        );
        let mut new = patterns.iter().filter(|new| **new != pattern);
        if !patterns.contains(&pattern) {
            match new.next() {
                Some(renamed) => {
                    document.remove(&at(renamed));
                    document.rename(&at(&pattern), renamed);
                }
                None => document.remove(&at(&pattern)),
            }
        }
        // A limit that the server has under its own name was the more specific one all along.
        for added in new {
            if document.get(&at(added)).is_none() {
                document.set(&at(added), limit.as_ref().unwrap_or(&Value::Null));
            }
        }
    }
    Ok(())
}
