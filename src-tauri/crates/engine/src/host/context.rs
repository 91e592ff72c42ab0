//! What is known of a host before it speaks.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The part of a [`HostContext`] that every release takes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Attachment {
    /// The folders that it has open, for when it gives no roots.
    pub workspace_folders: Vec<PathBuf>,
}

/// How a host launched the router. An engine refuses one with a key that it does not know.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct HostContext {
    /// The folders that it says it has open, for when it gives no roots.
    pub workspace_folders: Vec<PathBuf>,
    /// Where it started the router. That is its workspace if it names none and starts servers in the project.
    pub working_folder: Option<PathBuf>,
    /// A profile that applies to it, beside those that the config gives it.
    pub profile: Option<String>,
    /// Whether the link's other end answers [`VARIABLES_REQUEST`](Self::VARIABLES_REQUEST).
    pub has_variables: bool,
    #[serde(skip)]
    pub(crate) over_http: bool,
    /// The link ends after one request, as a stateless HTTP request's does.
    #[serde(skip)]
    pub(crate) is_one_request: bool,
}

impl HostContext {
    /// The id and the method of the engine's request for variables. It carries an array of names,
    /// and is answered with an object of those that are set. Tell it by its id, which no server can choose.
    pub const VARIABLES_REQUEST: &str = "mcp-router/variables";
}

impl From<Attachment> for HostContext {
    fn from(Attachment { workspace_folders }: Attachment) -> Self {
        Self {
            workspace_folders,
            ..Self::default()
        }
    }
}
