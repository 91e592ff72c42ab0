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
    /// Switched off by a list beside the entries.
    pub listed_as_off: bool,
}

impl Source {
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
        let projects = file
            .get(&["projects"])
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        let in_projects = projects.map(|(folder, _)| {
            (
                Some(folder),
                file.servers(host, Some(folder)).unwrap_or_default(),
            )
        });
        let groups = [(None, file.servers(host, None)?)]
            .into_iter()
            .chain(in_projects);

        let repeated = file.repeated_servers(host);
        let mut sources = Vec::new();
        for (project, servers) in groups {
            for (name, entry) in servers
                .iter()
                .filter(|(_, entry)| !self.starts_router(entry))
            {
                let lists = |path: &[&str]| {
                    Some(
                        file.get(path)?
                            .as_array()?
                            .iter()
                            .any(|listed| listed == name),
                    )
                };
                let off_in_project =
                    project.and_then(|project| lists(&["projects", project, "disabledMcpServers"]));
                sources.push(Source {
                    host,
                    project: project.cloned(),
                    name: name.clone(),
                    entry: entry.clone(),
                    // The earlier entry, and its tokens, would be deleted without having moved.
                    obstacle: if repeated.contains(&(project.cloned(), name.clone())) {
                        Some("the file has several entries of this name; rename or delete the others".to_owned())
                    } else {
                        host.shape.obstacle(host.name, entry)
                    },
                    listed_as_off: off_in_project == Some(true)
                        || lists(&["mcp", "excluded"]) == Some(true)
                        || lists(&["mcp", "allowed"]) == Some(false),
                });
            }
        }
        Ok(sources)
    }
}
