//! How to start an imported server as its host will, to see that it answers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mcp_router_config::{Entry, Transport};

use super::host_writes::withheld_variables;
use super::moves::{HostRules, Move};
use crate::table::Variables;
use crate::{HostError, Hosts};

/// It holds the values of variables, so it has no `Debug`.
#[derive(Clone)]
#[non_exhaustive]
pub struct ImportCheck {
    pub entry: Entry,
    /// The project to start it in, if one is known.
    pub folder: Option<PathBuf>,
    /// The variables that the host will hand over.
    pub variables: BTreeMap<String, String>,
}

impl ImportCheck {
    /// Whether the host gives it a folder or variables. If not, any engine starts it alike.
    pub fn depends_on_host(&self) -> bool {
        let has_folder = self.folder.is_some() && self.entry.runs_per_workspace();
        let can_start = self.folder.is_some() || !self.entry.uses_workspace();
        has_folder || (can_start && !self.variables.is_empty())
    }
}

impl Hosts {
    /// `current` is the folder that the user is in.
    pub(super) fn checks(
        &self,
        moves: &[Move],
        hosts: &HostRules,
        current: Option<&Path>,
    ) -> Result<Vec<ImportCheck>, HostError> {
        let settings = self.config.load_settings_or_default()?.settings;
        let mut checks: Vec<ImportCheck> = Vec::new();
        for server in moves.iter().filter(|it| it.is_moving() && it.is_enabled()) {
            if checks.iter().any(|check| check.entry.name == server.name) {
                continue;
            }
            let mut written = self.config.entry(&server.name)?;
            if server.moves_into_workspace() {
                written["inWorkspace"] = true.into();
            }
            let saved = settings.entry(&server.name).cloned();
            let Some(entry) = Entry::from_json(&server.name, &written).ok().or(saved) else {
                continue;
            };
            let known = hosts.iter().filter(|(host, _)| server.is_from(host));
            let known = known.flat_map(|(_, rules)| &rules.projects).map(Path::new);
            let mut projects = current.into_iter().chain(known);
            let folder = (server.source().project.as_deref().map(Path::new))
                .or_else(|| projects.find(|project| has_files_of(&entry, project)))
                .or(current);
            checks.push(ImportCheck {
                folder: folder.filter(|it| it.is_dir()).map(Path::to_owned),
                variables: self.variables_for(server, &entry),
                entry,
            });
        }
        Ok(checks)
    }

    fn variables_for(&self, server: &Move, entry: &Entry) -> BTreeMap<String, String> {
        let host = server.source().host;
        let emptied = match host.variables {
            Variables::Editor | Variables::Shell => withheld_variables(host, entry),
            _ => Vec::new(),
        };
        let with_value = |name: String| {
            let value = self.environment.get(&name);
            let value = value.or(emptied.contains(&name).then_some(""))?;
            Some((name, value.to_owned()))
        };
        entry
            .variable_names()
            .into_iter()
            .filter_map(with_value)
            .collect()
    }
}

/// Whether the entry names, by a relative path, something that this project has.
fn has_files_of(entry: &Entry, project: &Path) -> bool {
    let Transport::Stdio {
        command, args, cwd, ..
    } = &entry.transport
    else {
        return false;
    };
    let words = command
        .split_whitespace()
        .chain(args.iter().chain(cwd).map(String::as_str));
    let paths = words.map(|word| word.trim_start_matches("${workspaceFolder}/"));
    let mut paths = paths.map(Path::new).filter(|path| path.is_relative());
    paths.any(|path| path.file_name().is_some() && project.join(path).exists())
}
