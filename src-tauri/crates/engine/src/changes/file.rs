//! The records on disk, which every engine of a router.json adds to. They are no cache.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mcp_router_config::{
    ChangePolicy, ConfigError, Paths, Redactor, ServerChanges, Settings, jsonc, lock_file,
    remove_file, write_atomically,
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::meaning::meaning_of;
use super::records::{INSTRUCTIONS, Record, Records, Sighting};
use super::{Digest, ToolChange};
use crate::config_path::name_for;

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

    /// Those of the servers in these settings, and of projects' servers.
    pub fn waiting(&self, settings: &Settings) -> Vec<ToolChange> {
        if settings.tool_changes() == ChangePolicy::Off {
            return Vec::new();
        }
        let records: Records = read(&self.path());
        let own = (settings.backends.iter()).filter_map(|it| Some((&it.name, records.of(it)?)));
        let of_projects = records.servers.iter().filter(|(_, it)| it.is_projects);
        let mut changes = Vec::new();
        for (server, record) in own.chain(of_projects).filter(|it| !it.1.waiting.is_empty()) {
            let texts: Texts = read(&self.texts_of(record));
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
                let by_entry = settings
                    .backend(&change.server)
                    .and_then(|it| records.of(it));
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
            return Ok(read(&self.path()));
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
        let name = format!("tools-{}.json", name_for(&self.paths.config_file));
        self.paths.data_dir.join(name)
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
        let mut texts: Texts = read(&path);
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
        let path = self.path();
        let write = || {
            let _lock = lock_file(&path)?;
            let mut records = read(&path);
            change(&mut records)?;
            write_atomically(&path, serde_json::to_vec(&records)?)?;
            Ok(records)
        };
        write().map_err(|source| ConfigError::Write { path, source })
    }
}

fn read<T: DeserializeOwned + Default>(path: &Path) -> T {
    serde_json::from_slice(&std::fs::read(path).unwrap_or_default()).unwrap_or_default()
}
