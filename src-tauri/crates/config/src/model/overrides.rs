//! `tools` on a server: another name, another description and fixed arguments for a tool.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::EntryError;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct ToolOverride {
    /// The name that the model sees, after the server's prefix.
    pub name: Option<String>,
    /// What the model reads and searches, in the place of the server's text.
    pub description: Option<String>,
    /// Arguments that are sent with every call. They leave the schema, and win over the model's.
    pub arguments: Map<String, Value>,
}

/// Other hosts have a `tools` of their own, such as a list of names, which was always ignored.
pub(super) fn drop_foreign_form(entry: &mut Map<String, Value>) -> Option<EntryError> {
    let is_ours = |tools: &Value| match tools {
        Value::Object(tools) => tools.is_empty() || tools.values().any(Value::is_object),
        other => other.is_null(),
    };
    entry.get("tools").filter(|tools| !is_ours(tools))?;
    entry.shift_remove("tools");
    let message = "\"tools\" is ignored, since it is not of the form {\"TOOL\": {\"name\": …}}; to hide tools, use \"disabledTools\"";
    Some(EntryError::new(&["tools"], message))
}

/// `written` is the entry's `tools`, in which a fixed argument may be `null`.
pub(super) fn complete(
    overrides: &mut IndexMap<String, ToolOverride>,
    written: &Value,
) -> Result<(), EntryError> {
    for (tool, change) in overrides.iter_mut() {
        // Other hosts' keys hold plain values. These are arguments that the model must not get to choose.
        let mut keys = written[tool].as_object().into_iter().flatten();
        if let Some((key, _)) = keys.find(|(key, value)| value.is_object() && *key != "arguments") {
            let message = format!("unknown key {key:?}; fixed arguments stand in \"arguments\"");
            return Err(EntryError::new(&["tools", tool, key], message));
        }
        let arguments = written[tool]["arguments"].as_object();
        change.arguments = arguments.cloned().unwrap_or_default();
        change.name.take_if(|name| name.is_empty() || name == tool);
    }
    overrides.retain(|_, change| *change != ToolOverride::default());
    let renamed = (overrides.iter()).filter_map(|(tool, it)| Some((tool, it.name.as_ref()?)));
    let mut names = Vec::new();
    for (tool, name) in renamed {
        let fault = if !name.chars().all(super::names::is_allowed) {
            "may have only letters, digits, _ and -"
        } else if names.contains(&name) {
            "is given to another tool too"
        } else {
            names.push(name);
            continue;
        };
        let message = format!("the new name of {tool:?} {fault}");
        return Err(EntryError::new(&["tools", tool, "name"], message));
    }
    Ok(())
}
