//! Opening a host's files and gathering their rules: what every format needs.

use std::path::{Path, PathBuf};

use mcp_router_config::{Environment, read_text};
use serde_json::Value;

use super::{Addition, AllowedServers, Effect, Names, Rule, Rules, Scope};
use crate::connection::real;
use crate::file::HostFile;
use crate::import::Source;
use crate::{ENTRY_NAME, Host, Hosts};

const MAX_TEXT_BYTES: usize = 1 << 20;

pub(super) struct Reader<'a> {
    pub host: &'static Host,
    pub environment: &'a Environment,
    /// The file that has the servers.
    pub main: &'a HostFile,
    pub hook_file: Option<PathBuf>,
    pub servers: &'a [Source],
    pub found: Rules,
}

impl Hosts {
    /// The rules for `servers`, in every project that the host has a record of, and in `folder`.
    pub(crate) fn rules(
        &self,
        host: &'static Host,
        main: &HostFile,
        servers: &[Source],
        folder: Option<&Path>,
    ) -> Rules {
        let mut reader = Reader {
            host,
            environment: &self.environment,
            main,
            hook_file: self.hook_file(host),
            servers,
            found: Rules {
                format: host.rules,
                ..Rules::default()
            },
        };
        let home = self.environment.home();
        let around = folder.into_iter().flat_map(Path::ancestors);
        let around = around.take_while(|folder| !home.starts_with(folder));
        let around: Vec<_> = around.map(|folder| folder.display().to_string()).collect();
        host.rules.read(&mut reader, around);
        reader.found
    }
}

impl Scope {
    pub(super) fn everywhere(file: impl Into<PathBuf>) -> Self {
        Self {
            file: file.into(),
            project: None,
        }
    }

    pub(super) fn in_project(project: &str, file: &str) -> Self {
        Self {
            file: Path::new(project).join(file),
            project: Some(project.to_owned()),
        }
    }
}

impl Reader<'_> {
    pub fn add(&mut self, scope: &Scope, rank: u32, names: Names, effect: Effect) {
        self.found.rules.push(Rule {
            names,
            effect,
            rank,
            scope: scope.clone(),
        });
    }

    /// For what no other rule can outrank.
    pub fn add_for_server(&mut self, scope: &Scope, name: &str, effect: Effect) {
        self.add(scope, 0, Names::server(name), effect);
    }

    /// Returns them without repeats, as the projects that are searched.
    pub fn search(&mut self, mut projects: Vec<String>) -> Vec<String> {
        projects.retain(|project| Path::new(project).is_absolute());
        projects.sort();
        projects.dedup();
        self.found.projects.clone_from(&projects);
        projects
    }

    /// The folder of the user's own settings.
    pub fn folder(&self) -> PathBuf {
        self.main.path.parent().unwrap_or(Path::new("")).to_owned()
    }

    /// The keys that lead to a key within the router's entry.
    pub fn in_router_entry<'k>(&self, keys: &[&'k str]) -> Vec<&'k str> {
        [&[self.host.servers_key, ENTRY_NAME], keys].concat()
    }

    /// What the file says; `null` if it is missing. If it is broken, the servers that it names stay.
    pub fn open(&mut self, scope: &Scope) -> Value {
        // In the home folder, a project's file is the user's own.
        let is_users = |file: &PathBuf| scope.project.is_some() && real(file) == real(&scope.file);
        if !scope.file.is_file() || self.hook_file.iter().chain([&self.main.path]).any(is_users) {
            return Value::Null;
        }
        let error = match HostFile::open(&scope.file) {
            Ok(file) => return file.get(&[]).cloned().unwrap_or_default(),
            Err(error) => error,
        };
        self.found.unreadable.push(error.to_string());
        let text = text_of(&scope.file);
        for server in self.servers {
            if text.as_ref().is_none_or(|text| text.contains(&server.name)) {
                let effect = Effect::Foreign("an error, so its rules cannot be read");
                self.add_for_server(scope, &server.name, effect);
            }
        }
        Value::Null
    }

    /// Switches off each server that is not listed. `admission` is for a list that may be written.
    pub fn allow_only(&mut self, scope: &Scope, names: &[&str], admission: Option<Addition>) {
        for server in self.servers {
            if !names.contains(&server.name.as_str()) {
                self.add_for_server(scope, &server.name, Effect::Off);
            }
        }
        let lacks_router = !names.contains(&ENTRY_NAME);
        if admission.is_some() {
            self.found.allowed = Some(AllowedServers {
                names: names.iter().map(|&name| name.to_owned()).collect(),
                admission: admission.filter(|_| lacks_router),
            });
        } else if lacks_router {
            self.add_for_server(scope, ENTRY_NAME, Effect::Off);
        }
    }
}

pub(super) fn text_of(file: &Path) -> Option<String> {
    read_text(file, MAX_TEXT_BYTES).ok().flatten()
}

/// The files of a folder that have this extension, in order.
pub(super) fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it == extension));
    files.sort();
    files
}

pub(super) fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
