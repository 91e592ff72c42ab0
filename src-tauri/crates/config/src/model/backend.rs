//! A server behind the router, with its variables not yet expanded.
//!
//! These types are frozen: a new key goes into `entry.rs`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::decode::one_or_many;
use super::host_names::names_host;
use super::later::check_loss;
use super::{digest, names};
use crate::launch::{Variable, variables_in};
use crate::{Entry, EntryError, Environment, ToolPatterns};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Backend {
    pub name: String,
    pub enabled: bool,
    pub transport: Transport,
    pub description: Option<String>,
    pub capabilities: Vec<String>,
    pub read_only_tools: ToolPatterns,
    #[ts(type = "number")]
    pub timeout_ms: u64,
    #[ts(type = "number | null")]
    pub idle_timeout_ms: Option<u64>,
    pub shared: bool,
    /// Empty means every host.
    pub hosts: Vec<String>,
    /// Empty means every window, with or without a folder.
    pub workspaces: Vec<String>,
    /// What stands before `__` in its tools' names; no two backends of a file have the same.
    pub prefix: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(
    tag = "type",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum Transport {
    Stdio {
        command: String,
        args: Vec<String>,
        env: BTreeMap<String, String>,
        env_file: Option<String>,
        cwd: Option<String>,
    },
    Remote {
        kind: RemoteKind,
        url: String,
        headers: BTreeMap<String, String>,
        auth: Option<Auth>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RemoteKind {
    /// Streamable HTTP.
    Http,
    /// The legacy HTTP+SSE transport.
    Sse,
    /// Found by trying.
    Auto,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct Auth {
    #[serde(rename = "CLIENT_ID")]
    pub client_id: Option<String>,
    #[serde(rename = "CLIENT_SECRET")]
    pub client_secret: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub scopes: Vec<String>,
}

impl std::fmt::Debug for Auth {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Auth")
            .field("scopes", &self.scopes)
            .finish_non_exhaustive()
    }
}

impl Transport {
    /// Every string in which variables are expanded.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        let texts: Vec<&String> = match self {
            Self::Stdio {
                command,
                args,
                env,
                env_file,
                cwd,
            } => [command]
                .into_iter()
                .chain(args)
                .chain(env.values())
                .chain(env_file)
                .chain(cwd)
                .collect(),
            Self::Remote {
                url, headers, auth, ..
            } => {
                let client = auth
                    .iter()
                    .flat_map(|auth| auth.client_id.iter().chain(&auth.client_secret));
                [url]
                    .into_iter()
                    .chain(headers.values())
                    .chain(client)
                    .collect()
            }
        };
        texts.into_iter().map(String::as_str)
    }
}

impl Backend {
    /// Like [`Entry::from_json`], but refuses an entry with a key that a `Backend` cannot hold.
    pub fn from_entry(name: &str, entry: &Value) -> Result<Self, EntryError> {
        let entry = Entry::from_json(name, entry)?;
        check_loss(&entry.later, "Entry::from_json")?;
        Ok(entry.backend)
    }

    /// Whether it must run once for each workspace because its entry names the folder.
    pub fn uses_workspace(&self) -> bool {
        self.variables().any(Variable::names_workspace)
    }

    /// The names in its `${keyring:NAME}` references.
    pub fn secret_names(&self) -> BTreeSet<String> {
        self.variables()
            .filter_map(|variable| variable.secret_name())
            .map(str::to_owned)
            .collect()
    }

    /// Changes exactly when the entry changes in a way that needs a restart.
    pub fn launch_fingerprint(&self) -> String {
        let launch = serde_json::to_string(&(&self.transport, self.shared)).unwrap_or_default();
        digest(&launch, 32)
    }

    /// `prefix__tool`, however long and whatever its characters.
    pub fn full_tool_name(&self, tool: &str) -> String {
        match &self.prefix {
            Some(prefix) => format!("{prefix}__{tool}"),
            None => tool.to_owned(),
        }
    }

    /// The name that hosts see: the full name, cut and hashed if a host would refuse it.
    pub fn tool_name(&self, tool: &str) -> String {
        names::listed_name(self.prefix.as_deref(), tool)
    }

    /// Whether the entry's `readOnlyTools` covers the tool.
    pub fn lists_as_read_only(&self, tool: &str) -> bool {
        self.read_only_tools.matches_within(self, &[tool])
    }

    /// Whether `hosts` admits the host that gave this name in its `clientInfo`.
    pub fn admits_host(&self, client_name: &str) -> bool {
        self.hosts.is_empty() || self.hosts.iter().any(|host| names_host(host, client_name))
    }

    /// Whether `workspaces` admits a window on this folder.
    pub fn admits_workspace(&self, workspace: Option<&Path>, environment: &Environment) -> bool {
        if self.workspaces.is_empty() {
            return true;
        }
        let real = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        workspace.map(real).is_some_and(|workspace| {
            let mut allowed = self
                .workspaces
                .iter()
                .filter(|folder| !folder.trim().is_empty());
            allowed.any(|folder| workspace.starts_with(real(&environment.expand_path(folder))))
        })
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = Variable<'_>> {
        self.transport
            .texts()
            .flat_map(variables_in)
            .map(|(_, variable)| variable)
    }
}
