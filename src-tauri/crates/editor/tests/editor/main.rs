//! Edits and their undoing, on files in a scratch home and a keyring in memory.
#![cfg(target_os = "linux")]

mod forms;
mod identity;
mod random;
mod transactions;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use mcp_router_config::jsonc::Document;
use mcp_router_config::*;
use mcp_router_editor::{Editor, Label};
use mcp_router_hosts::{Host, HostError, Hosts, ImportRequest};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

const CURSOR: &str = ".cursor/mcp.json";

struct Home {
    folder: tempfile::TempDir,
    paths: Paths,
    file: ConfigFile,
    keyring: Keyring,
    hosts: Hosts,
    editor: Editor,
}

impl Home {
    fn with(text: impl ToString) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let paths = Paths::rooted_in(&folder);
        let (keyring, environment) = (
            Keyring::in_memory(&paths),
            Environment::new(&paths.home, []),
        );
        let binary = paths.home.join("mcp-router");
        fs::write(&binary, "").unwrap();
        fs::write(&paths.config_file, text.to_string()).unwrap();
        Self {
            file: ConfigFile::new(&paths.config_file),
            hosts: Hosts::new(&paths, &environment, &keyring, binary),
            editor: Editor::new(&paths, &environment, &keyring, None),
            folder,
            paths,
            keyring,
        }
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    fn write(&self, file: &str, text: impl ToString) {
        write_atomically(&self.path(file), text.to_string()).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn json(&self, file: &str) -> Value {
        Document::parse(&self.read(file))
            .unwrap()
            .get(&[])
            .unwrap()
            .clone()
    }

    fn settings(&self) -> Settings {
        self.file.load_settings().unwrap().settings
    }

    fn secrets(&self) -> BTreeMap<String, String> {
        let value = |name: &str| {
            self.keyring
                .get(name)
                .unwrap()
                .unwrap()
                .expose_secret()
                .to_owned()
        };
        (self
            .keyring
            .list()
            .into_iter()
            .map(|name| (name.clone(), value(&name))))
        .collect()
    }

    fn state(&self) -> (String, BTreeMap<String, String>) {
        (self.read("router.json"), self.secrets())
    }

    fn edit(&self, edit: Value) -> Result<(), HostError> {
        self.editor.edit(&[serde_json::from_value(edit).unwrap()])
    }

    /// Saves the form, with `keys` changed and every likely token going to the keyring.
    fn save(&self, old_name: Option<&str>, name: &str, keys: Value) -> Result<(), HostError> {
        let replaces = match old_name {
            Some(name) => Some(LoadedEntry {
                name: name.into(),
                entry: mcp_router_editor::for_form(&self.file.entry(name)?),
            }),
            None => None,
        };
        let mut entry = replaces.as_ref().map_or(json!({}), |it| it.entry.clone());
        entry
            .as_object_mut()
            .unwrap()
            .extend(keys.as_object().unwrap().clone());
        let likely = find_tokens(&entry).into_iter().filter(|token| token.likely);
        let secrets = likely.map(|token| token.id).collect();
        self.editor.save_entry(&EntryForm {
            name: name.into(),
            entry,
            secrets,
            replaces,
        })
    }

    fn undo(&self) {
        self.editor.undo(self.editor.latest().unwrap().id).unwrap();
    }

    /// A whole import, in which every server answers with the tools `read` and `write`.
    fn import(&self, hosts: &[&str], meanwhile: impl FnOnce()) -> Result<(), HostError> {
        let hosts = hosts.iter().map(ToString::to_string).collect();
        let request = ImportRequest {
            hosts,
            ..Default::default()
        };
        let label = || Label::announced("Imported");
        let mut staged = self
            .editor
            .run(label(), || self.hosts.stage_import(&request))?;
        let (names, tools) = (staged.to_check(), ["read", "write"].map(String::from));
        let verdicts = names
            .iter()
            .map(|name| (name.clone(), staged.answered(name, tools.to_vec())));
        let verdicts = verdicts.collect();
        meanwhile();
        self.editor.run(label(), || {
            self.hosts.finish_import(staged, &verdicts).map(drop)
        })
    }

    /// While `work` runs, an edit of a server fails at its last stage, after router.json is written.
    fn with_broken_records<T>(&self, work: impl FnOnce() -> T) -> T {
        let lock = self.paths.data_dir.join(".imported.json.lock");
        fs::remove_file(&lock).ok();
        fs::create_dir_all(&lock).unwrap();
        let outcome = work();
        fs::remove_dir(&lock).unwrap();
        outcome
    }
}

fn with_token(command: &str, token: &str) -> Value {
    json!({"command": command, "env": {"API_TOKEN": format!("ghp_{token:x<36}")}})
}
