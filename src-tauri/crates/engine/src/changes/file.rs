//! The records on disk, which every engine of the user adds to. They are no cache.
//!
//! They belong to no one router.json, whose real path may change with every edit, as under Nix.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use mcp_router_config::{
    Allowances, ChangePolicy, ConfigError, Paths, Redactor, ServerChanges, Settings, jsonc,
    lock_file, read_json_or_default, remove_file, write_atomically,
};
use serde_json::Value;

use super::meaning::meaning_of;
use super::records::{INSTRUCTIONS, Record, Records, Sighting};
use super::{Digest, ToolChange};

type Texts = BTreeMap<Digest, Value>;

/// The changes to tools that wait for the user. It needs no engine. Every method blocks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ToolChanges {
    paths: Paths,
}

impl ToolChanges {
    pub fn new(paths: &Paths) -> Self {
        let paths = paths.clone();
        Self { paths }
    }

    /// An error if the records are there, and cannot be read.
    pub fn check(&self) -> Result<(), ConfigError> {
        self.records().map(drop)
    }

    /// Those of the servers in these settings, and of allowed projects' servers.
    pub fn waiting(&self, settings: &Settings) -> Vec<ToolChange> {
        if settings.tool_changes() == ChangePolicy::Off {
            return Vec::new();
        }
        let (records, allowances) = (
            self.records().unwrap_or_default(),
            Allowances::read(&self.paths),
        );
        let own = (settings.entries().iter()).filter_map(|it| Some((&it.name, records.of(it)?)));
        let is_allowed = |folder: &PathBuf| allowances.was_allowed(folder);
        let of_projects =
            (records.servers.iter()).filter(|(_, it)| it.project.as_ref().is_some_and(is_allowed));
        let mut changes = Vec::new();
        for (server, record) in own.chain(of_projects).filter(|it| !it.1.waiting.is_empty()) {
            let texts: Texts = read_json_or_default(&self.texts_of(record));
            changes.extend(record.waiting.iter().map(|(tool, digest)| {
                let before = record.accepted.get(tool).and_then(|all| all.last());
                let [before, after] =
                    [before, Some(digest)].map(|it| Some(texts.get(it?).unwrap_or(&Value::Null)));
                let tool = Some(tool.clone()).filter(|tool| tool != INSTRUCTIONS);
                ToolChange::new(server, tool, *digest, before, after.unwrap_or_default())
            }));
        }
        changes
    }

    /// Accepts what the user was shown. A tool that has changed again since goes on waiting.
    pub fn accept(&self, settings: &Settings, changes: &[ToolChange]) -> Result<(), ConfigError> {
        let accept = |records: &mut Records| {
            for change in changes {
                let by_entry = settings.entry(&change.server).and_then(|it| records.of(it));
                let record = by_entry.or(records.servers.get(&change.server)).cloned();
                if let (Some(mut record), Ok(digest)) = (record, change.id.parse()) {
                    let tool = change.tool.as_deref().unwrap_or(INSTRUCTIONS);
                    Arc::make_mut(&mut record).accept(tool, Digest(digest));
                    records.servers.insert(change.server.clone(), record);
                }
            }
            Ok(())
        };
        self.change(accept).map(drop)
    }

    /// A record follows its server through a rename, and goes with it.
    pub fn follow(&self, changes: &ServerChanges) -> Result<(), ConfigError> {
        let moved = changes.servers.iter();
        let moved =
            moved.filter(|it| it.after.as_ref().map(|it| &it.name) != Some(&it.before.name));
        let moved: Vec<_> = moved.collect();
        let follow = |records: &mut Records| {
            for server in &moved {
                let Some(record) = records.servers.remove(&server.before.name) else {
                    continue;
                };
                if let Some(after) = &server.after {
                    records.servers.insert(after.name.clone(), record);
                } else if records.servers.values().all(|it| it.texts != record.texts) {
                    remove_file(&self.texts_of(&record))?;
                }
            }
            Ok(())
        };
        if moved.is_empty() || !self.path().exists() {
            return Ok(());
        }
        self.change(follow).map(drop)
    }

    /// Gives the records as they are afterwards.
    pub(super) fn add(
        &self,
        sightings: &[Arc<Sighting>],
        redactor: &Redactor,
    ) -> Result<Records, ConfigError> {
        if sightings.is_empty() {
            return self.records();
        }
        self.change(|records| {
            sightings.iter().try_for_each(|sighting| {
                records.take_in(sighting);
                self.add_texts(records, sighting, redactor)
            })
        })
    }

    /// The file that changes whenever a record does.
    pub(crate) fn path(&self) -> PathBuf {
        self.paths.data_dir.join("tool-changes.json")
    }

    /// A damaged file is never taken for an empty one, which would trust whatever servers say now.
    fn records(&self) -> Result<Records, ConfigError> {
        let damaged =
            |_| io::Error::other("it is damaged; deleting it trusts every tool as it is now");
        let path = self.path();
        let records = match std::fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Records::default()),
            read => read.and_then(|bytes| serde_json::from_slice(&bytes).map_err(damaged)),
        };
        records.map_err(|source| ConfigError::Read { path, source })
    }

    fn texts_of(&self, record: &Record) -> PathBuf {
        self.path()
            .with_extension("")
            .join(format!("{}.json", record.texts))
    }

    fn add_texts(&self, records: &Records, seen: &Sighting, redactor: &Redactor) -> io::Result<()> {
        let record = &records.servers[&seen.server];
        let sharing = records
            .servers
            .values()
            .filter(|it| it.texts == record.texts);
        let wanted: BTreeSet<_> = sharing.flat_map(|it| it.digests()).collect();
        let path = self.texts_of(record);
        let mut texts: Texts = read_json_or_default(&path);
        for (_, digest, definition) in &seen.items {
            texts.entry(*digest).or_insert_with(|| {
                let mut meaning =
                    meaning_of(&serde_json::from_str(definition.get()).unwrap_or_default());
                // A server may quote its token.
                jsonc::for_each_string(&mut meaning, &mut |text| {
                    *text = redactor.mask(text).into_owned()
                });
                meaning
            });
        }
        texts.retain(|digest, _| wanted.contains(digest));
        write_atomically(&path, serde_json::to_vec(&texts)?)
    }

    fn change(
        &self,
        change: impl FnOnce(&mut Records) -> io::Result<()>,
    ) -> Result<Records, ConfigError> {
        let (path, unwritable) = (self.path(), |source| ConfigError::Write {
            path: self.path(),
            source,
        });
        let _lock = lock_file(&path).map_err(unwritable)?;
        let mut records = self.records()?;
        let written = change(&mut records)
            .and_then(|()| write_atomically(&path, serde_json::to_vec(&records)?));
        written.map(|()| records).map_err(unwritable)
    }
}
