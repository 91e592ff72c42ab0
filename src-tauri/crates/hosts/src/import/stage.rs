//! Putting the servers into the keyring and router.json, while the hosts still have them too.

use std::collections::HashMap;

use mcp_router_config::{Config, Edit, EditError, Entry, KeyringError, Settings, ToolMark};
use serde_json::Value;

use super::moves::{Move, requested_hosts};
use super::{ImportAction, ImportRequest};
use crate::{Host, HostError, Hosts};

/// An import that waits for its servers to be checked. It holds their tokens, so it has no `Debug`.
pub struct StagedImport {
    pub(super) hosts: Vec<&'static Host>,
    pub(super) moves: Vec<Move>,
    /// By backend, the secrets that this import put in the keyring.
    pub(super) created: HashMap<String, Vec<String>>,
    pub(super) before: Settings,
}

impl StagedImport {
    /// The backends that must answer before they leave a host's file.
    pub fn to_check(&self) -> Vec<String> {
        let mut names = Vec::new();
        for server in self
            .moves
            .iter()
            .filter(|server| server.is_moving() && server.is_enabled())
        {
            if !names.contains(&server.name) {
                names.push(server.name.clone());
            }
        }
        names
    }
}

impl Hosts {
    /// A server whose tokens the keyring does not take stays where it is.
    pub fn stage_import(&self, request: &ImportRequest) -> Result<StagedImport, HostError> {
        let _lock = self.lock()?;
        let before = self.config.load_settings_or_default()?.settings;
        let mut moves = self.moves(request, &before)?;
        let added = moves.iter().filter(|it| it.action == ImportAction::Add);
        self.release_names(&added.map(|it| &it.name).collect::<Vec<_>>())?;
        let (mut edits, mut created) = (Vec::new(), HashMap::new());
        // Asking a locked keyring again would only make the user wait again.
        let mut unreachable: Option<KeyringError> = None;
        for server in moves
            .iter_mut()
            .filter(|server| server.action == ImportAction::Add)
        {
            let taken = match unreachable.clone().filter(|_| !server.secrets.is_empty()) {
                Some(error) => Err(error.into()),
                None => self
                    .keyring
                    .take_tokens(&server.name, &server.entry, &server.secrets),
            };
            match taken {
                Ok(taken) => {
                    edits.extend(additions(server, taken.entry, &before));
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
        if let Err(error) = self.config.edit(&edits) {
            self.remove_secrets(created.values().flatten());
            return Err(error.into());
        }
        Ok(StagedImport {
            hosts: requested_hosts(request)?,
            moves,
            created,
            before,
        })
    }

    /// One that cannot be removed does no harm: it is in the keyring, and `secret list` shows it.
    pub(super) fn remove_secrets<'a>(&self, names: impl Iterator<Item = &'a String>) {
        for name in names {
            self.keyring.remove(name).ok();
        }
    }
}

fn additions(server: &Move, entry: Value, before: &Config) -> Vec<Edit> {
    let disable = |tools, on| Edit::MarkTools {
        backend: server.name.clone(),
        tools,
        mark: ToolMark::Disabled,
        on,
    };
    let backend = Entry::from_json(&server.name, &entry).ok();
    let mut edits = vec![Edit::AddBackend {
        name: server.name.clone(),
        entry,
    }];
    if let Some(mut allowed) = server.limits.only.clone() {
        // An exception must not bring back a tool that router.json already disables.
        allowed.retain(|tool| {
            backend
                .as_ref()
                .is_some_and(|backend| !before.disabled_tools.matches(backend, tool))
        });
        edits.extend([disable(vec!["*".to_owned()], true), disable(allowed, false)]);
    }
    if !server.limits.except.is_empty() {
        edits.push(disable(server.limits.except.clone(), true));
    }
    edits
}
