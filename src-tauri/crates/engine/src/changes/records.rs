//! For each server, the meanings that were accepted and those that wait. No I/O.

use std::collections::BTreeMap;
use std::sync::Arc;

use mcp_router_config::{Backend, Entry};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Digest;
use crate::wire::Json;

/// No tool has this name.
pub(super) const INSTRUCTIONS: &str = "";
/// A server may list a tool differently in each workspace.
const MEANINGS_KEPT: usize = 16;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Records {
    /// By name.
    pub servers: BTreeMap<String, Arc<Record>>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record {
    /// Finds the server again after it was renamed by hand.
    launch: String,
    /// Names the file with the texts, which only a difference needs.
    pub(super) texts: String,
    pub(super) is_projects: bool,
    /// By tool, the latest last. A tool that is removed stays, lest it come back as new.
    pub(super) accepted: BTreeMap<String, Vec<Digest>>,
    pub(super) waiting: BTreeMap<String, Digest>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    Accepted,
    Waiting { was_read_only: bool },
}

/// One tool of a list.
#[derive(Clone, Copy)]
pub(crate) struct Seen<'a> {
    pub name: &'a str,
    pub digest: Digest,
    pub definition: &'a RawValue,
}

/// A list that has made a difference to the records.
pub(super) struct Sighting {
    pub server: String,
    launch: String,
    is_projects: bool,
    is_fresh: bool,
    pub items: Vec<(String, Digest, Json)>,
}

impl Sighting {
    pub fn new<'a>(entry: &Entry, items: impl Iterator<Item = Seen<'a>>, is_fresh: bool) -> Self {
        let own = |seen: Seen| {
            (
                seen.name.to_owned(),
                seen.digest,
                seen.definition.to_owned(),
            )
        };
        Self {
            server: entry.name.clone(),
            launch: entry.backend().launch_fingerprint(),
            is_projects: entry.project_folder().is_some(),
            is_fresh,
            items: items.map(own).collect(),
        }
    }
}

impl Record {
    pub fn standing_of(&self, tool: &str, digest: Digest) -> Standing {
        let accepted = self.accepted.get(tool).map_or(&[][..], Vec::as_slice);
        if accepted.contains(&digest) {
            return Standing::Accepted;
        }
        let was_read_only = accepted.last().is_some_and(|it| it.is_read_only());
        Standing::Waiting { was_read_only }
    }

    /// What waits for a tool once it has been seen with this meaning.
    ///
    /// Another engine may have a newer list than one from the cache, so that only fills a gap.
    fn waiting_after(&self, tool: &str, digest: Digest, is_fresh: bool) -> Option<Digest> {
        let seen = (self.standing_of(tool, digest) != Standing::Accepted).then_some(digest);
        let before = self.waiting.get(tool).copied().filter(|_| !is_fresh);
        before.or(seen)
    }

    pub(super) fn accept(&mut self, tool: &str, digest: Digest) {
        let accepted = self.accepted.entry(tool.to_owned()).or_default();
        accepted.retain(|it| *it != digest);
        accepted.push(digest);
        accepted.drain(..accepted.len().saturating_sub(MEANINGS_KEPT));
        if self.waiting.get(tool) == Some(&digest) {
            self.waiting.remove(tool);
        }
    }

    pub(super) fn digests(&self) -> impl Iterator<Item = &Digest> {
        self.accepted
            .values()
            .flatten()
            .chain(self.waiting.values())
    }
}

impl Records {
    pub fn of(&self, server: &Backend) -> Option<&Arc<Record>> {
        let renamed = || self.launched_as(&server.launch_fingerprint());
        self.servers.get(&server.name).or_else(renamed)
    }

    fn launched_as(&self, launch: &str) -> Option<&Arc<Record>> {
        self.servers.values().find(|record| record.launch == launch)
    }

    /// Whether [`take_in`](Self::take_in) would, without the cost of a [`Sighting`].
    pub fn would_change<'a>(
        &self,
        server: &Backend,
        mut items: impl Iterator<Item = Seen<'a>>,
        is_fresh: bool,
    ) -> bool {
        let Some(record) = self.servers.get(&server.name) else {
            // An empty list, as before a sign-in, is no first list.
            return items.any(|seen| seen.name != INSTRUCTIONS);
        };
        let differs = |Seen { name, digest, .. }| {
            record.waiting_after(name, digest, is_fresh).as_ref() != record.waiting.get(name)
        };
        items.any(differs) || is_fresh && record.launch != server.launch_fingerprint()
    }

    pub fn take_in(&mut self, seen: &Sighting) {
        let known = (self.servers.get(&seen.server)).or_else(|| self.launched_as(&seen.launch));
        let (is_first, mut record) = (
            known.is_none(),
            Record::clone(&known.cloned().unwrap_or_default()),
        );
        for (tool, digest, _) in &seen.items {
            match record.waiting_after(tool, *digest, seen.is_fresh) {
                _ if is_first => record.accept(tool, *digest),
                Some(waiting) => _ = record.waiting.insert(tool.clone(), waiting),
                None => _ = record.waiting.remove(tool),
            }
        }
        if is_first {
            record.texts.clone_from(&seen.launch);
        }
        (record.launch, record.is_projects) = (seen.launch.clone(), seen.is_projects);
        self.servers.insert(seen.server.clone(), Arc::new(record));
    }
}
