//! Writing a scratch home's router.json.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::Home;

impl Home {
    /// router.json, in its default place.
    pub fn config_path(&self) -> PathBuf {
        self.path().join(match cfg!(windows) {
            true => r"AppData\Roaming\mcp-router\router.json",
            false => ".config/mcp-router/router.json",
        })
    }

    /// router.json as it is now. It must be plain JSON.
    #[track_caller]
    pub fn config(&self) -> Value {
        self.read_json(self.config_path())
    }

    /// Replaces router.json in one step. The encoder is off unless `semanticThreshold` is given.
    pub fn configure(&self, mut config: Value) {
        config
            .as_object_mut()
            .unwrap()
            .entry("semanticThreshold")
            .or_insert(json!(0));
        self.write_config(format!("{config:#}\n"));
    }

    /// Replaces router.json in one step with exactly this text.
    pub fn write_config(&self, text: impl AsRef<[u8]>) {
        let draft = self.write(self.config_path().with_extension("draft"), text);
        fs::rename(draft, self.config_path()).unwrap();
    }

    /// Sets one top-level key.
    pub fn set(&self, key: &str, value: Value) {
        let mut config = self.config();
        config[key] = value;
        self.configure(config);
    }

    /// Adds a backend entry, or replaces the one of the same name.
    pub fn add_entry(&self, entry: Value) {
        let mut backends = self.backends();
        match backends.iter_mut().find(|old| old["name"] == entry["name"]) {
            Some(old) => *old = entry,
            None => backends.push(entry),
        }
        self.set("backends", backends.into());
    }

    pub fn remove_entry(&self, name: &str) {
        let others = self
            .backends()
            .into_iter()
            .filter(|entry| entry["name"] != name);
        self.set("backends", others.collect());
    }

    fn backends(&self) -> Vec<Value> {
        self.config()["backends"]
            .as_array()
            .cloned()
            .unwrap_or_default()
    }
}
