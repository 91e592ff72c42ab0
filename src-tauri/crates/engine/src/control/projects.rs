//! The projects that attached hosts have open.

use mcp_router_config::{Project, ProjectReview};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Control;
use crate::BackendStatus;
use crate::backend::AttachedHost;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct OpenProject {
    pub review: ProjectReview,
    /// Those in force, each by its [`full_name`](mcp_router_config::ReviewedServer::full_name).
    pub servers: Vec<BackendStatus>,
}

pub(crate) fn open_projects(control: &Control) -> Vec<OpenProject> {
    let hosts = control.hosts.connections();
    let viewers: Vec<_> = hosts.iter().map(|host| host.viewer()).collect();
    let is_open = |project: &Project| viewers.iter().any(|it| it.works_in(project.folder()));
    let backends = control.backends.enabled();
    let describe = |project: &Project| {
        let own =
            (backends.iter()).filter(|it| it.entry().project_folder() == Some(project.folder()));
        OpenProject {
            review: project.review(),
            servers: own.map(|backend| backend.status()).collect(),
        }
    };
    let applied = control.services.applied();
    let projects = applied.projects.iter().filter(|project| is_open(project));
    projects.map(|project| describe(project)).collect()
}

/// For a project that no host has open.
impl From<ProjectReview> for OpenProject {
    fn from(review: ProjectReview) -> Self {
        let servers = Vec::new();
        Self { review, servers }
    }
}
