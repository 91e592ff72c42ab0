//! Ending an import: what answered leaves the hosts' files, and what failed leaves router.json.

use std::collections::HashMap;

use mcp_router_config::{Config, Edit};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::moves::Move;
use super::origins::Origin;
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
        staged: StagedImport,
        verdicts: &HashMap<String, Verdict>,
    ) -> Result<ImportReport, HostError> {
        let _lock = self.lock()?;
        let config = self.config.load_settings_or_default()?.settings;
        let judged = staged
            .moves
            .iter()
            .map(|server| judge(server, verdicts.get(&server.name), &config));
        let mut servers: Vec<_> = judged.collect();

        let failed = staged
            .moves
            .iter()
            .zip(&servers)
            .filter(|(server, result)| {
                server.action == ImportAction::Add && result.outcome == ImportOutcome::Stayed
            });
        self.take_back(
            &failed.map(|(server, _)| server).collect::<Vec<_>>(),
            &staged,
            &config,
        )?;
        for &host in &staged.hosts {
            self.hand_over(host, &staged.moves, &mut servers, &config)?;
        }
        Ok(ImportReport { servers })
    }

    fn take_back(
        &self,
        failed: &[&Move],
        staged: &StagedImport,
        config: &Config,
    ) -> Result<(), HostError> {
        let backends: Vec<_> = failed
            .iter()
            .filter_map(|server| config.backend(&server.name))
            .collect();
        let mut edits: Vec<_> = backends
            .iter()
            .map(|backend| Edit::RemoveBackend {
                name: backend.name.clone(),
            })
            .collect();
        let was_added = |pattern: &String| {
            !staged.before.disabled_tools.as_slice().contains(pattern)
                && backends.iter().any(|backend| {
                    pattern
                        .trim_start_matches('!')
                        .starts_with(&backend.pattern_for(""))
                })
        };
        let disabled = config.disabled_tools.as_slice();
        if disabled.iter().any(was_added) {
            let kept: Vec<_> = disabled
                .iter()
                .filter(|pattern| !was_added(pattern))
                .cloned()
                .collect();
            let value = if kept.is_empty() {
                Value::Null
            } else {
                kept.into()
            };
            edits.push(Edit::SetSetting {
                path: vec!["disabledTools".to_owned()],
                value,
            });
        }
        self.config.edit(&edits)?;
        let remaining = self.config.load_settings_or_default()?.settings;
        let created = backends
            .iter()
            .filter_map(|backend| staged.created.get(&backend.name))
            .flatten();
        self.remove_secrets(created.filter(|&name| {
            !remaining
                .backends
                .iter()
                .any(|backend| backend.secret_names().contains(name))
        }));
        Ok(())
    }

    /// Takes the moved servers out of a host's file, in the write that connects it.
    fn hand_over(
        &self,
        host: &'static Host,
        moves: &[Move],
        results: &mut [ImportedServer],
        config: &Config,
    ) -> Result<(), HostError> {
        let mut file = HostFile::open(&self.file_of(host))?;
        let (mut origins, mut leaving) = (Vec::new(), Vec::new());
        for (server, result) in moves.iter().zip(results) {
            let Some(backend) = config.backend(&server.name) else {
                continue;
            };
            for (source, extras) in server
                .sources
                .iter()
                .filter(|(source, _)| source.host == host)
            {
                if result.outcome != ImportOutcome::Moved {
                    break;
                }
                if file
                    .server(host, source.project.as_deref(), &source.name)
                    .is_some_and(|entry| entry != source.entry)
                {
                    result.outcome = ImportOutcome::Stayed;
                    result.reason = Some(format!(
                        "its entry in {} was changed during the import",
                        host.name
                    ));
                } else {
                    origins.push(Origin::new(source, extras, backend, self.config.path()));
                    leaving.push(source);
                }
            }
        }
        self.record_origins(origins)?;
        // Added first, the entry takes its indentation from those that are about to go.
        self.add_entry(host, &mut file)?;
        for source in leaving {
            file.remove_server(host, source.project.as_deref(), &source.name);
        }
        self.save_connected(host, file).map(drop)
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
