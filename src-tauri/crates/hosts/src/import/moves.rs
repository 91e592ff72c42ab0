//! Deciding what becomes of each server: a new backend, one that exists, or nothing.

use mcp_router_config::{Entry, Settings, find_tokens, tool_prefix};
use serde_json::{Map, Value};

use super::sources::Source;
use super::{ImportAction, ImportRequest};
use crate::dialect::to_router;
use crate::file::HostFile;
use crate::rules::{Rules, ServerRules};
use crate::{Host, HostError, Hosts};

/// One server, however many hosts have it.
pub(super) struct Move {
    pub key: String,
    pub parts: Vec<Part>,
    pub action: ImportAction,
    /// Why it stays.
    pub reason: Option<String>,
    /// Its name in router.json.
    pub name: String,
    /// The router's entry, with its tokens still in it.
    pub entry: Value,
    pub backend: Option<Entry>,
    /// The backend of router.json that takes its place.
    pub existing: Option<Entry>,
    pub dropped: Vec<String>,
    /// The ids of the tokens that go to the keyring.
    pub secrets: Vec<String>,
}

/// What one host has of a server.
pub(super) struct Part {
    pub source: Source,
    /// The keys of its entry that only the host understands.
    pub extras: Map<String, Value>,
    pub rules: ServerRules,
}

/// Each host of an import, with its rules.
pub(super) type HostRules = Vec<(&'static Host, Rules)>;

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

    pub fn in_workspace(&self) -> bool {
        self.entry["inWorkspace"] == true
    }

    /// Whether the backend that takes its place has started at home so far.
    pub fn moves_into_workspace(&self) -> bool {
        self.in_workspace() && self.existing.as_ref().is_some_and(|it| !it.in_workspace())
    }

    /// The project that it will be limited to.
    pub fn workspace(&self) -> Option<&str> {
        let is_global = (self.existing.as_ref()).is_some_and(|it| it.workspaces.is_empty());
        self.source().project.as_deref().filter(|_| !is_global)
    }

    pub fn parts_from(&self, host: &Host) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |it| it.source.host == host)
    }

    pub fn is_from(&self, host: &Host) -> bool {
        self.parts_from(host).next().is_some()
    }

    pub fn source(&self) -> &Source {
        &self.parts[0].source
    }

    pub fn stay(&mut self, reason: impl Into<String>) {
        self.action = ImportAction::Stay;
        self.reason = Some(reason.into());
    }

    pub fn new(part: Part) -> Self {
        Self {
            key: part.source.key(),
            action: ImportAction::Add,
            reason: None,
            name: part.source.name.clone(),
            entry: part.source.entry.clone(),
            backend: None,
            existing: None,
            dropped: Vec::new(),
            secrets: Vec::new(),
            parts: vec![part],
        }
    }

    /// Takes in the same server from another entry. Profiles keep it off where it was off.
    fn absorb(&mut self, other: Self) {
        let in_workspace = self.in_workspace() || other.in_workspace();
        if other.is_enabled() && !self.is_enabled() {
            (self.entry, self.backend) = (other.entry, other.backend);
        }
        if in_workspace {
            self.entry["inWorkspace"] = true.into();
        }
        self.parts.extend(other.parts);
        let new_keys: Vec<_> = other
            .dropped
            .into_iter()
            .filter(|key| !self.dropped.contains(key))
            .collect();
        self.dropped.extend(new_keys);
    }

    /// Lets each entry get its own switch back, where the backend's says something else.
    fn settle_switches(&mut self) {
        let ends_enabled = self.ends_enabled();
        for part in &mut self.parts {
            match (part.rules.is_off_in_entry(), ends_enabled) {
                (true, true) => _ = part.extras.insert("disabled".to_owned(), true.into()),
                (true, false) => part.rules.leave_switch_to_backend(),
                (false, false) => part.extras.extend(
                    ["enabled", "disabled"]
                        .map(|key| (key.to_owned(), part.source.entry[key].clone())),
                ),
                (false, true) => {}
            }
        }
    }
}

impl Hosts {
    pub(super) fn moves(
        &self,
        request: &ImportRequest,
        settings: &Settings,
    ) -> Result<(Vec<Move>, HostRules), HostError> {
        let (mut moves, mut hosts) = (Vec::<Move>::new(), HostRules::new());
        for id in &request.hosts {
            let host = Host::with_id(id)?;
            if hosts.iter().any(|(earlier, _)| *earlier == host) {
                continue;
            }
            let file = HostFile::open(&self.file_of(host))?;
            self.check_connectable(host, &file)?;
            let sources = self.sources(host, &file)?;
            let rules = self.rules(host, &file, &sources, request.project.as_deref());
            for source in sources {
                let new = self.move_of(source, &rules);
                // Twins in one host are two processes, each with its own state.
                match moves
                    .iter_mut()
                    .find(|earlier| !earlier.is_from(host) && self.same_server(earlier, &new))
                {
                    Some(earlier) => earlier.absorb(new),
                    None => moves.push(new),
                }
            }
            hosts.push((host, rules));
        }
        let mut taken = self.config.entry_names()?;
        taken.extend(settings.backends.iter().filter_map(|it| it.prefix.clone()));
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
            } else if let Some(existing) = self.existing_backend(server, settings) {
                settle_on(server, existing);
            } else {
                server.name = free_name(server.source(), &taken);
                taken.push(server.name.clone());
            }
            server.settle_switches();
        }
        keep_shared_backends(&mut moves);
        Ok((moves, hosts))
    }

    fn move_of(&self, source: Source, rules: &Rules) -> Move {
        let rules = rules.of(&source, self.environment.home());
        let translated = match source.obstacle.as_ref().or(rules.obstacle.as_ref()) {
            Some(obstacle) => Err(obstacle.clone()),
            None => to_router(&source, &self.environment),
        };
        let is_off_by_rule = rules.is_off() && !rules.is_off_in_entry();
        let mut server = Move::new(Part {
            source,
            extras: Map::new(),
            rules,
        });
        match translated {
            Err(reason) => server.stay(reason),
            Ok(translated) => {
                (server.entry, server.dropped) = (translated.entry, translated.dropped);
                server.parts[0].extras = translated.extras;
                if is_off_by_rule {
                    server.entry["enabled"] = false.into();
                }
                match Entry::from_json(&server.name, &server.entry) {
                    Ok(backend) => server.backend = Some(backend),
                    Err(error) => server.stay(format!("the router cannot use its entry: {error}")),
                }
            }
        }
        server
    }
}

/// Lets an existing backend take the server's place, unless a host would lose the server by it.
fn settle_on(server: &mut Move, existing: &Entry) {
    let name = &existing.name;
    let shut_out = server
        .parts
        .iter()
        .map(|part| part.source.host)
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

/// A project's server does not replace the user's if both have become one backend.
pub(super) fn keep_shared_backends(moves: &mut [Move]) {
    let in_projects: Vec<_> = (moves.iter().filter(|server| server.is_moving()))
        .filter_map(|server| Some((server.name.clone(), server.source().project.clone()?)))
        .collect();
    for (backend, project) in in_projects {
        let same = moves.iter_mut().filter(|server| server.name == backend);
        for part in same.flat_map(|server| &mut server.parts) {
            part.rules.keep_in(&project);
        }
    }
}

/// Its prefix is free too, or the approvals of another server's tools could come to mean its own.
fn free_name(source: &Source, taken: &[String]) -> String {
    let folder = source.project.as_deref().and_then(folder_name);
    let qualified = format!(
        "{:.60}-{:.30}",
        source.name,
        folder.unwrap_or(source.host.id)
    );
    let numbered = (2..).map(|number| format!("{qualified}-{number}"));
    let mut names = [source.name.clone(), qualified.clone()]
        .into_iter()
        .chain(numbered);
    let is_free = |name: &String| taken.iter().all(|it| tool_prefix(it) != tool_prefix(name));
    names.find(is_free).unwrap_or_default()
}

pub(super) fn folder_name(project: &str) -> Option<&str> {
    project.rsplit(['/', '\\']).find(|part| !part.is_empty())
}
