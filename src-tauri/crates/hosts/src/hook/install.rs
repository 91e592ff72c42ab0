//! Adding the prompt hook to a host's settings, and taking it out again.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::connection::PROGRAM;
use crate::file::{HostFile, locate};
use crate::table::{Hook, HookFormat};
use crate::{Host, HostError, Hosts};

const TIMEOUT_SECONDS: u32 = 5;

impl Hosts {
    /// Installs or removes the hook, and leaves the user's other hooks alone.
    pub fn set_hook(&self, id: &str, on: bool) -> Result<(), HostError> {
        let _lock = self.lock()?;
        self.write_hook(Host::with_id(id)?, on)
    }

    /// The file that the hook goes into, once it is known that it can.
    pub fn check_hook(&self, host: &Host) -> Result<PathBuf, HostError> {
        Ok(self.open_hooks(host)?.1.path)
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
        let command = format!(
            "{} hook {} -c {}",
            quoted(&self.binary),
            host.id,
            quoted(self.config.path())
        );
        match self.own_hook(host, hook, &file) {
            Some(place) if on => {
                file.set(&[steps(&place), vec!["command"]].concat(), &command.into())
            }
            Some(place) => {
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
                hooks.push(match hook.format {
                    HookFormat::Flat => json!({ "command": command, "timeout": TIMEOUT_SECONDS }),
                    HookFormat::Grouped => {
                        json!({ "hooks": [{ "type": "command", "command": command, "timeout": TIMEOUT_SECONDS }] })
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
        let subcommand = format!(" hook {}", host.id);
        let is_own = |entry: &Value| {
            let program = entry["command"]
                .as_str()
                .and_then(|command| command.split_once(&subcommand));
            program.is_some_and(|(program, _)| {
                program.contains(PROGRAM) || program == quoted(&self.binary)
            })
        };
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

fn steps(place: &[String]) -> Vec<&str> {
    place.iter().map(String::as_str).collect()
}

fn is_alone(file: &HostFile, path: &[&str]) -> bool {
    match file.get(&path[..path.len() - 1]) {
        Some(Value::Array(items)) => items.len() == 1,
        Some(Value::Object(object)) => object.len() == 1,
        _ => false,
    }
}

/// A path as one word of the shell that runs the hook.
fn quoted(path: &Path) -> String {
    let path = path.to_string_lossy();
    if cfg!(windows) {
        // Forward slashes suit cmd, PowerShell and Git Bash alike.
        let path = path.replace('\\', "/");
        let is_plain = path
            .chars()
            .all(|c| c.is_alphanumeric() || "/:._-".contains(c));
        return if is_plain {
            path
        } else {
            format!("\"{path}\"")
        };
    }
    shlex::try_quote(&path).unwrap_or_default().into_owned()
}
