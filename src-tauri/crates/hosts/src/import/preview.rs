//! What an import would change, in a form that is safe to show.

use std::path::Path;

use mcp_router_config::{Settings, Token, canonical_entry, find_tokens, mask_tokens};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::ImportRequest;
use super::moves::Move;
use super::notes::{host_notes, server_notes};
use crate::connection::real;
use crate::file::HostFile;
use crate::rules::Rules;
use crate::{Connection, Host, HostError, Hosts};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ImportPlan {
    pub servers: Vec<PlannedServer>,
    /// The hosts that are imported from, and every other that gains a server.
    pub hosts: Vec<HostChange>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ImportAction {
    Add,
    /// router.json has the same server, so the host's entry only has to go.
    AlreadyThere,
    /// The user chose to leave it.
    Skip,
    /// It cannot move.
    Stay,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlannedServer {
    /// Identifies it in an [`ImportRequest`].
    pub key: String,
    /// Its name in the host's file.
    pub name: String,
    /// Its name in router.json.
    pub backend: String,
    /// The names of the hosts that have it now.
    pub hosts: Vec<String>,
    /// Its command line or address, with tokens masked.
    pub summary: String,
    pub action: ImportAction,
    pub reason: Option<String>,
    pub enabled: bool,
    /// The project that it is limited to.
    pub workspace: Option<String>,
    /// Those marked `likely` go to the keyring.
    pub tokens: Vec<Token>,
    /// The names of the hosts that do not have it now, and will.
    pub gained_by: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct HostChange {
    pub id: String,
    pub name: String,
    pub file: String,
    /// The `router` entry is added to its file, or repaired.
    pub connects: bool,
    /// The backends that it does not have now, and will.
    pub gains: Vec<String>,
}

impl Hosts {
    /// Starts nothing and writes nothing.
    pub fn plan_import(&self, request: &ImportRequest) -> Result<ImportPlan, HostError> {
        let settings = self.config.load_settings_or_default()?.settings;
        let (moves, requested) = self.moves(request, &settings)?;
        let changes = Host::all().filter_map(|host| {
            let rules = requested.iter().find(|it| it.0 == host).map(|it| &it.1);
            self.change_to(host, rules, &moves, &settings)
        });
        let hosts: Vec<_> = changes.collect();
        let mut warnings = Vec::new();
        for &(host, ref rules) in &requested {
            let has_moves = moves.iter().any(|it| it.is_moving() && it.is_from(host));
            warnings.extend(host_notes(host, rules, has_moves));
            warnings.extend(
                request
                    .project
                    .as_deref()
                    .and_then(|project| self.project_warning(host, project)),
            );
        }
        let servers = moves
            .iter()
            .map(|server| describe(server, &hosts))
            .collect();
        Ok(ImportPlan {
            servers,
            hosts,
            warnings,
        })
    }

    /// `rules` are given for a host that is imported from.
    fn change_to(
        &self,
        host: &Host,
        rules: Option<&Rules>,
        moves: &[Move],
        config: &Settings,
    ) -> Option<HostChange> {
        let requested = rules.is_some();
        let path = self.file_of(host);
        let connection = self.connection(host, &HostFile::open(&path).ok()?);
        let connects = requested && connection != Connection::Connected;
        if !requested && matches!(connection, Connection::None | Connection::OtherConfig) {
            return None;
        }
        let profiles = config.profiles_for(None, Some(host.id), &[], &self.environment);
        let profiles = profiles.unwrap_or_default();
        let allowed = rules.and_then(|rules| rules.allowed.as_ref());
        let allowed = allowed.filter(|allowed| allowed.admission.is_some());
        let is_new = |name: &String| {
            let mut same = moves.iter().filter(|it| it.is_moving() && it.name == *name);
            !same.any(|server| is_settled_in(host, server))
                && profiles.iter().all(|(_, it)| it.allows_backend(name))
                && allowed.is_none_or(|allowed| allowed.names.contains(name))
        };
        let added = moves
            .iter()
            .filter(|server| server.action == ImportAction::Add && server.is_enabled());
        let existing = config
            .backends
            .iter()
            .filter(|backend| connects && backend.enabled && backend.admits_host(host.id));
        let reachable = existing
            .map(|backend| &backend.name)
            .chain(added.map(|server| &server.name));
        let gains: Vec<_> = reachable.filter(|name| is_new(name)).cloned().collect();
        (requested || !gains.is_empty()).then(|| HostChange {
            id: host.id.to_owned(),
            name: host.name.to_owned(),
            file: path.display().to_string(),
            connects,
            gains,
        })
    }

    fn project_warning(&self, host: &'static Host, project: &Path) -> Option<String> {
        let path = project.join(host.project_file?);
        let sources = self.sources(host, &HostFile::open(&path).ok()?).ok()?;
        let names: Vec<_> = sources.iter().map(|source| source.name.as_str()).collect();
        (!names.is_empty() && real(&path) != real(&self.file_of(host))).then(|| {
            format!(
                "The servers in {} stay there ({}): they belong to that project, and others may share the file.",
                path.display(),
                names.join(", ")
            )
        })
    }
}

/// Whether the host has the server, on or off, wherever the router will offer it.
fn is_settled_in(host: &Host, server: &Move) -> bool {
    let mut parts = server.parts_from(host);
    parts.any(|part| part.source.project.as_deref() == server.workspace())
}

fn describe(server: &Move, changes: &[HostChange]) -> PlannedServer {
    let mut hosts: Vec<_> = server
        .parts
        .iter()
        .map(|part| part.source.host.name.to_owned())
        .collect();
    hosts.dedup();
    let is_new = matches!(server.action, ImportAction::Add | ImportAction::Skip);
    let tokens = find_tokens(&server.entry).into_iter().filter(|_| is_new);
    let gaining = changes
        .iter()
        .filter(|change| server.is_moving() && change.gains.contains(&server.name));
    PlannedServer {
        key: server.key.clone(),
        name: server.source().name.clone(),
        backend: server.name.clone(),
        hosts,
        summary: summary(&mask_tokens(&server.entry, &server.secrets)),
        action: server.action,
        reason: server.reason.clone(),
        enabled: server.ends_enabled(),
        workspace: server.workspace().map(str::to_owned),
        tokens: tokens
            .map(|token| Token {
                likely: server.secrets.contains(&token.id),
                ..token
            })
            .collect(),
        gained_by: gaining.map(|change| change.name.clone()).collect(),
        notes: if server.is_moving() {
            server_notes(server)
        } else {
            Vec::new()
        },
    }
}

fn summary(masked: &Value) -> String {
    let entry = Value::from(masked.as_object().map(canonical_entry));
    let target = [&entry["url"], &entry["command"]]
        .into_iter()
        .filter_map(Value::as_str);
    let args = entry["args"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|arg| match arg.as_str() {
            Some(word) if !word.contains(char::is_whitespace) => word.to_owned(),
            _ => arg.to_string(),
        });
    target
        .map(str::to_owned)
        .chain(args)
        .collect::<Vec<_>>()
        .join(" ")
}
