//! Edits to the lists that name tools.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::EditError;
use super::backends::{self, Place};
use crate::jsonc::Document;
use crate::{Backend, Entry, ToolPatterns, tool_prefix};

/// What can be said of a single tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ToolMark {
    AlwaysInclude,
    Disabled,
    Confirm,
    ReadOnly,
}

pub(super) fn strings(document: &Document, path: &[&str]) -> Vec<String> {
    let list = document
        .get(path)
        .and_then(|list| ToolPatterns::deserialize(list).ok());
    list.unwrap_or_default().as_slice().to_vec()
}

/// A pattern that covers other tools too is kept, and gets an exception.
pub(super) fn mark(
    document: &mut Document,
    name: &str,
    tools: &[String],
    mark: ToolMark,
    on: bool,
) -> Result<(), EditError> {
    let place = Place::of(document, name)?;
    let backend = match backends::backend(document, name) {
        Some(backend) => backend,
        None => Entry::from_json(name, &backends::entry(document, name)?)?
            .backend()
            .clone(),
    };
    let path = match mark {
        ToolMark::AlwaysInclude => vec!["alwaysInclude"],
        ToolMark::Disabled => vec!["disabledTools"],
        ToolMark::Confirm => vec!["confirmTools"],
        ToolMark::ReadOnly => place.key("readOnlyTools").to_vec(),
    };
    let own_list = mark == ToolMark::ReadOnly;
    let covers = |list: &[String], tool: &str| {
        let list = ToolPatterns::from_iter(list);
        if own_list {
            list.matches_within(&backend, tool)
        } else {
            list.matches(&backend, tool)
        }
    };
    let before = strings(document, &path);
    let mut list = before.clone();
    for tool in tools {
        if covers(&list, tool) == on {
            continue;
        }
        list.retain(|entry| {
            let pattern = entry.trim().trim_start_matches('!');
            let names_others = pattern.contains('*') || (pattern == tool && !own_list);
            names_others || !covers(&[pattern.to_owned()], tool)
        });
        if covers(&list, tool) != on {
            let spelling = if own_list {
                tool.clone()
            } else {
                backend.pattern_for(tool)
            };
            list.push(if on { spelling } else { format!("!{spelling}") });
        }
    }
    if list != before {
        document.set(&path, &list.into());
    }
    Ok(())
}

/// After a backend's name or prefix has changed, makes what named it name it still.
pub(super) fn follow(
    document: &mut Document,
    (old_name, old): (&str, Option<Backend>),
    new_name: &str,
) {
    let spellings = |name: &str, backend: &Option<Backend>| match backend {
        Some(backend) => backend.spellings().to_vec(),
        None => vec![tool_prefix(name), name.to_owned()],
    };
    let others = backends::names(document)
        .into_iter()
        .filter(|name| name != new_name);
    let renaming = Renaming {
        others: others.flat_map(|name| [tool_prefix(&name), name]).collect(),
        old: spellings(old_name, &old),
        new: spellings(new_name, &backends::backend(document, new_name)),
    };
    let place = Place::of(document, new_name).ok();
    let own_list = place
        .as_ref()
        .map(|place| place.key("readOnlyTools").to_vec());
    let lists = ["alwaysInclude", "disabledTools", "confirmTools"].map(|key| vec![key]);
    let profiles = keys(document, &["profiles"]);
    let in_profiles = profiles.iter().flat_map(|profile| {
        ["disabledTools", "confirmTools"].map(|key| vec!["profiles", profile, key])
    });
    for path in lists.into_iter().chain(in_profiles).chain(own_list) {
        let before = strings(document, &path);
        let in_own_list = path.last() == Some(&"readOnlyTools");
        let after: Vec<_> = before
            .iter()
            .flat_map(|entry| renaming.entries_for(entry, in_own_list))
            .collect();
        if after != before {
            document.set(&path, &after.into());
        }
    }
    if let Some(index) = super::plugin_index(document, "rate-limit") {
        for pattern in keys(document, &["plugins", &index, "limits"]) {
            if let Some(renamed) = renaming.respell(&pattern) {
                document.rename(&["plugins", &index, "limits", &pattern], &renamed);
            }
        }
    }
    for intent in keys(document, &["intents"]) {
        let path = ["intents", &intent, "boosts"];
        let mut boosts = strings(document, &path);
        if let Some(boost) = boosts
            .iter_mut()
            .find(|boost| *boost == old_name && old_name != new_name)
        {
            *boost = new_name.to_owned();
            document.set(&path, &boosts.into());
        }
    }
}

pub(super) fn keys(document: &Document, path: &[&str]) -> Vec<String> {
    let object = document.get(path).and_then(Value::as_object);
    object
        .into_iter()
        .flat_map(|object| object.keys().cloned())
        .collect()
}

/// The ways to spell one backend before and after, with the best first, and all other backends.
struct Renaming {
    old: Vec<String>,
    new: Vec<String>,
    others: Vec<String>,
}

impl Renaming {
    fn entries_for(&self, entry: &str, in_own_list: bool) -> Vec<String> {
        let pattern = entry.trim().trim_start_matches('!');
        let sign = if entry.trim().starts_with('!') {
            "!"
        } else {
            ""
        };
        if let Some(renamed) = self.respell(pattern) {
            return vec![format!("{sign}{renamed}")];
        }
        let added = self.lost_by_wildcard(pattern).filter(|_| !in_own_list);
        [entry.to_owned()]
            .into_iter()
            .chain(added.map(|added| format!("{sign}{added}")))
            .collect()
    }

    fn respell(&self, pattern: &str) -> Option<String> {
        [("", "__"), ("", "::"), ("mcp_", "_")]
            .into_iter()
            .find_map(|(lead, separator)| {
                let tool_after = |backend: &String| {
                    pattern
                        .strip_prefix(lead)?
                        .strip_prefix(backend.as_str())?
                        .strip_prefix(separator)
                };
                let gone = self.old.iter().filter(|old| !self.new.contains(old));
                let tool = gone.filter_map(tool_after).min_by_key(|tool| tool.len())?;
                // `mcp_git_hub_search` belongs to "git_hub", if there is one, and not to "git".
                let is_anothers = self
                    .others
                    .iter()
                    .filter_map(tool_after)
                    .any(|rest| rest.len() < tool.len());
                (!is_anothers).then(|| format!("{lead}{}{separator}{tool}", self.new[0]))
            })
    }

    /// What `git*` or `git*__push` said of this backend, if the wildcard no longer reaches it.
    fn lost_by_wildcard(&self, pattern: &str) -> Option<String> {
        let split = pattern
            .split_once("__")
            .or_else(|| pattern.split_once("::"));
        let (servers, tool) = split.or_else(|| pattern.ends_with('*').then_some((pattern, "*")))?;
        let reaches = |names: &[String]| names.iter().any(|name| crate::model::glob(servers, name));
        (servers.contains('*') && reaches(&self.old) && !reaches(&self.new))
            .then(|| format!("{}__{tool}", self.new[0]))
    }
}
