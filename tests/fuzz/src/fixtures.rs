//! What the targets share: an input's fields, and a home folder that lasts for one input.

use std::path::PathBuf;

use mcp_router_config::{ConfigFile, Environment, Keyring, Paths};
use mcp_router_hosts::{Host, Hosts};
use serde_json::Value;

/// The parts of an input, which lines of `====` separate. Missing ones are empty.
pub fn fields<const N: usize>(input: &str) -> [&str; N] {
    let mut parts = input.splitn(N, "\n====\n");
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

/// A JSON value without fractions, which do not always survive being written and read again.
pub fn exact_json(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().filter(is_exact)
}

pub fn is_exact(value: &Value) -> bool {
    match value {
        Value::Number(number) => !number.is_f64(),
        Value::Array(items) => items.iter().all(is_exact),
        Value::Object(members) => members.values().all(is_exact),
        _ => true,
    }
}

pub struct Home {
    pub paths: Paths,
    pub config: ConfigFile,
    pub keyring: Keyring,
    _folder: tempfile::TempDir,
}

impl Default for Home {
    fn default() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let paths = Paths::rooted_in(&folder);
        Self {
            config: ConfigFile::new(&paths.config_file),
            keyring: Keyring::in_memory(&paths),
            paths,
            _folder: folder,
        }
    }
}

impl Home {
    pub fn hosts(&self) -> Hosts {
        let environment = Environment::new(&self.paths.home, []);
        let binary = self.write("my apps/mcp-router", "");
        Hosts::new(&self.paths, &environment, &self.keyring, binary)
    }

    /// Gives a host a file with this text.
    pub fn write_host_file(&self, host: &'static Host, text: &str) -> PathBuf {
        self.write(&self.hosts().state(host).file, text)
    }

    pub fn write(&self, file: &str, text: &str) -> PathBuf {
        let path = self.paths.home.join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    }
}
