//! The servers that a host's file holds.

use serde_json::Value;

use crate::file::HostFile;
use crate::{Host, HostError, Hosts};

/// One entry of a host's file.
#[derive(Clone)]
pub(crate) struct Source {
    pub host: &'static Host,
    /// Claude Code keeps the servers that a user added to one project in its global file.
    pub project: Option<String>,
    pub name: String,
    /// In the usual shape.
    pub entry: Value,
    /// Why only the host can run it, or why it cannot be taken out of the file.
    pub obstacle: Option<String>,
    /// The port of the OAuth callback, if the file sets one for all its servers.
    pub callback_port: Option<u64>,
}

impl Source {
    pub fn new(host: &'static Host, project: Option<String>, name: String, entry: Value) -> Self {
        Self {
            host,
            project,
            name,
            entry,
            obstacle: None,
            callback_port: None,
        }
    }

    pub fn key(&self) -> String {
        match &self.project {
            Some(project) => format!("{}:{project}:{}", self.host.id, self.name),
            None => format!("{}:{}", self.host.id, self.name),
        }
    }
}

impl Hosts {
    /// Every entry but the router's own.
    pub(crate) fn sources(
        &self,
        host: &'static Host,
        file: &HostFile,
    ) -> Result<Vec<Source>, HostError> {
        let projects = file.get(&["projects"]).and_then(Value::as_object);
        let in_projects = projects.into_iter().flatten().map(|(folder, _)| {
            let servers = file.servers(host, Some(folder));
            (Some(folder.clone()), servers.unwrap_or_default())
        });
        let groups = [(None, file.servers(host, None)?)]
            .into_iter()
            .chain(in_projects);

        let repeated = file.repeated_servers(host);
        let callback_port = file
            .get(&["mcp_oauth_callback_port"])
            .and_then(Value::as_u64);
        let mut sources = Vec::new();
        for (project, servers) in groups {
            for (name, entry) in servers.into_iter().filter(|it| !self.starts_router(&it.1)) {
                // The earlier entry, and its tokens, would be deleted without having moved.
                let obstacle = if repeated.contains(&(project.clone(), name.clone())) {
                    Some(
                        "the file has several entries of this name; rename or delete the others"
                            .to_owned(),
                    )
                } else {
                    host.shape.obstacle(host.name, &entry)
                };
                sources.push(Source {
                    obstacle,
                    callback_port,
                    ..Source::new(host, project.clone(), name, entry)
                });
            }
        }
        Ok(sources)
    }
}
