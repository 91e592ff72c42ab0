//! What a host says about itself, and how it answers a server's requests.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value, json};

/// The revision with no `initialize`, where each request carries its version in `_meta`.
pub const MODERN: &str = "2026-07-28";
/// The last revision with `initialize`, and the default of hosts and mock servers.
pub const CLASSIC: &str = "2025-11-25";
pub const REVISIONS: [&str; 5] = ["2024-11-05", "2025-03-26", "2025-06-18", CLASSIC, MODERN];

/// The character of a [`Host`](crate::Host) or an [`Sdk`](crate::Sdk) client.
#[derive(Clone)]
pub struct Client {
    pub(crate) name: String,
    pub(crate) revision: String,
    pub(crate) capabilities: Value,
    /// The result for each method; null leaves the request for the test to answer.
    pub(crate) answers: HashMap<String, Value>,
}

impl Default for Client {
    fn default() -> Self {
        Self::new()
    }
}

impl Client {
    /// A host named `test-host` that speaks [`CLASSIC`] and has no capabilities.
    pub fn new() -> Self {
        Self {
            name: "test-host".to_owned(),
            revision: CLASSIC.to_owned(),
            capabilities: json!({}),
            answers: HashMap::from([("ping".to_owned(), json!({}))]),
        }
    }

    pub fn name(mut self, name: &str) -> Self {
        self.name = name.to_owned();
        self
    }

    pub fn revision(mut self, revision: &str) -> Self {
        self.revision = revision.to_owned();
        self
    }

    pub fn capability(mut self, name: &str, value: Value) -> Self {
        self.capabilities[name] = value;
        self
    }

    /// Answers `method` with `result`, and declares the capability that the method belongs to.
    pub fn answers(mut self, method: &str, result: Value) -> Self {
        self.answers.insert(method.to_owned(), result);
        self.capability(method.split('/').next().unwrap(), json!({}))
    }

    /// Declares the capability, but leaves each request for [`Host::respond`](crate::Host::respond).
    pub fn holds(self, method: &str) -> Self {
        self.answers(method, Value::Null)
    }

    /// Has `folder` open, and gives it as its one root.
    pub fn workspace(self, folder: &Path) -> Self {
        self.answers("roots/list", roots(folder))
            .capability("roots", json!({"listChanged": true}))
    }

    pub(crate) fn info(&self) -> Value {
        json!({"name": self.name, "version": "1.0.0"})
    }
}

/// The answer to `roots/list` of a host that has `folder` open.
pub fn roots(folder: &Path) -> Value {
    let uri = format!("file://{}", folder.display()).replace(' ', "%20");
    json!({"roots": [{"uri": uri, "name": folder.file_name().unwrap().to_str()}]})
}
