//! Deciding what becomes of each server: a new backend, one that exists, or nothing.

use std::path::Path;

use mcp_router_config::{Backend, Config, find_tokens};
use serde_json::{Map, Value};

use super::sources::Source;
use super::{ImportAction, ImportRequest};
use crate::dialect::{ToolLimits, Translated, to_router};
use crate::file::HostFile;
use crate::{Host, HostError, Hosts};

/// One server, however many hosts have it.
pub(super) struct Move {
    pub key: String,
    /// Each entry, with the keys that only its host understands.
    pub sources: Vec<(Source, Map<String, Value>)>,
    pub action: ImportAction,
    /// Why it stays.
    pub reason: Option<String>,
    /// Its name in router.json.
    pub name: String,
    /// The router's entry, with its tokens still in it.
    pub entry: Value,
    pub backend: Option<Backend>,
    /// The backend of router.json that takes its place.
    pub existing: Option<Backend>,
    pub limits: ToolLimits,
    pub dropped: Vec<String>,
    /// The ids of the tokens that go to the keyring.
    pub secrets: Vec<String>,
}

impl Move {
    pub fn is_moving(&self) -> bool {
        matches!(self.action, ImportAction::Add | ImportAction::AlreadyThere)
    }

    pub fn is_enabled(&self) -> bool {
        self.backend.as_ref().is_none_or(|backend| backend.enabled)
    }

    /// Whether it will be on behind the router, which may have it already.
    pub fn ends_enabled(&self) -> bool {
        (self.existing.as_ref()).map_or(self.is_enabled(), |existing| existing.enabled)
    }

    /// The project that it will be limited to.
    pub fn workspace(&self) -> Option<&str> {
        let is_global = (self.existing.as_ref()).is_some_and(|it| it.workspaces.is_empty());
        self.source().project.as_deref().filter(|_| !is_global)
    }

    pub fn is_from(&self, host: &Host) -> bool {
        self.sources.iter().any(|(source, _)| source.host == host)
    }

    pub fn source(&self) -> &Source {
        &self.sources[0].0
    }

    pub fn stay(&mut self, reason: impl Into<String>) {
        self.action = ImportAction::Stay;
        self.reason = Some(reason.into());
    }

    fn of(source: Source) -> Self {
        let translated = if let Some(obstacle) = source.obstacle.clone() {
            Err(obstacle)
        } else {
            to_router(source.host, &source.entry, source.project.as_deref())
        };
        let mut this = Self {
            key: source.key(),
            action: ImportAction::Add,
            reason: None,
            name: source.name.clone(),
            entry: source.entry.clone(),
            backend: None,
            existing: None,
            limits: ToolLimits::default(),
            dropped: Vec::new(),
            secrets: Vec::new(),
            sources: vec![(source, Map::new())],
        };
        match translated {
            Err(reason) => this.stay(reason),
            Ok(Translated {
                mut entry,
                limits,
                extras,
                dropped,
            }) => {
                if this.source().listed_as_off {
                    entry["enabled"] = false.into();
                }
                match Backend::from_entry(&this.name, &entry) {
                    Ok(backend) => this.backend = Some(backend),
                    Err(error) => this.stay(format!("the router cannot use its entry: {error}")),
                }
                (this.entry, this.limits, this.dropped, this.sources[0].1) =
                    (entry, limits, dropped, extras);
            }
        }
        this
    }

    /// Takes in the same server from another entry. It is on if either was.
    fn absorb(&mut self, other: Self) {
        if other.is_enabled() && !self.is_enabled() {
            (self.entry, self.backend) = (other.entry, other.backend);
        }
        self.sources.extend(other.sources);
        let new_keys: Vec<_> = other
            .dropped
            .into_iter()
            .filter(|key| !self.dropped.contains(key))
            .collect();
        self.dropped.extend(new_keys);
    }
}

impl Hosts {
    pub(super) fn moves(
        &self,
        request: &ImportRequest,
        config: &Config,
    ) -> Result<Vec<Move>, HostError> {
        let mut moves: Vec<Move> = Vec::new();
        for host in requested_hosts(request)? {
            let file = HostFile::open(&self.file_of(host))?;
            self.check_connectable(host, &file)?;
            for source in self.sources(host, &file)? {
                let new = Move::of(source);
                // Twins in one host are two processes, each with its own state.
                match moves
                    .iter_mut()
                    .find(|earlier| !earlier.is_from(host) && self.same_server(earlier, &new))
                {
                    Some(earlier) => earlier.absorb(new),
                    None => moves.push(new),
                }
            }
        }
        let mut taken = self.config.entry_names()?;
        for server in moves.iter_mut().filter(|server| server.is_moving()) {
            let guess = || {
                find_tokens(&server.entry)
                    .into_iter()
                    .filter(|token| token.likely)
                    .map(|token| token.id)
            };
            server.secrets = request
                .secrets
                .get(&server.key)
                .cloned()
                .unwrap_or_else(|| guess().collect());
            if request.skip.contains(&server.key) {
                server.action = ImportAction::Skip;
            } else if let Some(existing) = self.existing_backend(server, config) {
                settle_on(server, existing);
            } else {
                server.name = free_name(server.source(), &taken);
                taken.push(server.name.clone());
            }
        }
        Ok(moves)
    }

    fn same_server(&self, one: &Move, other: &Move) -> bool {
        one.backend
            .as_ref()
            .zip(other.backend.as_ref())
            .is_some_and(|(a, b)| {
                one.limits == other.limits
                    && a.workspaces == b.workspaces
                    && a.launches_like(b, &self.keyring)
            })
    }

    /// A backend that is this server, reaches its project, and hides the tools that the host hid.
    fn existing_backend<'c>(&self, server: &Move, config: &'c Config) -> Option<&'c Backend> {
        let incoming = server.backend.as_ref()?;
        let project = server.source().project.as_deref().map(Path::new);
        let same = config.backends.iter().filter(|existing| {
            let hides = |tool: &str| config.disabled_tools.matches(existing, tool);
            existing.admits_workspace(project, &self.environment)
                && server.limits.except.iter().all(|tool| hides(tool))
                && (server.limits.only.is_none() || hides("*"))
                && existing.launches_like(incoming, &self.keyring)
        });
        same.min_by_key(|it| (it.enabled != incoming.enabled, it.name != incoming.name))
    }
}

pub(super) fn requested_hosts(request: &ImportRequest) -> Result<Vec<&'static Host>, HostError> {
    let mut hosts = Vec::new();
    for id in &request.hosts {
        let host = Host::with_id(id)?;
        if !hosts.contains(&host) {
            hosts.push(host);
        }
    }
    Ok(hosts)
}

/// Lets an existing backend take the server's place, unless a host would lose the server by it.
fn settle_on(server: &mut Move, existing: &Backend) {
    let name = &existing.name;
    let shut_out = server
        .sources
        .iter()
        .map(|(source, _)| source.host)
        .find(|host| !existing.admits_host(host.id));
    if server.is_enabled() && !existing.enabled {
        server.stay(format!(
            "the router has it as {name:?}, switched off; switch that on and import again"
        ));
    } else if let Some(host) = shut_out.filter(|_| server.is_enabled()) {
        server.stay(format!(
            "the router has it as {name:?}, whose \"hosts\" leave out {}",
            host.name
        ));
    } else {
        server.action = ImportAction::AlreadyThere;
        server.existing = Some(existing.clone());
    }
    server.name = name.clone();
}

fn free_name(source: &Source, taken: &[String]) -> String {
    let folder = source
        .project
        .as_deref()
        .and_then(|project| project.rsplit(['/', '\\']).find(|part| !part.is_empty()));
    let qualified = format!(
        "{:.60}-{:.30}",
        source.name,
        folder.unwrap_or(source.host.id)
    );
    let numbered = (2..).map(|number| format!("{qualified}-{number}"));
    let mut names = [source.name.clone(), qualified.clone()]
        .into_iter()
        .chain(numbered);
    names.find(|name| !taken.contains(name)).unwrap_or_default()
}
