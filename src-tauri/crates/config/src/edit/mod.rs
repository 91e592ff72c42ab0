//! Changes to router.json that keep the user's comments, order and unknown keys.

mod backends;
mod editing;
mod error;
mod features;
mod following;
mod keyring_moves;
mod later_keys;
mod new_entry;
mod profile_form;
mod saving;
mod server_changes;
mod tool_form;
mod tool_lists;
mod variables;
mod wildcards;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::jsonc::Document;
use crate::{EntryError, PluginChoice};

use editing::Attempt;
pub use editing::Editing;
pub use error::EditError;
pub use features::Feature;
pub use keyring_moves::{EntryForm, LoadedEntry, PlainToken};
pub use new_entry::NewEntry;
pub use profile_form::ProfileForm;
pub use server_changes::{KnownTools, ServerChange, ServerChanges};
pub use tool_form::ToolForm;
pub use tool_lists::ToolMark;
pub use variables::ForeignVariable;

/// How deeply a value that an edit writes may nest.
const MAX_VALUE_DEPTH: usize = 32;

/// One change, as the window, the tray or the command line asks for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(
    tag = "kind",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum Edit {
    /// Sets a top-level key, or a key within one. `null` removes it.
    SetSetting {
        path: Vec<String>,
        value: Value,
    },
    AddBackend {
        name: String,
        entry: Value,
    },
    ReplaceBackend {
        name: String,
        entry: Value,
    },
    /// Also rewrites the places that name the backend or its tools.
    RenameBackend {
        name: String,
        new_name: String,
    },
    /// Also removes the rules that name it.
    RemoveBackend {
        name: String,
    },
    SwitchBackend {
        name: String,
        enabled: bool,
    },
    /// `null` removes the key.
    SetBackendKey {
        name: String,
        key: String,
        value: Value,
    },
    /// `tools` are named as their backend names them.
    MarkTools {
        backend: String,
        tools: Vec<String>,
        mark: ToolMark,
        on: bool,
    },
    SetPlugin {
        plugin: PluginChoice,
    },
    RemovePlugin {
        name: String,
    },
}

impl Edit {
    fn apply(&self, attempt: &mut Attempt) -> Result<(), EditError> {
        let change = |document: &mut Document| self.apply_to(document);
        match self {
            Self::RenameBackend { name, new_name } => {
                attempt.change_servers(&[(name.clone(), new_name.clone())], change)
            }
            Self::AddBackend { .. }
            | Self::ReplaceBackend { .. }
            | Self::RemoveBackend { .. }
            | Self::SetBackendKey { .. } => attempt.change_servers(&[], change),
            _ => change(attempt.document),
        }
    }

    fn apply_to(&self, document: &mut Document) -> Result<(), EditError> {
        match self {
            Self::SetSetting { path, value } => return set_setting(document, path, value),
            Self::AddBackend { name, entry } => backends::add(document, name, entry)?,
            Self::ReplaceBackend { name, entry } => backends::replace(document, name, entry)?,
            Self::RenameBackend { name, new_name } => backends::rename(document, name, new_name)?,
            Self::RemoveBackend { name } => backends::remove(document, name)?,
            Self::SwitchBackend { name, enabled } => backends::switch(document, name, *enabled)?,
            Self::SetBackendKey { name, key, value } => {
                backends::set_key(document, name, key, value)?
            }
            Self::MarkTools {
                backend,
                tools,
                mark,
                on,
            } => {
                tool_lists::mark(document, backend, tools, *mark, *on)?;
            }
            Self::SetPlugin { plugin } => set_plugin(document, plugin),
            Self::RemovePlugin { name } => {
                while let Some(index) = plugin_index(document, name) {
                    document.remove(&["plugins", &index]);
                }
            }
        }
        Ok(())
    }
}

fn check_depth(value: &Value, already: usize) -> Result<(), EntryError> {
    if already > MAX_VALUE_DEPTH {
        let message =
            format!("the value is nested deeper than the limit of {MAX_VALUE_DEPTH} levels");
        return Err(EntryError::new(&[], message));
    }
    let items = value.as_array().into_iter().flatten();
    let properties = value
        .as_object()
        .into_iter()
        .flat_map(|object| object.values());
    items
        .chain(properties)
        .try_for_each(|inner| check_depth(inner, already + 1))
}

fn set_setting(document: &mut Document, path: &[String], value: &Value) -> Result<(), EditError> {
    check_depth(value, path.len())?;
    let path: Vec<_> = path.iter().map(String::as_str).collect();
    let leads_into_list =
        (0..path.len()).any(|len| document.get(&path[..len]).is_some_and(Value::is_array));
    if path.is_empty() || leads_into_list {
        return Err(EntryError::new(&path, "the edit does not name a setting").into());
    }
    let mut value = value.clone();
    crate::model::drop_nulls(&mut value);
    match value {
        Value::Null if document.get(&path).is_none() => {}
        Value::Null => {
            document.remove(&path);
            later_keys::tidy_after_removal(document, &path);
        }
        value => document.set(&path, &value),
    }
    Ok(())
}

fn plugin_index(document: &Document, name: &str) -> Option<String> {
    let mut plugins = document.get(&["plugins"])?.as_array()?.iter();
    let index = plugins.position(|entry| PluginChoice::name_in(entry) == Some(name))?;
    Some(index.to_string())
}

fn set_plugin(document: &mut Document, plugin: &PluginChoice) {
    let full = serde_json::to_value(plugin).unwrap_or_default();
    let shortest = match plugin {
        PluginChoice::RateLimit(limits) if *limits != Default::default() => full.clone(),
        _ => plugin.name().into(),
    };
    let Some(index) = plugin_index(document, plugin.name()) else {
        return document.push(&["plugins"], &shortest);
    };
    if document
        .get(&["plugins", &index])
        .is_some_and(Value::is_object)
    {
        for (key, value) in full.as_object().into_iter().flatten() {
            document.set(&["plugins", &index, key], value);
        }
        document.remove(&["plugins", &index, "enabled"]);
    } else {
        document.set(&["plugins", &index], &shortest);
    }
}
