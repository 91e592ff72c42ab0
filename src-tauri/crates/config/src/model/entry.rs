//! All that a server's entry says: the frozen [`Backend`], and the keys that came later.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use url::{Host, Url};

use super::folders::RealFolders;
use super::in_project::InProject;
use super::later::keys_in_use;
use super::{Sandbox, digest, written};
use crate::launch::Variable;
use crate::{Backend, EntryError, Environment, ToolOverride, Transport};

/// The later keys whose change needs no restart. That of any other does.
const KEYS_THAT_SPARE_THE_SERVER: [&str; 4] = ["resultLimit", "confirmWrites", "auth", "tools"];

/// A new key of an entry is one field here, and its doc comment is the schema's description.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct LaterKeys {
    /// Ask before each tool that is not read-only, also those that the server gains later.
    pub confirm_writes: bool,
    /// Start in the host's project folder, once for each folder. At home if the host has none.
    pub in_workspace: bool,
    #[ts(inline)]
    pub auth: LaterAuth,
    /// Another name, another description or fixed arguments, by the server's own name for the tool.
    pub tools: IndexMap<String, ToolOverride>,
    /// In the place of the resultLimit at the top. 0 is none.
    pub result_limit: Option<u32>,
    /// Confine the server to the system, its own runtime, and the folders listed here.
    pub sandbox: Option<Sandbox>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
#[schemars(inline)]
pub(crate) struct LaterAuth {
    /// The callback address that the client is registered with, such as http://localhost:8787/callback.
    pub redirect_uri: Option<String>,
}

impl LaterKeys {
    /// The checks that the types alone do not make.
    pub(super) fn validate(
        &mut self,
        transport: &Transport,
        warnings: &mut Vec<EntryError>,
    ) -> Result<(), EntryError> {
        if matches!(transport, Transport::Remote { .. }) && std::mem::take(&mut self.in_workspace) {
            let message = "\"inWorkspace\" means nothing for a remote server";
            warnings.push(EntryError::new(&["inWorkspace"], message));
        }
        super::trust::check_result_limit(self.result_limit)?;
        match &self.auth.redirect_uri {
            Some(address) if !is_loopback_callback(address) => Err(EntryError::new(
                &["auth", "redirectUri"],
                "\"auth.redirectUri\" must be an http:// address on this computer, with a port, such as http://localhost:8787/callback",
            )),
            _ => Ok(()),
        }
    }
}

fn is_loopback_callback(address: &str) -> bool {
    Url::parse(address).is_ok_and(|url| {
        let is_loopback = match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(ip)) => ip.is_loopback(),
            Some(Host::Ipv6(ip)) => ip.is_loopback(),
            None => false,
        };
        url.scheme() == "http"
            && is_loopback
            && url.port().is_some_and(|port| port != 0)
            && url.fragment().is_none()
            && !url.authority().contains('@')
    })
}

/// A server behind the router, with all of its keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Entry {
    #[serde(flatten)]
    pub(super) backend: Backend,
    #[serde(flatten)]
    pub(super) later: LaterKeys,
    #[serde(skip)]
    pub(super) real_folders: RealFolders,
    #[serde(skip)]
    pub(super) project: Option<Arc<InProject>>,
}

impl Deref for Entry {
    type Target = Backend;

    fn deref(&self) -> &Backend {
        &self.backend
    }
}

impl From<Backend> for Entry {
    fn from(backend: Backend) -> Self {
        Self {
            backend,
            later: LaterKeys::default(),
            real_folders: RealFolders::default(),
            project: None,
        }
    }
}

impl Entry {
    /// Reads an entry that is not in a file, such as one being tested before it is saved.
    pub fn from_json(name: &str, entry: &Value) -> Result<Self, EntryError> {
        written::decode_entry(name, entry).map(|decoded| decoded.value)
    }

    /// The part without the later keys, and so without their guards.
    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    /// `confirmWrites`: each of its tools that is not read-only needs the user's consent.
    pub fn confirm_writes(&self) -> bool {
        self.later.confirm_writes
    }

    /// `inWorkspace`: it starts in the host's workspace, or at home for a host that has none.
    pub fn in_workspace(&self) -> bool {
        self.later.in_workspace
    }

    /// `auth.redirectUri`: always `http`, on a loopback host, with a port.
    pub fn redirect_uri(&self) -> Option<&str> {
        self.later.auth.redirect_uri.as_deref()
    }

    /// `tools`, by the server's own name for each.
    pub fn overrides(&self) -> &IndexMap<String, ToolOverride> {
        &self.later.tools
    }

    /// The tool's name as the model sees it, without the prefix.
    pub fn shown_name<'a>(&'a self, tool: &'a str) -> &'a str {
        let new_name = self.later.tools.get(tool).and_then(|it| it.name.as_deref());
        new_name.unwrap_or(tool)
    }

    /// `sandbox`, as it is written.
    pub fn sandbox(&self) -> Option<&Sandbox> {
        self.later.sandbox.as_ref()
    }

    /// Like [`Backend::uses_workspace`], and also if only its `sandbox` names the folder.
    pub fn uses_workspace(&self) -> bool {
        self.variables().any(Variable::names_workspace)
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = Variable<'_>> {
        let in_sandbox = self.sandbox().into_iter().flat_map(Sandbox::variables);
        self.backend.variables().chain(in_sandbox)
    }

    /// Whether each workspace gets a copy of its own. Only one that [`Self::uses_workspace`]
    /// cannot start without a workspace.
    pub fn runs_per_workspace(&self) -> bool {
        self.in_workspace() || self.uses_workspace()
    }

    /// Changes exactly when the entry changes in a way that needs a restart.
    pub fn launch_fingerprint(&self) -> String {
        let mut later = keys_in_use(&self.later);
        later.retain(|key, _| !KEYS_THAT_SPARE_THE_SERVER.contains(&key.as_str()));
        match self.backend.launch_fingerprint() {
            fingerprint if later.is_empty() => fingerprint,
            fingerprint => digest(&format!("{fingerprint}{}", Value::from(later)), 32),
        }
    }

    /// Whether `workspaces` admits a window on any of these folders.
    ///
    /// It does not touch the disk. For the answer of [`Backend::admits_workspace`], give real paths,
    /// and take the entry from [`Settings::with_real_folders`](crate::Settings::with_real_folders).
    pub fn admits_folders(&self, folders: &[PathBuf], environment: &Environment) -> bool {
        (self.real_folders).admit(&self.workspaces, folders, environment)
    }
}
