//! The hosts crate on files in a scratch home. The tests of the whole product start real servers.
#![cfg(target_os = "linux")]

mod access;
mod connecting;
mod details;
mod dialects;
mod every_host;
mod hooks;
mod importing;
mod rules;
mod shapes;
mod yaml;

use std::collections::HashMap;
use std::path::PathBuf;

use mcp_router_config::jsonc::Document;
use mcp_router_config::{ConfigFile, Environment, Keyring, Paths, Settings, write_atomically};
use mcp_router_hosts::*;
use serde_json::Value;

const CURSOR: &str = ".cursor/mcp.json";

struct Home {
    folder: tempfile::TempDir,
    config: ConfigFile,
    keyring: Keyring,
    hosts: Hosts,
}

impl Home {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let paths = Paths::rooted_in(&folder);
        let keyring = Keyring::in_memory(&paths);
        let hosts = installed_at(&paths, &keyring, "my apps/mcp-router");
        Self {
            config: ConfigFile::new(&paths.config_file),
            folder,
            keyring,
            hosts,
        }
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    fn write(&self, file: &str, text: impl ToString) {
        write_atomically(&self.path(file), text.to_string()).unwrap();
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    fn json(&self, file: &str) -> Value {
        Document::parse(&self.read(file))
            .unwrap()
            .get(&[])
            .unwrap()
            .clone()
    }

    /// A host's file, in whichever format; `null` if it is missing.
    fn value(&self, file: &str) -> Value {
        if !self.path(file).exists() {
            return Value::Null;
        }
        let text = self.read(file);
        let text = text.trim_start_matches('\u{feff}');
        match file.rsplit('.').next() {
            Some("toml") => toml_edit::de::from_str(text).unwrap(),
            Some("yaml") => yaml_serde::from_str(text).unwrap(),
            _ => self.json(file),
        }
    }

    fn settings(&self) -> Settings {
        self.config.load_settings().unwrap().settings
    }

    /// A whole import, in which every backend answers with these tools.
    fn import_with_tools(&self, request: &ImportRequest, tools: &[&str]) -> Vec<ImportedServer> {
        let mut staged = self.hosts.stage_import(request).unwrap();
        let tools: Vec<_> = tools.iter().map(ToString::to_string).collect();
        let names = staged.to_check().into_iter();
        let verdicts = names.map(|name| (name.clone(), staged.answered(&name, tools.clone())));
        let verdicts = verdicts.collect();
        self.hosts.finish_import(staged, &verdicts).unwrap().servers
    }

    fn state(&self, id: &str) -> HostState {
        self.hosts.state(Host::with_id(id).unwrap())
    }

    /// A whole import, in which every backend answers unless `verdicts` says otherwise.
    fn import(&self, request: &ImportRequest, verdicts: &[(&str, Verdict)]) -> Vec<ImportedServer> {
        let staged = self.hosts.stage_import(request).unwrap();
        let mut all: HashMap<_, _> = staged
            .to_check()
            .into_iter()
            .map(|name| (name, Verdict::Answered))
            .collect();
        all.extend(
            verdicts
                .iter()
                .map(|(name, verdict)| (name.to_string(), verdict.clone())),
        );
        self.hosts.finish_import(staged, &all).unwrap().servers
    }
}

fn installed_at(paths: &Paths, keyring: &Keyring, binary: &str) -> Hosts {
    let binary = paths.home.join(binary);
    write_atomically(&binary, "").unwrap();
    Hosts::new(paths, &Environment::new(&paths.home, []), keyring, binary)
}

fn from(hosts: &[&str]) -> ImportRequest {
    ImportRequest {
        hosts: hosts.iter().map(ToString::to_string).collect(),
        ..Default::default()
    }
}
