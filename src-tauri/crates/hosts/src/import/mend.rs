//! Carrying over the rules of servers that were imported before rules moved with them.

use std::path::Path;

use mcp_router_config::{Entry, Settings, Transport};
use serde_json::json;

use super::deciding::keep_shared_backends;
use super::host_writes::{passing_variables, withheld_variables};
use super::moves::{Move, Part};
use super::profiles::ProfileEdits;
use super::sources::Source;
use super::{ImportAction, StagedImport};
use crate::file::HostFile;
use crate::rules::Rules;
use crate::{Connection, Host, HostError, Hosts};

impl Hosts {
    /// What the host did for such servers and no longer does, one line each. `folder` is the user's.
    pub fn rule_gaps(&self, id: &str, folder: Option<&Path>) -> Result<Vec<String>, HostError> {
        let host = Host::with_id(id)?;
        if !self.has_imports_without_rules(host) {
            return Ok(Vec::new());
        }
        let file = HostFile::open(&self.file_of(host))?;
        let settings = self.config.load_settings_or_default()?.settings;
        let (moves, rules) = self.earlier_moves(host, &file, &settings, folder);
        let mut gaps = Vec::new();
        for server in &moves {
            let (part, backend) = (&server.parts[0], server.existing.as_ref());
            let mut lines = match backend.is_some_and(|it| it.enabled) {
                true => part.rules.describe(host.name),
                false => continue,
            };
            lines.extend(
                part.rules
                    .obstacle
                    .iter()
                    .map(|obstacle| format!("It can only be put back, not mended: {obstacle}.")),
            );
            if server.moves_into_workspace() {
                lines.push("Started in the project, and not in the home folder.".to_owned());
            }
            if let Some(entry) = backend
                && (passing_variables(host, &file.path, entry).iter()).any(|it| it.is_needed(&file))
            {
                let names = withheld_variables(host, entry).join(", ");
                lines.push(format!("Given the variables {names}."));
            }
            let name = &part.source.name;
            gaps.extend(lines.into_iter().map(|line| format!("{name}: {line}")));
        }
        let allowed = rules.allowed.filter(|_| !moves.is_empty());
        let is_limited = self.carried(host).allowed_profile.is_some();
        if allowed.is_some_and(|it| it.admission.is_some() || is_limited) {
            gaps.push(format!(
                "{}'s list of allowed servers shuts them out.",
                host.name
            ));
        }
        if self.connection(host, &file) == Connection::OtherConfig {
            gaps.clear();
        }
        Ok(gaps)
    }

    /// Closes those gaps, as an import of the same servers: check it, and [`Self::finish_import`] it.
    pub fn stage_mending(
        &self,
        id: &str,
        folder: Option<&Path>,
    ) -> Result<StagedImport, HostError> {
        self.staging(|| self.stage_rules(Host::with_id(id)?, folder))
    }

    fn stage_rules(
        &self,
        host: &'static Host,
        folder: Option<&Path>,
    ) -> Result<StagedImport, HostError> {
        let file = HostFile::open(&self.file_of(host))?;
        let settings = self.config.load_settings_or_default()?.settings;
        let (moves, rules) = self.earlier_moves(host, &file, &settings, folder);
        let mut writes = ProfileEdits::new(&settings);
        moves.iter().for_each(|server| writes.add_for(server, &[]));
        self.write_profiles(&writes)?;
        Ok(StagedImport {
            checks: self.checks(&moves, &vec![(host, rules)], folder)?,
            hosts: vec![host],
            moves,
            profiles: writes.made,
            is_mending: true,
            ..StagedImport::default()
        })
    }

    fn earlier_moves(
        &self,
        host: &'static Host,
        file: &HostFile,
        settings: &Settings,
        folder: Option<&Path>,
    ) -> (Vec<Move>, Rules) {
        let origins = self.origins_in(host).into_iter();
        let origins = origins.filter(|it| {
            !it.has_rules && file.server(host, it.project.as_deref(), &it.name).is_none()
        });
        let (sources, backends): (Vec<_>, Vec<_>) = origins
            .filter_map(|origin| {
                let backend = origin.backend_in(settings)?;
                let entry = origin.extras.into();
                Some((
                    Source::new(host, origin.project, origin.name, entry),
                    backend,
                ))
            })
            .unzip();
        let rules = self.rules(host, file, &sources, folder);
        let moves = sources.into_iter().zip(backends).map(|(source, backend)| {
            let mut server = Move::new(Part {
                rules: rules
                    .of(&source, self.environment.home())
                    .beyond_the_entry(),
                extras: source.entry.as_object().cloned().unwrap_or_default(),
                source,
            });
            server.entry =
                json!({ "inWorkspace": host.starts_in_project && starts_at_home(backend) });
            (server.action, server.name) = (ImportAction::AlreadyThere, backend.name.clone());
            (server.backend, server.existing) = (Some(backend.clone()), Some(backend.clone()));
            server
        });
        let mut moves: Vec<_> = moves.collect();
        keep_shared_backends(&mut moves);
        (moves, rules)
    }
}

fn starts_at_home(entry: &Entry) -> bool {
    matches!(entry.transport, Transport::Stdio { cwd: None, .. })
}
