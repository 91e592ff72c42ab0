//! Editing YAML as the JSON files are edited.
//!
//! One library changes the text and another reads it. An edit counts only if the text then says
//! just what it should.

use std::io;

use mcp_router_config::jsonc::SyntaxError;
use serde_json::{Value, json};
use yaml_edit::{YamlFile, YamlNode};

use super::line_ends::{BOM, saved_like};

pub(super) struct YamlDocument {
    original: String,
    /// Without a BOM, and with LF after every line. `None` once an edit has gone wrong.
    body: Option<String>,
    value: Value,
    edited: bool,
}

impl YamlDocument {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let lines = text.trim_start_matches(BOM).lines();
        let body: String = lines.flat_map(|line| [line, "\n"]).collect();
        Ok(Self {
            original: text.to_owned(),
            value: read(&body)?,
            body: Some(body),
            edited: false,
        })
    }

    pub fn text(&self) -> io::Result<String> {
        match &self.body {
            Some(body) if self.edited => Ok(saved_like(&self.original, body.clone())),
            Some(_) => Ok(self.original.clone()),
            None => Err(io::Error::other(
                "the change would alter other parts of it too, as through an anchor, so make it by hand",
            )),
        }
    }

    pub fn get(&self, path: &[&str]) -> Option<&Value> {
        self.value.pointer(&pointer(path))
    }

    pub fn set(&mut self, path: &[&str], new: &Value) {
        let Some((&key, parent)) = path.split_last().filter(|_| self.get(path) != Some(new)) else {
            return;
        };
        // What is set in an empty collection is written with it, as a block and not within `{}`.
        let has_members = self
            .get(parent)
            .and_then(Value::as_object)
            .is_some_and(|it| !it.is_empty());
        if !has_members && !parent.is_empty() {
            return self.set(parent, &json!({ key: new }));
        }
        let old_items = self.get(path).and_then(Value::as_array);
        let added = (old_items.filter(|old| !old.is_empty()).zip(new.as_array()))
            .and_then(|(old, new)| new.strip_prefix(&old[..]));
        let body = self.body.as_deref().and_then(|body| match added {
            _ if !has_members => {
                Some(body.replace("{}\n", "") + &yaml_serde::to_string(&json!({ key: new })).ok()?)
            }
            Some(items) => edit(body, path, |list| {
                for item in items {
                    list.as_sequence()?.push(node_of(item)?);
                }
                Some(())
            }),
            None => edit(body, parent, |node| {
                node.as_mapping()?.set(key, node_of(new)?);
                Some(())
            }),
        });
        if let Some(members) = self.value.pointer_mut(&pointer(parent)) {
            members[key] = new.clone();
        }
        self.accept(body);
    }

    pub fn remove(&mut self, path: &[&str]) {
        let Some((&step, parent)) = path.split_last().filter(|_| self.get(path).is_some()) else {
            return;
        };
        let body = self.body.as_deref().and_then(|body| {
            edit(body, parent, |node| match node.as_sequence() {
                Some(items) => items.remove(step.parse().ok()?).map(drop),
                None => node.as_mapping()?.remove(step).map(drop),
            })
        });
        match (self.value.pointer_mut(&pointer(parent)), step.parse()) {
            (Some(Value::Array(items)), Ok(index)) => _ = items.remove(index),
            (Some(Value::Object(members)), _) => _ = members.shift_remove(step),
            _ => {}
        }
        self.accept(body);
    }

    fn accept(&mut self, body: Option<String>) {
        self.body = body.filter(|body| read(body).is_ok_and(|value| value == self.value));
        self.edited = true;
    }
}

/// The libraries' own messages may quote the text, which may hold a token.
fn read(body: &str) -> Result<Value, SyntaxError> {
    let invalid = |offset| {
        SyntaxError::at(
            body,
            offset,
            "this is not valid YAML, repeats a key, or is nested too deeply",
        )
    };
    if let Some(error) = YamlFile::parse(body).positioned_errors().first() {
        return Err(invalid(error.range.start as usize));
    }
    let mut tree: yaml_serde::Value = yaml_serde::from_str(body)
        .map_err(|error| invalid(error.location().map_or(0, |at| at.index())))?;
    tree.apply_merge().map_err(|_| invalid(0))?;
    match serde_json::to_value(tree) {
        Ok(Value::Null) => Ok(json!({})),
        Ok(value) if value.is_object() => Ok(value),
        _ => Err(SyntaxError::at(body, 0, "expected keys with their values")),
    }
}

fn pointer(path: &[&str]) -> String {
    let escaped = |step: &&str| format!("/{}", step.replace('~', "~0").replace('/', "~1"));
    path.iter().map(escaped).collect()
}

fn node_of(value: &Value) -> Option<YamlNode> {
    let file: YamlFile = yaml_serde::to_string(&json!({ "value": value }))
        .ok()?
        .parse()
        .ok()?;
    file.document()?.get("value")
}

fn edit(body: &str, path: &[&str], change: impl FnOnce(YamlNode) -> Option<()>) -> Option<String> {
    let file: YamlFile = body.parse().ok()?;
    let root = YamlNode::Mapping(file.document()?.as_mapping()?);
    let node = path
        .iter()
        .try_fold(root, |node, &step| match node.as_sequence() {
            Some(items) => items.get(step.parse().ok()?),
            None => node.get(step),
        })?;
    let before = comments(&file);
    change(node)?;
    let mut kept = comments(&file);
    let lost = before.into_iter().filter(|comment| {
        let twin = kept.iter().position(|other| other == comment);
        twin.map(|index| kept.remove(index)).is_none()
    });
    Some(with_comments(body, file.to_string(), lost))
}

fn comments(file: &YamlFile) -> Vec<String> {
    file.comments()
        .map(|comment| comment.text().to_owned())
        .collect()
}

/// Puts the comments of what has gone above the first line that changed.
fn with_comments(old: &str, mut new: String, lost: impl Iterator<Item = String>) -> String {
    let pairs = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
    let start: usize = pairs
        .take_while(|(old, new)| old == new)
        .map(|(line, _)| line.len())
        .sum();
    let indent = &old[start..old.len() - old[start..].trim_start_matches(' ').len()];
    let lines: String = lost.map(|comment| format!("{indent}{comment}\n")).collect();
    new.insert_str(start, &lines);
    new
}
