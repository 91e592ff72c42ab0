//! Ending an import: what answered leaves the hosts' files, and what failed leaves router.json.

use std::collections::HashMap;

use mcp_router_config::{Config, Edit, Settings};
use serde::Serialize;
use ts_rs::TS;

use super::moves::Move;
use super::origins::Origin;
use super::profiles::ProfileEdits;
use super::{ImportAction, StagedImport};
use crate::file::HostFile;
use crate::{Host, HostError, Hosts};

/// How a staged backend fared when the engine started it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Answered,
    NeedsSignIn,
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ImportReport {
    pub servers: Vec<ImportedServer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ImportedServer {
    pub key: String,
    pub name: String,
    pub backend: String,
    pub outcome: ImportOutcome,
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ImportOutcome {
    Moved,
    /// It is in both files. After signing in, a second import finishes the move.
    NeedsSignIn,
    Stayed,
}

impl Hosts {
    /// Also connects the hosts. `verdicts` are by backend; one without a verdict has not answered.
    pub fn finish_import(
        &self,
        mut staged: StagedImport,
        verdicts: &HashMap<String, Verdict>,
    ) -> Result<ImportReport, HostError> {
        self.transaction(|| {
            std::mem::take(&mut staged.written).rejoin();
            self.finish(&staged, verdicts)
        })
    }

    fn finish(
        &self,
        staged: &StagedImport,
        verdicts: &HashMap<String, Verdict>,
    ) -> Result<ImportReport, HostError> {
        let settings = self.config.load_settings_or_default()?.settings;
        let judged = staged.moves.iter().map(|server| {
            let mut result = judge(server, verdicts.get(&server.name), &settings);
            if staged.is_mending {
                result.outcome = ImportOutcome::Moved;
            }
            result
        });
        let mut servers: Vec<_> = judged.collect();
        self.settle_router(staged, &servers, &settings)?;
        for &host in &staged.hosts {
            self.hand_over(host, staged, &mut servers, &settings)?;
        }
        Ok(ImportReport { servers })
    }

    /// In one write, takes back what failed, and completes the rest with what the checks showed.
    fn settle_router(
        &self,
        staged: &StagedImport,
        results: &[ImportedServer],
        settings: &Settings,
    ) -> Result<(), HostError> {
        let (mut writes, mut secrets) = (ProfileEdits::new(settings), Vec::new());
        staged
            .profiles
            .iter()
            .for_each(|(_, name)| writes.remove(name));
        for (server, result) in staged.moves.iter().zip(results) {
            let name = server.name.clone();
            if result.outcome != ImportOutcome::Stayed {
                writes.add_for(server, staged.tools_of(server));
                if server.moves_into_workspace() && result.reason.is_none() {
                    writes.edits.push(Edit::set_in_workspace(&name, true));
                }
            } else if server.action == ImportAction::Add && settings.backend(&name).is_some() {
                secrets.extend(staged.created.get(&name).into_iter().flatten());
                writes.edits.push(Edit::RemoveBackend { name });
            }
        }
        self.write_profiles(&writes)?;
        let remaining = self.config.load_settings_or_default()?.settings;
        self.remove_secrets(secrets.into_iter().filter(|&name| {
            let mut backends = remaining.backends.iter();
            !backends.any(|backend| backend.secret_names().contains(name))
        }));
        Ok(())
    }

    /// Takes the moved servers out of a host's file, in the write that connects it.
    fn hand_over(
        &self,
        host: &'static Host,
        staged: &StagedImport,
        results: &mut [ImportedServer],
        settings: &Settings,
    ) -> Result<(), HostError> {
        let file = HostFile::open(&self.file_of(host))?;
        let (mut origins, mut leaving, mut additions) = (Vec::new(), Vec::new(), Vec::new());
        for (position, server) in staged.moves.iter().enumerate() {
            let result = &mut results[position];
            let backend = settings.backend(&server.name);
            let backend = backend.filter(|_| result.outcome == ImportOutcome::Moved);
            let Some((part, backend)) = server.parts_from(host).next().zip(backend) else {
                continue;
            };
            let source = &part.source;
            let now = file.server(host, source.project.as_deref(), &source.name);
            if now.is_some_and(|entry| entry != source.entry) {
                result.outcome = ImportOutcome::Stayed;
                let reason = format!("its entry in {} was changed during the import", host.name);
                result.reason = Some(reason);
                continue;
            }
            origins.push(Origin::new(
                source,
                &part.extras,
                backend,
                self.config.path(),
            ));
            leaving.push(source);
            let approvals =
                (part.rules).approvals(backend, staged.tools_of(server), &settings.backends);
            let own = approvals.into_iter().chain(part.rules.entry_needs.clone());
            additions.extend(own.map(|addition| (position, addition)));
        }
        self.record_origins(origins)?;
        let all = additions.iter().map(|(_, it)| it.clone()).collect();
        for (path, error) in self.write_connection(host, file, &leaving, all)?.failures {
            for (position, _) in additions.iter().filter(|(_, it)| it.file == path) {
                results[*position].reason = Some(format!("its approvals did not follow: {error}"));
            }
        }
        Ok(())
    }
}

fn judge(server: &Move, verdict: Option<&Verdict>, config: &Config) -> ImportedServer {
    let stayed = |reason: &str| (ImportOutcome::Stayed, Some(reason.to_owned()));
    let in_router = config
        .backend(&server.name)
        .is_some_and(|backend| backend.enabled || !server.is_enabled());
    let (outcome, reason) = match verdict {
        _ if server.action == ImportAction::Skip => stayed("you chose to leave it"),
        _ if !server.is_moving() => (ImportOutcome::Stayed, server.reason.clone()),
        _ if !in_router => {
            stayed("it was removed or switched off in router.json during the import")
        }
        _ if !server.is_enabled() => (ImportOutcome::Moved, None),
        Some(Verdict::Answered) => (ImportOutcome::Moved, None),
        Some(Verdict::NeedsSignIn) => (
            ImportOutcome::NeedsSignIn,
            Some("sign in to it, then import again to finish the move".to_owned()),
        ),
        Some(Verdict::Failed(cause)) => {
            stayed(&format!("it did not answer through the router: {cause}"))
        }
        None => stayed("it was not checked"),
    };
    ImportedServer {
        key: server.key.clone(),
        name: server.source().name.clone(),
        backend: server.name.clone(),
        outcome,
        reason,
    }
}
