//! The folders that a host has open, and who is looking at the catalogue.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mcp_router_config::{Allowances, Project};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::config_path::real_path;
use crate::services::Services;
use crate::variables::HostVariables;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Root {
    uri: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// Its folder without links, once that has been looked up.
    #[serde(skip)]
    real: Option<PathBuf>,
}

impl Root {
    fn folder(&self) -> Option<PathBuf> {
        let bare_path = || {
            Path::new(&self.uri)
                .is_absolute()
                .then(|| self.uri.clone().into())
        };
        let uri = Url::parse(&self.uri).ok();
        uri.and_then(|uri| uri.to_file_path().ok())
            .or_else(bare_path)
    }
}

/// A host's roots. Empty if it has no folder open, or does not say.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Workspace(Arc<[Root]>);

impl Workspace {
    pub fn of_folders(folders: &[PathBuf]) -> Self {
        let uris = folders
            .iter()
            .filter_map(|folder| Url::from_file_path(folder).ok());
        Self(
            uris.map(|uri| Root {
                uri: uri.into(),
                name: None,
                real: None,
            })
            .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Looks up the real folders once, so that no later comparison waits for the disk, and puts
    /// their project files into force.
    pub async fn resolved(self, services: &Services) -> Self {
        if self.is_empty() {
            return self;
        }
        let resolve = |root: &Root| Root {
            real: root.folder().map(|folder| real_path(&folder)),
            ..root.clone()
        };
        let (applied, paths) = (services.applied(), services.paths.clone());
        let environment = services.environment.clone();
        let look_up = move || {
            let this = Self(self.0.iter().map(resolve).collect());
            let has_news = |folder: &PathBuf| {
                let now = Project::read(
                    folder,
                    &applied.config,
                    &Allowances::read(&paths),
                    &environment,
                );
                applied
                    .projects
                    .iter()
                    .all(|known| Some(&**known) != now.as_ref())
            };
            let must_read = this
                .real_folders()
                .any(|it| Project::exists_in(&it) && has_news(&it));
            (this, must_read)
        };
        let (this, must_read) = services.blocking(look_up).await;
        let opening = services.open_folders.open(this.real_folders(), must_read);
        services.closing.run_until_cancelled(opening).await;
        this
    }

    /// As the host names them.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.0.iter().filter_map(Root::folder)
    }

    pub fn real_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.0
            .iter()
            .filter_map(|root| root.real.clone().or_else(|| root.folder()))
    }

    /// What `${workspaceFolder}` stands for.
    pub fn first_folder(&self) -> Option<PathBuf> {
        self.folders().next()
    }

    fn uris(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|root| root.uri.trim_end_matches('/'))
    }
}

/// Two hosts may label the same folder differently.
impl PartialEq for Workspace {
    fn eq(&self, other: &Self) -> bool {
        self.uris().eq(other.uris())
    }
}

/// Decides which backends can be seen, and which copy of each is used.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Viewer {
    /// The host's name for itself. `None` is the user, who sees every backend.
    pub client: Option<Arc<str>>,
    pub workspace: Workspace,
    pub connection: Option<u64>,
    /// The profile that the host's entry names.
    pub profile: Option<Arc<str>>,
    pub variables: HostVariables,
}

impl Viewer {
    pub fn is_user(&self) -> bool {
        self.client.is_none()
    }

    /// Whether this real folder is one of its roots.
    pub fn works_in(&self, folder: &Path) -> bool {
        self.workspace.real_folders().any(|root| root == folder)
    }

    /// How telemetry and plugins name it.
    pub fn label(&self) -> &str {
        let Some(client) = &self.client else {
            return "router";
        };
        mcp_router_config::host_id(client).unwrap_or(client)
    }
}
