//! Remembering where imported servers came from, so that they can be put back.
//!
//! The record holds no copy of an entry. What goes back is made from router.json as it is then,
//! with the user's later edits and current tokens.

use std::path::{Path, PathBuf};

use mcp_router_config::jsonc::for_each_string;
use mcp_router_config::{
    Backend, EditError, Entry, EntryError, ServerChanges, Settings, read_json_or_default,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::carried::write_record;
use super::sources::Source;
use crate::connection::real;
use crate::dialect::to_host;
use crate::{Host, HostError, Hosts};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Origin {
    config_file: String,
    host: String,
    pub project: Option<String>,
    /// Its name in the host's file.
    pub name: String,
    /// Empty once another server has taken the name.
    backend: String,
    /// Finds the backend again after it has been renamed by hand.
    fingerprint: String,
    pub(super) extras: Map<String, Value>,
    /// Its host's rules moved with it, which they did not in the first release.
    #[serde(default)]
    pub(super) has_rules: bool,
}

impl Origin {
    pub(super) fn new(
        source: &Source,
        extras: &Map<String, Value>,
        backend: &Backend,
        config_file: &Path,
    ) -> Self {
        Self {
            config_file: real(config_file).display().to_string(),
            host: source.host.id.to_owned(),
            project: source.project.clone(),
            name: source.name.clone(),
            backend: backend.name.clone(),
            fingerprint: backend.launch_fingerprint(),
            extras: extras.clone(),
            has_rules: true,
        }
    }

    fn place(&self) -> (&str, &str, Option<&str>, &str) {
        (
            &self.config_file,
            &self.host,
            self.project.as_deref(),
            &self.name,
        )
    }

    pub(super) fn backend_in<'s>(&self, settings: &'s Settings) -> Option<&'s Entry> {
        self.find(settings.entries(), Entry::backend)
    }

    /// How it starts counts for more than its name, which another server may have taken.
    fn find<'a, T>(&self, servers: &'a [T], backend: fn(&T) -> &Backend) -> Option<&'a T> {
        let likeness = |server: &T| {
            let server = backend(server);
            let starts_alike = server.launch_fingerprint() == self.fingerprint;
            (starts_alike, server.name == self.backend)
        };
        let best = servers.iter().rev().max_by_key(|server| likeness(server));
        best.filter(|server| likeness(server) != (false, false))
    }
}

impl Hosts {
    /// The names of the servers that were imported from a host, and that the router still has.
    pub(crate) fn imported_names(&self, host: &Host) -> Vec<String> {
        self.names_of_imports(host, true)
    }

    /// The imported servers that router.json no longer has under their name or with their command.
    pub fn lost_imports(&self, host: &Host) -> Vec<String> {
        self.names_of_imports(host, false)
    }

    fn names_of_imports(&self, host: &Host, found: bool) -> Vec<String> {
        let mut origins = self.origins_in(host);
        if !origins.is_empty() {
            let loaded = self.config.load_settings_or_default().unwrap_or_default();
            origins.retain(|origin| origin.backend_in(&loaded.settings).is_some() == found);
        }
        origins.into_iter().map(|origin| origin.name).collect()
    }

    pub(super) fn follow_with_origins(&self, changes: &ServerChanges) -> Result<(), HostError> {
        let (before, config_file) = (self.origins(), real(self.config.path()));
        let follow = |mut origin: Origin| {
            if Path::new(&origin.config_file) != config_file {
                return Some(origin);
            }
            match origin.find(&changes.servers, |server| &server.before) {
                Some(server) => {
                    let after = server.after.as_ref()?;
                    origin.backend.clone_from(&after.name);
                    origin.fingerprint = after.launch_fingerprint();
                }
                None => {
                    let renamed = changes.servers.iter().flat_map(|it| &it.after);
                    if (changes.added.iter().chain(renamed)).any(|it| it.name == origin.backend) {
                        origin.backend.clear();
                    }
                }
            }
            Some(origin)
        };
        let after: Vec<_> = before.iter().cloned().filter_map(follow).collect();
        if after == before {
            return Ok(());
        }
        self.save_origins(&after)
    }

    /// The names and backends of the servers whose rules moved with them.
    pub(super) fn imported_with_rules<'s>(
        &self,
        host: &Host,
        settings: &'s Settings,
    ) -> Vec<(String, &'s Entry)> {
        let origins = self.origins_in(host).into_iter().filter(|it| it.has_rules);
        origins
            .filter_map(|origin| Some((origin.name.clone(), origin.backend_in(settings)?)))
            .collect()
    }

    pub(super) fn has_imports_without_rules(&self, host: &Host) -> bool {
        self.origins_in(host).iter().any(|origin| !origin.has_rules)
    }

    /// The imported servers in the host's spelling, with their tokens in plain text.
    pub(crate) fn returning_entries(&self, host: &Host) -> Result<Vec<(Origin, Value)>, HostError> {
        let config = self.config.load_settings_or_default()?.settings;
        let mut entries = Vec::new();
        for origin in self.origins_in(host) {
            let Some(backend) = origin.backend_in(&config) else {
                continue;
            };
            if backend.sandbox().is_some() {
                let message = format!(
                    "cannot put {:?} back, so nothing was changed: {} would run it without its \"sandbox\"; switch that off first",
                    origin.name, host.name
                );
                let at = vec!["sandbox".to_owned()];
                return Err(EditError::from(EntryError { at, message }).into());
            }
            let mut entry = self.config.entry(&backend.name)?;
            let mut revealed = Ok(());
            for_each_string(&mut entry, &mut |text| {
                if revealed.is_ok() {
                    revealed = self.keyring.reveal(text).map(|plain| *text = plain);
                }
            });
            revealed.map_err(|source| HostError::PutBack {
                name: origin.name.clone(),
                source,
            })?;
            let entry = to_host(
                host,
                &entry,
                &origin.extras,
                origin.project.as_deref(),
                self.environment.home(),
            );
            entries.push((origin, entry));
        }
        Ok(entries)
    }

    pub(super) fn record_origins(&self, new: Vec<Origin>) -> Result<(), HostError> {
        if new.is_empty() {
            return Ok(());
        }
        let mut origins = self.origins();
        origins.retain(|old| !new.iter().any(|new| new.place() == old.place()));
        origins.extend(new);
        self.save_origins(&origins)
    }

    /// New backends are about to get these names, so an older record must not lead to them.
    pub(super) fn release_names(&self, names: &[&String]) -> Result<(), HostError> {
        let (mut origins, config_file) = (self.origins(), real(self.config.path()));
        let stale = origins.iter_mut().filter(|origin| {
            Path::new(&origin.config_file) == config_file && names.contains(&&origin.backend)
        });
        let mut changed = false;
        for origin in stale {
            origin.backend.clear();
            changed = true;
        }
        if changed {
            self.save_origins(&origins)?;
        }
        Ok(())
    }

    pub(super) fn forget_origins(&self, host: &Host) -> Result<(), HostError> {
        let (forgotten, kept): (Vec<_>, Vec<_>) = self
            .origins()
            .into_iter()
            .partition(|origin| self.is_from(host, origin));
        if forgotten.is_empty() {
            Ok(())
        } else {
            self.save_origins(&kept)
        }
    }

    pub(crate) fn origins_file(&self) -> PathBuf {
        self.data_dir.join("imported.json")
    }

    fn is_from(&self, host: &Host, origin: &Origin) -> bool {
        origin.host == host.id && Path::new(&origin.config_file) == real(self.config.path())
    }

    pub(super) fn origins_in(&self, host: &Host) -> Vec<Origin> {
        self.origins()
            .into_iter()
            .filter(|origin| self.is_from(host, origin))
            .collect()
    }

    fn origins(&self) -> Vec<Origin> {
        read_json_or_default(&self.origins_file())
    }

    fn save_origins(&self, origins: &[Origin]) -> Result<(), HostError> {
        write_record(&self.origins_file(), origins)
    }
}
