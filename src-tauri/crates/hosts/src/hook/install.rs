//! Adding the prompt hook to a host's settings, and taking it out again.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::command::{Command, words};
use super::trust;
use crate::file::{HostFile, locate, steps};
use crate::table::{Hook, HookFormat};
use crate::{Connection, Host, HostError, Hosts};

impl Hosts {
    /// Installs or removes the hook, and leaves the user's other hooks alone.
    pub fn set_hook(&self, id: &str, on: bool) -> Result<(), HostError> {
        self.transaction(|| {
            let host = Host::with_id(id)?;
            self.write_hook(host, on)?;
            // Only here, where the user has asked for the hook. After a repair, the host asks them.
            if on {
                self.write_trust(host, true)?;
            }
            Ok(())
        })
    }

    fn write_trust(&self, host: &Host, on: bool) -> Result<(), HostError> {
        let (hook, file) = self.open_hooks(host)?;
        match hook.approval.and(self.own_hook(host, hook, &file)) {
            Some(place) => {
                let entry = file.get(&steps(&place)).filter(|_| on);
                trust::record(&self.file_of(host), &file.path, &place, entry)
            }
            None => Ok(()),
        }
    }

    /// The file that the hook goes into, once it is known that it can.
    pub fn check_hook(&self, host: &Host) -> Result<PathBuf, HostError> {
        Ok(self.open_hooks(host)?.1.path)
    }

    /// Why an installed hook cannot work. Connecting again repairs it.
    pub fn hook_fault(&self, host: &Host) -> Option<&'static str> {
        let (hook, file) = self.open_hooks(host).ok()?;
        let entry = file.get(&steps(&self.own_hook(host, hook, &file)?))?;
        match self.connection_of(&words(entry, cfg!(windows))?) {
            Connection::Moved => Some("names a program that is no longer there"),
            Connection::OtherConfig => Some("names another router.json"),
            _ => None,
        }
    }

    pub(crate) fn hook_file(&self, host: &Host) -> Option<PathBuf> {
        Some(locate(host.hook.as_ref()?.files, &self.environment))
    }

    pub(crate) fn has_hook(&self, host: &Host) -> bool {
        self.open_hooks(host)
            .is_ok_and(|(hook, file)| self.own_hook(host, hook, &file).is_some())
    }

    pub(crate) fn write_hook(&self, host: &Host, on: bool) -> Result<(), HostError> {
        let (hook, mut file) = self.open_hooks(host)?;
        let event = ["hooks", hook.event];
        let command = self
            .hook_command(host)
            .members(hook.on_windows, cfg!(windows));
        match self.own_hook(host, hook, &file) {
            Some(place) if on => {
                for (key, value) in &command {
                    file.set(&[steps(&place), vec![key]].concat(), value);
                }
            }
            Some(place) => {
                self.write_trust(host, false)?;
                // What held nothing but this hook goes with it.
                let mut path = steps(&place);
                if path.len() > 3 && is_alone(&file, &path) {
                    path.truncate(3);
                }
                if path.len() == 3 && is_alone(&file, &path) {
                    path.pop();
                }
                if path.len() == 2 && hook.format == HookFormat::Grouped && is_alone(&file, &path) {
                    path.pop();
                }
                file.remove(&path);
            }
            None if on => {
                let mut hooks = file.list(&event)?.cloned().unwrap_or_default();
                let mut own = Value::Object(command);
                own["timeout"] = hook.timeout.into();
                hooks.push(match hook.format {
                    HookFormat::Flat => own,
                    HookFormat::Grouped => {
                        own["type"] = "command".into();
                        json!({ "hooks": [own] })
                    }
                });
                if hook.format == HookFormat::Flat && file.get(&["version"]).is_none() {
                    file.set(&["version"], &1.into());
                }
                file.set(&event, &hooks.into());
            }
            None => {}
        }
        file.save().map(drop)
    }

    fn hook_command(&self, host: &Host) -> Command {
        Command {
            program: self.binary.to_string_lossy().into_owned(),
            host_id: host.id,
            config: self.config.path().to_string_lossy().into_owned(),
        }
    }

    fn open_hooks<'h>(&self, host: &'h Host) -> Result<(&'h Hook, HostFile), HostError> {
        let (hook, path) = host
            .hook
            .as_ref()
            .zip(self.hook_file(host))
            .ok_or(HostError::NoHook { host: host.name })?;
        let file = HostFile::open(&path)?;
        file.object(&["hooks"])?;
        file.list(&["hooks", hook.event])?;
        Ok((hook, file))
    }

    /// The place of the router's hook, wherever its program was when it was installed.
    fn own_hook(&self, host: &Host, hook: &Hook, file: &HostFile) -> Option<Vec<String>> {
        let command = self.hook_command(host);
        let is_own = |entry: &Value| command.is_in(entry);
        let entries = file.get(&["hooks", hook.event])?.as_array()?;
        entries.iter().enumerate().find_map(|(index, entry)| {
            let mut place = vec!["hooks".to_owned(), hook.event.to_owned(), index.to_string()];
            if !is_own(entry) {
                place.extend([
                    "hooks".to_owned(),
                    entry["hooks"]
                        .as_array()?
                        .iter()
                        .position(is_own)?
                        .to_string(),
                ]);
            }
            Some(place)
        })
    }
}

fn is_alone(file: &HostFile, path: &[&str]) -> bool {
    match file.get(&path[..path.len() - 1]) {
        Some(Value::Array(items)) => items.len() == 1,
        Some(Value::Object(object)) => object.len() == 1,
        _ => false,
    }
}
