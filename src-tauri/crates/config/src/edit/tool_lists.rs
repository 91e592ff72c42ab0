//! Edits to the lists that name tools.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::EditError;
use super::backends::{self, Place};
use crate::jsonc::Document;
use crate::{Entry, ToolPatterns};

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
    let backend = match backends::valid(document)
        .into_iter()
        .find(|it| it.name == name)
    {
        Some(entry) => entry,
        None => Entry::from_json(name, &backends::entry(document, name)?)?,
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
            list.matches_within(&backend, &[tool, backend.shown_name(tool)])
        } else {
            list.covers(&backend, tool)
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
            let is_bare = [tool.as_str(), backend.shown_name(tool)].contains(&pattern);
            let names_others = pattern.contains('*') || (is_bare && !own_list);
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

pub(super) fn keys(document: &Document, path: &[&str]) -> Vec<String> {
    let object = document.get(path).and_then(Value::as_object);
    object
        .into_iter()
        .flat_map(|object| object.keys().cloned())
        .collect()
}
