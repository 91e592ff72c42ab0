//! Putting the servers into the keyring and router.json, while the hosts still have them too.

use std::collections::HashMap;

use mcp_router_config::{Change, Edit, EditError, KeyringError};

use super::check::ImportCheck;
use super::moves::Move;
use super::profiles::ProfileEdits;
use super::{ImportAction, ImportRequest, Verdict};
use crate::{Host, HostError, Hosts};

/// An import that waits for its servers to be checked. It holds their tokens, so it has no `Debug`.
#[derive(Default)]
pub struct StagedImport {
    pub(super) hosts: Vec<&'static Host>,
    pub(super) moves: Vec<Move>,
    /// By backend, the secrets that this import put in the keyring.
    pub(super) created: HashMap<String, Vec<String>>,
    /// The profiles that it made.
    pub(super) profiles: Vec<(&'static Host, String)>,
    pub(super) checks: Vec<ImportCheck>,
    /// By backend, the tools that it listed when it was checked.
    pub(super) tools: HashMap<String, Vec<String>>,
    /// Its servers have left their hosts long ago, and only their rules follow now.
    pub(super) is_mending: bool,
    /// What staging wrote, which stands or falls with the rest of the import.
    pub(super) written: Change,
}

impl StagedImport {
    /// The backends that must answer before they leave a host's file.
    pub fn to_check(&self) -> Vec<String> {
        self.checks.iter().map(|it| it.entry.name.clone()).collect()
    }

    /// The same backends, each with the way in which its host will run it.
    pub fn checks(&self) -> Vec<ImportCheck> {
        self.checks.clone()
    }

    /// Notes the tools that a backend listed, without which no approval with a wildcard carries over.
    pub fn answered(&mut self, backend: &str, tools: Vec<String>) -> Verdict {
        self.tools.insert(backend.to_owned(), tools);
        Verdict::Answered
    }

    pub(super) fn tools_of(&self, server: &Move) -> &[String] {
        self.tools.get(&server.name).map_or(&[], Vec::as_slice)
    }
}

impl Hosts {
    /// A server whose tokens the keyring does not take stays where it is.
    pub fn stage_import(&self, request: &ImportRequest) -> Result<StagedImport, HostError> {
        self.staging(|| self.stage(request))
    }

    pub(super) fn staging(
        &self,
        stage: impl FnOnce() -> Result<StagedImport, HostError>,
    ) -> Result<StagedImport, HostError> {
        let (staged, written) = Change::record(|| self.transaction(stage))?;
        Ok(StagedImport { written, ..staged })
    }

    fn stage(&self, request: &ImportRequest) -> Result<StagedImport, HostError> {
        let text = self.config.text()?;
        let before = self.config.load_settings_or_default()?.settings;
        let (mut moves, rules) = self.moves(request, &before)?;
        let added = moves.iter().filter(|it| it.action == ImportAction::Add);
        self.release_names(&added.map(|it| &it.name).collect::<Vec<_>>())?;
        let (mut writes, mut created) = (ProfileEdits::new(&before), HashMap::new());
        // Asking a locked keyring again would only make the user wait again.
        let mut unreachable: Option<KeyringError> = None;
        for server in moves
            .iter_mut()
            .filter(|server| server.action == ImportAction::Add)
        {
            let taken = match unreachable.clone().filter(|_| !server.secrets.is_empty()) {
                Some(error) => Err(error.into()),
                None => self.keyring.take_tokens_beside(
                    &text,
                    &server.name,
                    &server.entry,
                    &server.secrets,
                ),
            };
            match taken {
                Ok(taken) => {
                    let (name, entry) = (server.name.clone(), taken.entry);
                    writes.edits.push(Edit::AddBackend { name, entry });
                    created.insert(server.name.clone(), taken.created);
                }
                Err(error) => {
                    server.stay(format!("its token cannot be stored: {error}"));
                    if let EditError::Keyring(
                        error @ (KeyringError::Locked | KeyringError::Absent { .. }),
                    ) = error
                    {
                        unreachable = Some(error);
                    }
                }
            }
        }
        // In the same write, since a host that is connected sees a new backend at once.
        for server in moves.iter().filter(|server| server.is_moving()) {
            writes.add_for(server, &[]);
        }
        self.write_profiles(&writes)?;
        Ok(StagedImport {
            checks: self.checks(&moves, &rules, request.project.as_deref())?,
            hosts: rules.iter().map(|(host, _)| *host).collect(),
            moves,
            created,
            profiles: writes.made,
            ..StagedImport::default()
        })
    }

    /// One that cannot be removed does no harm: it is in the keyring, and `secret list` shows it.
    pub(super) fn remove_secrets<'a>(&self, names: impl Iterator<Item = &'a String>) {
        for name in names {
            self.keyring.remove(name).ok();
        }
    }
}
