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
    pub entry: Value,
    /// Switched off by a list beside the entries.
    pub listed_as_off: bool,
}

/// The keys that lead to an entry.
pub(super) fn entry_path<'a>(host: &Host, project: Option<&'a str>, name: &'a str) -> Vec<&'a str> {
    let project = project
        .into_iter()
        .flat_map(|project| ["projects", project]);
    project.chain([host.servers_key, name]).collect()
}

impl Source {
    pub fn path(&self) -> Vec<&str> {
        entry_path(self.host, self.project.as_deref(), &self.name)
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
        let projects = file
            .get(&["projects"])
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        let in_projects =
            projects.map(|(folder, project)| (Some(folder), project[host.servers_key].as_object()));
        let groups = [(None, file.object(&[host.servers_key])?)]
            .into_iter()
            .chain(in_projects);

        let mut sources = Vec::new();
        for (project, servers) in groups {
            for (name, entry) in servers
                .into_iter()
                .flatten()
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
                    listed_as_off: off_in_project == Some(true)
                        || lists(&["mcp", "excluded"]) == Some(true)
                        || lists(&["mcp", "allowed"]) == Some(false),
                });
            }
        }
        Ok(sources)
    }
}
