//! Deciding what becomes of each server: a new backend, one that exists, or nothing.

use mcp_router_config::{Entry, Settings, find_tokens, tool_prefix};
use serde_json::Map;

use super::moves::{HostRules, Move, Part};
use super::sources::Source;
use super::{ImportAction, ImportRequest};
use crate::dialect::to_router;
use crate::file::HostFile;
use crate::rules::Rules;
use crate::{Host, HostError, Hosts};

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
