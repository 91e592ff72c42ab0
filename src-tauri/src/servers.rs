//! The user's servers and those of open projects, as the tray and the notices name them.

use std::path::Path;

use mcp_router_engine::{BackendState, BackendStatus, OpenProject, Status};

pub struct Server<'a> {
    pub status: &'a BackendStatus,
    /// Such as "db", or "db in shop".
    pub label: String,
}

impl Server<'_> {
    pub fn is_down(&self) -> bool {
        match self.status.state {
            BackendState::Failed | BackendState::NeedsSignIn => true,
            // Or a server that keeps crashing would seem to get well with every attempt.
            BackendState::Starting | BackendState::Installing => self.status.error.is_some(),
            _ => false,
        }
    }
}

pub fn all<'a>(status: &'a Status, projects: &'a [OpenProject]) -> Vec<Server<'a>> {
    let own = status.backends.iter().map(|status| Server {
        label: status.name.clone(),
        status,
    });
    let of_projects = projects.iter().flat_map(|project| {
        project.review.servers.iter().filter_map(|written| {
            let mut in_force = project.servers.iter();
            Some(Server {
                status: in_force.find(|it| it.name == written.full_name)?,
                label: format!(
                    "{} in {}",
                    written.name,
                    project_name(&project.review.folder)
                ),
            })
        })
    });
    own.chain(of_projects).collect()
}

pub fn project_name(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or(folder.as_os_str());
    name.to_string_lossy().replace(char::is_control, " ")
}
