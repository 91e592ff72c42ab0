//! What the `router` entry says, and writing it into a host's file.

use serde_json::{Value, json};

use crate::connection::words;
use crate::file::HostFile;
use crate::{ENTRY_NAME, Host, HostError, Hosts};

impl Hosts {
    /// The entry that `connect` would write, or the error that it would meet.
    pub fn plan_connect(&self, host: &Host) -> Result<Value, HostError> {
        let file = HostFile::open(&self.file_of(host))?;
        self.check_connectable(host, &file)?;
        Ok(file.spell(host, ENTRY_NAME, &self.entry_for(host, &file)))
    }

    pub(crate) fn check_connectable(&self, host: &Host, file: &HostFile) -> Result<(), HostError> {
        file.servers(host, None)?;
        let is_in_use =
            |older: &&str| !file.path.exists() && file.path.with_file_name(older).exists();
        if let Some(older) = host.supersedes.filter(is_in_use) {
            let cause = format!(
                "{} would stop reading {older}, so convert that first",
                host.name
            );
            return Err(HostError::Write {
                path: file.path.clone(),
                source: std::io::Error::other(cause),
            });
        }
        match file.server(host, None, ENTRY_NAME) {
            Some(entry) if !self.starts_router(&entry) => Err(HostError::NameTaken {
                path: file.path.clone(),
            }),
            _ => Ok(()),
        }
    }

    /// Adds the entry or brings it up to date.
    pub(crate) fn add_entry(&self, host: &Host, file: &mut HostFile) -> Result<(), HostError> {
        self.check_connectable(host, file)?;
        for &(key, value) in host.required {
            if file.get(&[key]).is_none() {
                file.set(&[key], &value.into());
            }
        }
        file.set_server(host, None, ENTRY_NAME, &self.entry_for(host, file));
        Ok(())
    }

    /// In the usual shape. Keys that the user added or changed stay, but for a switch that is off.
    fn entry_for(&self, host: &Host, file: &HostFile) -> Value {
        let new = || {
            if host.typed {
                json!({ "type": "stdio" })
            } else {
                json!({})
            }
        };
        let mut entry = file.server(host, None, ENTRY_NAME).unwrap_or_else(new);
        let config = self.config.path().to_string_lossy();
        let mut args = ["-c", &config, "--launch-app"].map(str::to_owned).to_vec();
        args.extend(profile_flag(&words(&entry)).iter().cloned());
        entry["command"] = self.binary.to_string_lossy().into();
        entry["args"] = args.into();
        if let Some(entry) = entry.as_object_mut() {
            for &(key, limit) in host.waits {
                entry.entry(key).or_insert(limit.into());
            }
            entry.retain(|key, value| match key.as_str() {
                "disabled" => *value != true,
                "enabled" => *value != false,
                _ => true,
            });
        }
        entry
    }
}

/// Without it, a repaired entry would show its host what the profile hides.
fn profile_flag(words: &[String]) -> &[String] {
    let flag =
        words
            .iter()
            .enumerate()
            .find_map(|(at, word)| match word.strip_prefix("--profile")? {
                "" => words.get(at..at + 2),
                rest => rest.starts_with('=').then(|| &words[at..=at]),
            });
    flag.unwrap_or_default()
}
