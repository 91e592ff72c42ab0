//! The servers in a host's file, read and written in the usual shape.
//!
//! A `project` is a folder for which Claude Code keeps servers in its global file.

use serde_json::Value;

use super::HostFile;
use crate::shape::Shape;
use crate::{Host, HostError};

/// An entry as the file has it.
struct Written<'a> {
    name: &'a str,
    path: Vec<String>,
    shape: &'static Shape,
    entry: &'a Value,
}

impl HostFile {
    /// By name, with the router's own entry.
    pub fn servers(
        &self,
        host: &Host,
        project: Option<&str>,
    ) -> Result<Vec<(String, Value)>, HostError> {
        let section = section(host, project);
        if host.shape.is_list {
            self.list(&section)?;
        } else {
            self.object(&section)?;
        }
        let written = self.written(host, project).into_iter();
        let servers = written.filter(|it| !it.shape.is_builtin(it.entry));
        Ok(servers
            .map(|it| (it.name.to_owned(), it.shape.to_usual(it.name, it.entry)))
            .collect())
    }

    pub fn server(&self, host: &Host, project: Option<&str>, name: &str) -> Option<Value> {
        let found = self.find(host, project, name)?;
        Some(found.shape.to_usual(name, found.entry))
    }

    /// An entry as it would be written, if it were new.
    pub fn spell(&self, host: &Host, name: &str, entry: &Value) -> Value {
        let later = self.later_section(host, None);
        later
            .map_or(host.shape, |(_, shape)| shape)
            .to_own(name, entry)
    }

    /// Of an entry that is there, only the keys that differ are touched.
    pub fn set_server(&mut self, host: &Host, project: Option<&str>, name: &str, entry: &Value) {
        let Some(old) = self.find(host, project, name) else {
            return self.add_server(host, project, name, entry);
        };
        let (before, after) = (old.entry.clone(), old.shape.to_own(name, entry));
        let place = old.path;
        let path = |key| [steps(&place), vec![key]].concat();
        for (key, value) in after.as_object().into_iter().flatten() {
            self.set(&path(key), value);
        }
        for (key, _) in before.as_object().into_iter().flatten() {
            if after.get(key).is_none() {
                self.remove(&path(key));
            }
        }
    }

    pub fn remove_server(&mut self, host: &Host, project: Option<&str>, name: &str) {
        if let Some(place) = self.find(host, project, name).map(|found| found.path) {
            self.remove(&steps(&place));
        }
    }

    /// The project and the name of each entry that shares its name with another.
    pub fn repeated_servers(&self, host: &Host) -> Vec<(Option<String>, String)> {
        let written = self.written(host, None);
        let mut names = std::collections::HashSet::new();
        let twins = written.iter().filter(|it| !names.insert(it.name));
        let mut repeated: Vec<_> = twins.map(|it| (None, it.name.to_owned())).collect();
        for path in self.repeated_keys() {
            match steps(&path)[..] {
                ["projects", project, key, name] if key == host.servers_key => {
                    repeated.push((Some(project.to_owned()), name.to_owned()));
                }
                [.., name] if written.iter().any(|it| it.path == path) => {
                    repeated.push((None, name.to_owned()));
                }
                _ => {}
            }
        }
        repeated
    }

    fn add_server(&mut self, host: &Host, project: Option<&str>, name: &str, entry: &Value) {
        let (section, shape) =
            (self.later_section(host, project)).unwrap_or((section(host, project), host.shape));
        let entry = shape.to_own(name, entry);
        if shape.is_list {
            let list = self.get(&section).and_then(Value::as_array);
            let longer = list.into_iter().flatten().cloned().chain([entry]).collect();
            self.set(&section, &longer);
        } else {
            self.set(&[section, vec![name]].concat(), &entry);
        }
    }

    fn find(&self, host: &Host, project: Option<&str>, name: &str) -> Option<Written<'_>> {
        self.written(host, project)
            .into_iter()
            .rfind(|it| it.name == name)
    }

    fn written(&self, host: &Host, project: Option<&str>) -> Vec<Written<'_>> {
        let mut written = self.written_in(&section(host, project), host.shape);
        if let Some((section, shape)) = self.later_section(host, project) {
            // Settings for all servers stand beside that section too.
            written.retain(|it| it.entry["type"].is_string());
            written.extend(self.written_in(&section, shape));
        }
        written
    }

    fn written_in(&self, section: &[&str], shape: &'static Shape) -> Vec<Written<'_>> {
        let written = |step: &str, name, entry| Written {
            name,
            path: section
                .iter()
                .copied()
                .chain([step])
                .map(str::to_owned)
                .collect(),
            shape,
            entry,
        };
        match self.get(section) {
            Some(Value::Object(entries)) => entries
                .iter()
                .map(|(name, entry)| written(name, name.as_str(), entry))
                .collect(),
            // An item without a name refers to a definition somewhere else.
            Some(Value::Array(items)) if shape.is_list => (items.iter().enumerate())
                .filter_map(|(index, item)| {
                    Some(written(&index.to_string(), item["name"].as_str()?, item))
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Where a later version of the host keeps its servers, if the file is written for that one.
    fn later_section<'a>(
        &self,
        host: &Host,
        project: Option<&'a str>,
    ) -> Option<(Vec<&'a str>, &'static Shape)> {
        let (key, shape) = host.shape.later?;
        let section = [section(host, project), vec![key]].concat();
        let members = self.get(&section)?.as_object()?;
        // A server of that name would have a `type` or a switch.
        members
            .values()
            .all(Value::is_object)
            .then_some((section, shape))
    }
}

fn section<'a>(host: &Host, project: Option<&'a str>) -> Vec<&'a str> {
    let project = project
        .into_iter()
        .flat_map(|project| ["projects", project]);
    project.chain([host.servers_key]).collect()
}

pub(crate) fn steps(place: &[String]) -> Vec<&str> {
    place.iter().map(String::as_str).collect()
}
