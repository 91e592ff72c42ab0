//! A host's file, JSON, TOML or YAML, read and changed as one tree of values.

mod line_ends;
mod places;
mod servers;
mod toml;
mod yaml;

use std::io;
use std::path::{Path, PathBuf};

use mcp_router_config::jsonc::Document;
use mcp_router_config::{read_text, remove_drafts, write_atomically};
use serde_json::{Map, Value};

use crate::HostError;
use toml::TomlDocument;
use yaml::YamlDocument;

pub(crate) use places::{candidates, locate, resolve};
pub(crate) use servers::steps;

/// Claude Code keeps its history in the same file as its servers.
const MAX_BYTES: usize = 64 << 20;

pub(crate) struct HostFile {
    pub path: PathBuf,
    original: String,
    content: Content,
}

enum Content {
    Json(Document),
    Toml(Box<TomlDocument>),
    Yaml(YamlDocument),
}

impl HostFile {
    /// A missing file counts as an empty one.
    pub fn open(path: &Path) -> Result<Self, HostError> {
        let path = path.to_owned();
        let original = match read_text(&path, MAX_BYTES) {
            Ok(text) => text.unwrap_or_default(),
            Err(source) => return Err(HostError::Read { path, source }),
        };
        let content = match path.extension().and_then(|ending| ending.to_str()) {
            Some("toml") => {
                TomlDocument::parse(&original).map(|document| Content::Toml(Box::new(document)))
            }
            Some("yaml" | "yml") => YamlDocument::parse(&original).map(Content::Yaml),
            _ => Document::parse(&original).map(Content::Json),
        };
        match content {
            Ok(content) => Ok(Self {
                path,
                original,
                content,
            }),
            Err(source) => Err(HostError::Syntax { path, source }),
        }
    }

    pub fn get(&self, path: &[&str]) -> Option<&Value> {
        match &self.content {
            Content::Json(document) => document.get(path),
            Content::Toml(document) => document.get(path),
            Content::Yaml(document) => document.get(path),
        }
    }

    /// The object at `path`, if any. Something else there is an error, lest an edit replace it.
    pub fn object(&self, path: &[&str]) -> Result<Option<&Map<String, Value>>, HostError> {
        self.shaped(path, Value::as_object, "an object")
    }

    pub fn list(&self, path: &[&str]) -> Result<Option<&Vec<Value>>, HostError> {
        self.shaped(path, Value::as_array, "a list")
    }

    fn shaped<T>(
        &self,
        path: &[&str],
        cast: fn(&Value) -> Option<&T>,
        expected: &'static str,
    ) -> Result<Option<&T>, HostError> {
        let wrong = || HostError::Shape {
            path: self.path.clone(),
            key: path.join("."),
            expected,
        };
        self.get(path)
            .filter(|value| !value.is_null())
            .map(|value| cast(value).ok_or_else(wrong))
            .transpose()
    }

    /// The places of keys that are given more than once, which only JSON allows.
    pub fn repeated_keys(&self) -> Vec<Vec<String>> {
        match &self.content {
            Content::Json(document) => document.repeated_keys(),
            Content::Toml(_) | Content::Yaml(_) => Vec::new(),
        }
    }

    pub fn set(&mut self, path: &[&str], value: &Value) {
        match &mut self.content {
            Content::Json(document) => document.set(path, value),
            Content::Toml(document) => document.set(path, value),
            Content::Yaml(document) => document.set(path, value),
        }
    }

    pub fn remove(&mut self, path: &[&str]) {
        match &mut self.content {
            Content::Json(document) => document.remove_keeping_comments(path),
            Content::Toml(document) => document.remove(path),
            Content::Yaml(document) => document.remove(path),
        }
    }

    /// Writes the file if its text has changed, and returns whether it had.
    pub fn save(self) -> Result<bool, HostError> {
        let text = match &self.content {
            Content::Json(document) => document.text(),
            Content::Toml(document) => document.text(),
            Content::Yaml(document) => document.text().map_err(|source| HostError::Write {
                path: self.path.clone(),
                source,
            })?,
        };
        remove_drafts(&self.path).ok();
        let changed = text != self.original;
        if changed {
            self.replace_with(&text)
                .map_err(|source| HostError::Write {
                    path: self.path,
                    source,
                })?;
        }
        Ok(changed)
    }

    /// A running host takes no lock, and what it has written meanwhile must not be undone.
    fn replace_with(&self, text: &str) -> io::Result<()> {
        if read_text(&self.path, MAX_BYTES)?.unwrap_or_default() != self.original {
            return Err(io::Error::other(
                "another program has just saved it, so try again",
            ));
        }
        write_atomically(&self.path, text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_host_saved_meanwhile_is_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mcp.json");
        let mut file = HostFile::open(&path).unwrap();
        file.set(&["ours"], &true.into());
        std::fs::write(&path, r#"{"theirs": true}"#).unwrap();

        assert_eq!(file.save().unwrap_err().code(), "host_file_unwritable");
        assert_eq!(
            std::fs::read_to_string(&path).unwrap(),
            r#"{"theirs": true}"#
        );
    }
}
