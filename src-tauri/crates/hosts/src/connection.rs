//! The `router` entry in a host's file: its state, and adding and removing it.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::file::{HostFile, resolve};
use crate::{Host, HostError, Hosts};

/// The name of the router's entry in every host.
pub const ENTRY_NAME: &str = "router";
pub(crate) const PROGRAM: &str = "mcp-router";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Connection {
    None,
    Connected,
    /// The entry names a program that is no longer there. Connecting again repairs it.
    Moved,
    /// The entry names another router.json.
    OtherConfig,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HostState {
    pub id: String,
    pub name: String,
    pub installed: bool,
    pub file: String,
    pub connection: Connection,
    /// Whether the prompt hook is installed; none if the host has no hooks.
    pub hook: Option<bool>,
    pub reload: String,
    /// How many servers of its own it has.
    pub servers: usize,
    /// The imported servers that a disconnect can put back.
    pub imported: Vec<String>,
    /// Why its file cannot be used.
    pub error: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Disconnected {
    pub was_connected: bool,
    /// The servers that are in the host's file again.
    pub restored: Vec<String>,
}

impl Hosts {
    /// Every known host, installed or not.
    pub fn detect(&self) -> Vec<HostState> {
        Host::all().map(|host| self.state(host)).collect()
    }

    pub fn state(&self, host: &'static Host) -> HostState {
        let path = self.file_of(host);
        let has_own_folder = |file: &Path| {
            file.parent()
                .is_some_and(|folder| folder != self.environment.home() && folder.is_dir())
        };
        let read = HostFile::open(&path).and_then(|file| {
            Ok((
                self.connection(host, &file),
                self.sources(host, &file)?.len(),
            ))
        });
        let (connection, servers) = *read.as_ref().unwrap_or(&(Connection::None, 0));
        HostState {
            id: host.id.to_owned(),
            name: host.name.to_owned(),
            installed: path.exists()
                || has_own_folder(&path)
                || (host.own_folder.iter())
                    .filter_map(|place| resolve(place, &self.environment))
                    .any(|folder| folder.is_dir())
                || self
                    .hook_file(host)
                    .is_some_and(|file| has_own_folder(&file)),
            file: path.display().to_string(),
            connection,
            hook: host.hook.as_ref().map(|_| self.has_hook(host)),
            reload: host.reload.to_owned(),
            servers,
            imported: self.imported_names(host),
            error: read.err().map(|error| error.to_string()),
        }
    }

    /// Writes or repairs the entry, and the hook if it is installed. Returns whether the entry changed.
    pub fn connect(&self, id: &str) -> Result<bool, HostError> {
        self.transaction(|| {
            let host = Host::with_id(id)?;
            let file = HostFile::open(&self.file_of(host))?;
            Ok(self.write_connection(host, file, &[], Vec::new())?.changed)
        })
    }

    /// Removes the entry and the hook. With `put_back`, the servers that were imported from this
    /// host are written to its file again, with their tokens in plain text.
    pub fn disconnect(&self, id: &str, put_back: bool) -> Result<Disconnected, HostError> {
        self.transaction(|| self.disconnect_from(Host::with_id(id)?, put_back))
    }

    fn disconnect_from(&self, host: &Host, put_back: bool) -> Result<Disconnected, HostError> {
        // The keyring may be slow, and the host may write its file meanwhile.
        let returning = if put_back {
            self.returning_entries(host)?
        } else {
            Vec::new()
        };
        let mut file = HostFile::open(&self.file_of(host))?;
        file.servers(host, None)?;
        let was_connected = self.own_entry(host, &file).is_some();
        let mut restored = Vec::new();
        for (origin, entry) in returning {
            let project = origin.project.as_deref();
            if file.server(host, project, &origin.name).is_none() {
                file.set_server(host, project, &origin.name, &entry);
                restored.push(origin.name);
            }
        }
        if was_connected {
            file.remove_server(host, None, ENTRY_NAME);
        }
        self.write_disconnection(host, file, put_back)?;
        if self.has_hook(host) {
            self.write_hook(host, false)?;
        }
        Ok(Disconnected {
            was_connected,
            restored,
        })
    }

    /// Saves a file that has the entry, once the router.json that the entry names exists.
    pub(crate) fn save_connected(&self, host: &Host, file: HostFile) -> Result<bool, HostError> {
        self.config.create()?;
        let before = self.connection(host, &HostFile::open(&file.path)?);
        let changed = file.save()?;
        if matches!(before, Connection::None | Connection::OtherConfig) {
            self.start_listing(host);
        }
        if self.has_hook(host) {
            self.write_hook(host, true)?;
        }
        Ok(changed)
    }

    pub(crate) fn connection(&self, host: &Host, file: &HostFile) -> Connection {
        let entry = self.own_entry(host, file);
        entry.map_or(Connection::None, |it| self.connection_of(&words(&it)))
    }

    /// Of a command line that starts the router.
    pub(crate) fn connection_of(&self, words: &[String]) -> Connection {
        let named_config = words
            .windows(2)
            .find(|pair| pair[0] == "-c" || pair[0] == "--config");
        let named_config = named_config.map(|pair| self.environment.expand_path(&pair[1]));
        let config = mcp_router_config::Paths::discover(named_config.as_deref())
            .map(|paths| real(&paths.config_file));
        let program = Path::new(words.first().map_or("", String::as_str));
        if program.is_absolute() && !program.exists() {
            Connection::Moved
        } else if config.is_ok_and(|config| config != real(self.config.path())) {
            Connection::OtherConfig
        } else {
            Connection::Connected
        }
    }

    fn own_entry(&self, host: &Host, file: &HostFile) -> Option<Value> {
        file.server(host, None, ENTRY_NAME)
            .filter(|entry| self.starts_router(entry))
    }

    /// Whether an entry, of whatever name, starts this program.
    pub(crate) fn starts_router(&self, entry: &Value) -> bool {
        let is_called = |word: &str, names: &[&str]| {
            let file_name = word.rsplit(['/', '\\']).next().unwrap_or(word);
            names.contains(&file_name.trim_end_matches(".exe"))
        };
        let is_router = |word: &str| {
            let path = Path::new(word);
            is_called(word, &[PROGRAM]) || (path.is_absolute() && real(path) == real(&self.binary))
        };
        let is_wrapper = |word: &str| is_called(word, &["bash", "cmd", "env", "sh", "wsl", "zsh"]);
        let words = words(entry);
        // The first word may be a path with spaces, or a line that sets variables first.
        let pieces = words
            .iter()
            .flat_map(|word| word.split_whitespace())
            .map(|piece| piece.trim_matches(['"', '\'']))
            .skip_while(|piece| piece.contains('='));
        let programs = [words.first().map(String::as_str), pieces.clone().next()];
        programs.into_iter().flatten().any(|program| {
            is_router(program) || (is_wrapper(program) && pieces.clone().any(is_router))
        })
    }
}

/// The program and arguments of an entry, whose `command` may be a whole command line.
pub(crate) fn words(entry: &Value) -> Vec<String> {
    let Some(command) = entry["command"].as_str() else {
        return Vec::new();
    };
    let is_line = command.contains(" -") && !Path::new(command).exists();
    let is_line = is_line && !command.trim_end_matches(".exe").ends_with(PROGRAM);
    let line = shlex::split(command).filter(|words| is_line && !words.is_empty());
    let args = entry["args"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    line.unwrap_or_else(|| vec![command.to_owned()])
        .into_iter()
        .chain(args.map(str::to_owned))
        .collect()
}

pub(crate) fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
