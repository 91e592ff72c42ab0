//! For each server, the meanings that were accepted and those that wait. No I/O.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mcp_router_config::Entry;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest as _, Sha256};

use super::Digest;
use crate::wire::Json;

/// No tool has this name.
pub(super) const INSTRUCTIONS: &str = "";
/// More than the workspaces whose lists are kept, since a server may word a tool differently in each.
const MEANINGS_KEPT: usize = 80;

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
    pub(super) project: Option<PathBuf>,
    /// By tool, the latest last. A tool that is removed stays, lest it come back as new.
    pub(super) accepted: BTreeMap<String, Vec<Digest>>,
    pub(super) waiting: BTreeMap<String, Digest>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    Accepted,
    Waiting { was_read_only: bool },
}

/// How much a list has to say.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// The server has just said something new, which replaces or withdraws what waits.
    Fresh,
    /// A host uses it. Another engine may have a newer one, so it only adds to what waits.
    InUse,
    /// It may be a long-closed workspace's, and counts only as a first list.
    Stored,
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
    project: Option<PathBuf>,
    source: Source,
    pub items: Vec<(String, Digest, Json)>,
}

impl Sighting {
    pub fn new<'a>(entry: &Entry, items: impl Iterator<Item = Seen<'a>>, source: Source) -> Self {
        let own = |seen: Seen| {
            (
                seen.name.to_owned(),
                seen.digest,
                seen.definition.to_owned(),
            )
        };
        Self {
            server: entry.name.clone(),
            launch: launch_of(entry),
            project: entry.project_folder().map(Path::to_owned),
            source,
            items: items.map(own).collect(),
        }
    }
}

impl Record {
    pub fn standing_of(&self, tool: &str, digest: Digest) -> Standing {
        let accepted = self.accepted.get(tool).map_or(&[][..], Vec::as_slice);
        if accepted.contains(&digest) || digest == Digest::NOTHING {
            return Standing::Accepted;
        }
        let was_read_only = accepted.last().is_some_and(|it| it.is_read_only());
        Standing::Waiting { was_read_only }
    }

    /// What waits for a tool once it has been seen with this meaning.
    fn waiting_after(&self, tool: &str, digest: Digest, source: Source) -> Option<Digest> {
        let seen = (self.standing_of(tool, digest) != Standing::Accepted).then_some(digest);
        match source {
            Source::Fresh => seen,
            Source::InUse => self.waiting.get(tool).copied().or(seen),
            Source::Stored => self.waiting.get(tool).copied(),
        }
    }

    /// An empty list is no first list, and the first tools after it are trusted.
    fn awaits_first_tools(&self) -> bool {
        self.accepted.keys().all(|name| name == INSTRUCTIONS)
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
    pub fn of(&self, server: &Entry) -> Option<&Arc<Record>> {
        let renamed = || self.launched_as(&launch_of(server));
        self.servers.get(&server.name).or_else(renamed)
    }

    fn launched_as(&self, launch: &str) -> Option<&Arc<Record>> {
        self.servers.values().find(|record| record.launch == launch)
    }

    /// Whether [`take_in`](Self::take_in) would, without the cost of a [`Sighting`].
    pub fn would_change<'a>(
        &self,
        server: &Entry,
        mut items: impl Iterator<Item = Seen<'a>>,
        source: Source,
    ) -> bool {
        let Some(record) = self.servers.get(&server.name) else {
            return true;
        };
        let awaits_first_tools = record.awaits_first_tools();
        let differs = |Seen { name, digest, .. }| {
            awaits_first_tools && name != INSTRUCTIONS
                || record.waiting_after(name, digest, source).as_ref() != record.waiting.get(name)
        };
        match source {
            Source::Stored if !awaits_first_tools => false,
            _ => {
                items.any(differs) || source == Source::Fresh && record.launch != launch_of(server)
            }
        }
    }

    pub fn take_in(&mut self, seen: &Sighting) {
        let known = (self.servers.get(&seen.server)).or_else(|| self.launched_as(&seen.launch));
        let mut record = known.map_or_else(Record::default, |known| Record::clone(known));
        let (is_first, awaits_first_tools) = (known.is_none(), record.awaits_first_tools());
        for (tool, digest, _) in &seen.items {
            match record.waiting_after(tool, *digest, seen.source) {
                _ if is_first || awaits_first_tools && tool != INSTRUCTIONS => {
                    record.accept(tool, *digest)
                }
                Some(waiting) => _ = record.waiting.insert(tool.clone(), waiting),
                None => _ = record.waiting.remove(tool),
            }
        }
        if is_first {
            record.texts.clone_from(&seen.launch);
        }
        (record.launch, record.project) = (seen.launch.clone(), seen.project.clone());
        self.servers.insert(seen.server.clone(), Arc::new(record));
    }
}

/// In another project the same command runs other code, so there only the name, with its folder, counts.
fn launch_of(entry: &Entry) -> String {
    match entry.project_folder() {
        Some(_) => hex::encode(&Sha256::digest(&entry.name)[..16]),
        None => entry.backend().launch_fingerprint(),
    }
}
