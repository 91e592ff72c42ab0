//! Remembering what was written for a host's rules, so that it can be taken out again.

use std::path::{Path, PathBuf};

use mcp_router_config::{read_json_or_default, write_atomically};
use serde::{Deserialize, Serialize};

use super::profiles::ProfileEdits;
use crate::connection::real;
use crate::rules::Addition;
use crate::{Host, HostError, Hosts};

/// What was written for one host and one router.json. It is saved before what it describes.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Carried {
    config_file: String,
    host: String,
    pub profiles: Vec<String>,
    /// Which of those stands for the host's list of allowed servers.
    pub allowed_profile: Option<String>,
    /// What put the router on that list.
    pub admission: Option<Addition>,
    /// In the order in which they were made.
    pub additions: Vec<Addition>,
    /// The keys of the servers that the user has left in the host's file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left: Vec<String>,
}

impl Hosts {
    pub(super) fn carried(&self, host: &Host) -> Carried {
        let blank = self.nothing_carried(host);
        let all: Vec<Carried> = read_json_or_default(&self.carried_file());
        let own = all.into_iter().find(|it| it.is_for_the_same(&blank));
        own.unwrap_or(blank)
    }

    pub(super) fn nothing_carried(&self, host: &Host) -> Carried {
        Carried {
            config_file: real(self.config.path()).display().to_string(),
            host: host.id.to_owned(),
            ..Carried::default()
        }
    }

    pub(super) fn save_carried(&self, host: &Host, carried: Carried) -> Result<(), HostError> {
        if carried == self.carried(host) {
            return Ok(());
        }
        let mut all: Vec<Carried> = read_json_or_default(&self.carried_file());
        all.retain(|it| !it.is_for_the_same(&carried));
        all.extend(Some(carried).filter(|it| *it != self.nothing_carried(host)));
        write_record(&self.carried_file(), &all)
    }

    /// Notes the new profiles, and then makes the edits in one write.
    pub(super) fn write_profiles(&self, profiles: &ProfileEdits) -> Result<(), HostError> {
        for host in Host::all() {
            let made = profiles.made.iter().filter(|(own, _)| *own == host);
            let mut made = made.map(|(_, name)| name.clone()).peekable();
            if made.peek().is_some() {
                let mut carried = self.carried(host);
                carried.profiles.extend(made);
                carried.profiles.sort();
                carried.profiles.dedup();
                self.save_carried(host, carried)?;
            }
        }
        Ok(self.config.edit(&profiles.edits)?)
    }

    pub(crate) fn carried_file(&self) -> PathBuf {
        self.data_dir.join("imported-rules.json")
    }
}

impl Carried {
    fn is_for_the_same(&self, other: &Self) -> bool {
        (&self.config_file, &self.host) == (&other.config_file, &other.host)
    }
}

pub(super) fn write_record<T: Serialize>(path: &Path, items: &[T]) -> Result<(), HostError> {
    let written = serde_json::to_vec_pretty(items)
        .map_err(Into::into)
        .and_then(|bytes| write_atomically(path, bytes));
    written.map_err(|source| HostError::Write {
        path: path.to_owned(),
        source,
    })
}
