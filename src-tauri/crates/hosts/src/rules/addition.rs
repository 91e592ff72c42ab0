//! A value that is added to a host's file, and can be taken out again.

use std::path::{Path, PathBuf};

use mcp_router_config::ServerChanges;
use mcp_router_config::jsonc::for_each_string;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::server::CALL_TOOLS;
use crate::file::HostFile;

/// Stands for a tool's name in a template. No host's file has it.
pub(super) const TOOL: &str = "\0";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Addition {
    pub file: PathBuf,
    pub path: Vec<String>,
    value: Value,
    /// The value joins the list at `path`.
    is_item: bool,
    /// How many steps of the path there were before it was made; none if there was no file.
    #[serde(default)]
    found: Option<usize>,
    /// For an approval: the tool's name, and the template that it was filled into.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    approves: Option<(String, Box<Addition>)>,
}

impl Addition {
    pub fn member(file: &Path, path: &[&str], value: impl Into<Value>) -> Self {
        Self {
            file: file.to_owned(),
            path: path.iter().map(|&step| step.to_owned()).collect(),
            value: value.into(),
            is_item: false,
            found: None,
            approves: None,
        }
    }

    pub fn item(file: &Path, path: &[&str], value: impl Into<Value>) -> Self {
        Self {
            is_item: true,
            ..Self::member(file, path, value)
        }
    }

    pub(super) fn for_tool(&self, name: &str) -> Self {
        let mut filled = self.clone();
        let mut fill = |text: &mut String| *text = text.replace(TOOL, name);
        filled.path.iter_mut().for_each(&mut fill);
        for_each_string(&mut filled.value, &mut fill);
        filled.approves = Some((name.to_owned(), Box::new(self.clone())));
        filled
    }

    /// What stands for it after an edit of servers; `None` if it approved a tool that is gone.
    pub fn following(&self, changes: &ServerChanges) -> Option<Self> {
        let Some((tool, template)) = &self.approves else {
            return Some(self.clone());
        };
        let name = changes.listed_name(tool);
        let name = name.filter(|name| !CALL_TOOLS.contains(&name.as_str()))?;
        Some(Self {
            found: self.found,
            ..template.for_tool(&name)
        })
    }

    pub fn is_in(&self, file: &HostFile) -> bool {
        match self.is_item {
            true => items_at(file, &self.steps()).contains(&self.value),
            false => file.get(&self.steps()) == Some(&self.value),
        }
    }

    pub fn adds_the_same(&self, other: &Self) -> bool {
        (&self.file, &self.path, &self.value) == (&other.file, &other.path, &other.value)
    }

    fn steps(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }

    /// Whether the file lacks it, and has nothing of the user's in its place.
    pub fn is_needed(&self, file: &HostFile) -> bool {
        let path = self.steps();
        let has_room = (1..path.len()).all(|len| file.object(&path[..len]).is_ok());
        has_room
            && file.get(&path).is_none_or(|old| {
                let items = old.as_array().filter(|_| self.is_item);
                items.is_some_and(|items| !items.contains(&self.value))
            })
    }

    /// Returns what [`Self::undo`] needs, unless nothing was added.
    pub fn apply(&self, file: &mut HostFile) -> Option<Self> {
        if !self.is_needed(file) {
            return None;
        }
        let path = self.steps();
        let found = (1..=path.len()).filter(|&len| file.get(&path[..len]).is_some());
        let found = self.file.exists().then_some(found.count());
        if self.is_item {
            let mut items = items_at(file, &path);
            items.push(self.value.clone());
            file.set(&path, &items.into());
        } else {
            file.set(&path, &self.value);
        }
        Some(Self {
            found,
            ..self.clone()
        })
    }

    /// Also takes out what was made only to hold it. A value that the user has changed stays.
    pub fn undo(&self, file: &mut HostFile) {
        let path = self.steps();
        if self.is_item && self.is_in(file) {
            let mut items = items_at(file, &path);
            items.retain(|item| *item != self.value);
            file.set(&path, &items.into());
        } else if self.is_in(file) {
            file.remove(&path);
        }
        for len in (self.found.unwrap_or(0) + 1..=path.len()).rev() {
            if file.get(&path[..len]).is_some_and(is_empty) {
                file.remove(&path[..len]);
            }
        }
    }

    /// Whether the file was made for this, and holds nothing now.
    pub fn leaves_nothing_in(&self, file: &HostFile) -> bool {
        self.found.is_none() && file.get(&[]).is_some_and(is_empty)
    }
}

fn items_at(file: &HostFile, path: &[&str]) -> Vec<Value> {
    let items = file.get(path).and_then(Value::as_array);
    items.cloned().unwrap_or_default()
}

fn is_empty(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(|it| it.is_empty())
}
