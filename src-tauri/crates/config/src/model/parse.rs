//! From the text of router.json to a [`Config`] and a list of problems.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::decode::{Decoded, decode};
use super::entry::decode_backend;
use super::names::separate_prefixes;
use crate::jsonc::{SyntaxError, Tree};
use crate::{
    Backend, Config, ConfigError, EntryError, MAX_CONFIG_BYTES, PluginChoice, Problem, Severity,
};

pub const MAX_BACKENDS: usize = 1000;
const MAX_WARNINGS: usize = 200;

/// The keys that hold servers, in a list or by name: the router's own, and pasted ones.
pub(crate) const SERVER_SECTIONS: [&str; 3] = ["backends", "mcpServers", "servers"];

/// A usable config, and what was wrong with the parts that it leaves out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loaded {
    pub config: Config,
    pub problems: Vec<Problem>,
}

/// Where a server's entry stands in the file.
pub(crate) struct Located<'a> {
    /// Empty if an entry of a list has none.
    pub name: &'a str,
    pub section: &'static str,
    /// The index in a list, or the key in an object.
    pub step: String,
    pub entry: &'a Value,
}

pub(crate) fn entries(root: &Map<String, Value>) -> Vec<Located<'_>> {
    let mut found = Vec::new();
    for (key, servers) in root {
        let Some(&section) = SERVER_SECTIONS.iter().find(|&section| section == key) else {
            continue;
        };
        for (index, entry) in servers.as_array().into_iter().flatten().enumerate() {
            let name = entry["name"].as_str().unwrap_or_default();
            found.push(Located {
                name,
                section,
                step: index.to_string(),
                entry,
            });
        }
        for (name, entry) in servers.as_object().into_iter().flatten() {
            found.push(Located {
                name,
                section,
                step: name.clone(),
                entry,
            });
        }
    }
    found
}

/// Reads the text of a router.json.
///
/// A bad server or plugin is left out and reported. A syntax error or a wrong setting refuses the
/// whole text, since a default in the place of `disabledTools` would allow what the user forbade.
///
/// ```
/// let loaded = mcp_router_config::parse(r#"{"mcpServers": {
///     "memory": {"command": "npx -y @modelcontextprotocol/server-memory"}, // comments are fine
///     "typo": {"comand": "npx"},
/// }}"#)?;
/// assert_eq!(loaded.config.backends.len(), 1);
/// assert_eq!(loaded.problems[0].backend.as_deref(), Some("typo"));
/// # Ok::<(), mcp_router_config::ConfigError>(())
/// ```
pub fn parse(text: &str) -> Result<Loaded, ConfigError> {
    read(text).map_err(|problem| ConfigError::Invalid {
        path: "router.json".into(),
        problem,
    })
}

impl From<SyntaxError> for Problem {
    fn from(
        SyntaxError {
            line,
            column,
            message,
        }: SyntaxError,
    ) -> Self {
        Self {
            severity: Severity::Error,
            backend: None,
            line,
            column,
            message,
        }
    }
}

fn read(text: &str) -> Result<Loaded, Problem> {
    if text.len() > MAX_CONFIG_BYTES {
        return Err(SyntaxError::at(text, 0, "the text is larger than the limit of 4 MiB").into());
    }
    let mut reader = Reader {
        tree: Tree::parse(text)?,
        problems: Vec::new(),
    };
    let root = reader.tree.to_object();
    let mut config = reader
        .settings(&root)
        .map_err(|error| reader.refusal(error))?;
    config.backends = reader
        .backends(&root)
        .map_err(|error| reader.refusal(error))?;
    config.plugins = reader
        .plugins(&root)
        .map_err(|error| reader.refusal(error))?;
    for at in reader.tree.repeated_keys() {
        let key = at.last().cloned().unwrap_or_default();
        let message = format!("{key:?} is given more than once; only this last one counts");
        reader.report(Severity::Warning, None, &[], EntryError { at, message });
    }
    let mut problems = reader.problems;
    problems.sort_by_key(|problem| (problem.line, problem.column));
    Ok(Loaded { config, problems })
}

struct Reader<'a> {
    tree: Tree<'a>,
    problems: Vec<Problem>,
}

impl Reader<'_> {
    fn refusal(&self, EntryError { at, message }: EntryError) -> Problem {
        let (line, column) = self.tree.position(&at);
        SyntaxError {
            line,
            column,
            message,
        }
        .into()
    }

    fn report(
        &mut self,
        severity: Severity,
        name: Option<&str>,
        base: &[&str],
        mut found: EntryError,
    ) {
        if severity == Severity::Error || self.problems.len() < MAX_WARNINGS {
            found
                .at
                .splice(0..0, base.iter().map(|&step| step.to_owned()));
            let backend = name.filter(|name| !name.is_empty()).map(str::to_owned);
            self.problems.push(Problem {
                severity,
                backend,
                ..self.refusal(found)
            });
        }
    }

    /// Reports what was found in one entry, and gives its value if it has one.
    fn accept<T>(
        &mut self,
        name: Option<&str>,
        base: &[&str],
        outcome: Result<Decoded<T>, EntryError>,
    ) -> Option<T> {
        let decoded = outcome
            .map_err(|error| self.report(Severity::Error, name, base, error))
            .ok()?;
        for warning in decoded.warnings {
            self.report(Severity::Warning, name, base, warning);
        }
        Some(decoded.value)
    }

    fn settings(&mut self, root: &Map<String, Value>) -> Result<Config, EntryError> {
        let is_setting =
            |key: &str| !SERVER_SECTIONS.contains(&key) && !["plugins", "$schema"].contains(&key);
        let settings = root.iter().filter(|(key, _)| is_setting(key));
        let decoded: Decoded<Config> = decode(
            settings
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect(),
        )?;
        decoded.value.validate()?;
        for mut warning in decoded.warnings {
            let value = &root[&warning.at[0]];
            if warning.at.len() == 1
                && (value.get("command").is_some() || value.get("url").is_some())
            {
                warning
                    .message
                    .push_str("; if it is a server, move it into \"mcpServers\"");
            }
            self.report(Severity::Warning, None, &[], warning);
        }
        Ok(decoded.value)
    }

    fn backends(&mut self, root: &Map<String, Value>) -> Result<Vec<Backend>, EntryError> {
        for section in SERVER_SECTIONS {
            if let Some(Value::Bool(_) | Value::Number(_) | Value::String(_)) = root.get(section) {
                let message = format!("\"{section}\" must be a list or an object of servers");
                return Err(EntryError::new(&[section], message));
            }
        }
        let entries = entries(root);
        if let Some(excess) = entries.get(MAX_BACKENDS) {
            let message = format!("there are more servers than the limit of {MAX_BACKENDS}");
            return Err(EntryError::new(&[excess.section, &excess.step], message));
        }
        let (mut backends, mut places, mut names) = (Vec::new(), Vec::new(), HashSet::new());
        for Located {
            name,
            section,
            step,
            entry,
        } in &entries
        {
            let outcome = if name.is_empty() || names.insert(name) {
                decode_backend(name, entry)
            } else {
                Err(EntryError::new(
                    &[],
                    "an earlier server has the same name; rename one",
                ))
            };
            if let Some(backend) = self.accept(Some(name), &[section, step], outcome) {
                backends.push(backend);
                places.push([*section, step]);
            }
        }
        for index in separate_prefixes(&mut backends) {
            let backend = &backends[index];
            let message = format!(
                "another server has the same tool prefix, so these tools are named {}; set \"prefix\" to choose",
                backend.full_tool_name("…")
            );
            let clash = EntryError::new(&[], message);
            self.report(
                Severity::Warning,
                Some(&backend.name),
                &places[index],
                clash,
            );
        }
        Ok(backends)
    }

    fn plugins(&mut self, root: &Map<String, Value>) -> Result<Vec<PluginChoice>, EntryError> {
        const MAX_PLUGINS: usize = 100;
        let entries = match root.get("plugins") {
            None | Some(Value::Null) => return Ok(Vec::new()),
            Some(Value::Array(entries)) if entries.len() <= MAX_PLUGINS => entries,
            Some(_) => {
                let message =
                    format!("\"plugins\" must be a list in [ and ], of at most {MAX_PLUGINS}");
                return Err(EntryError::new(&["plugins"], message));
            }
        };
        let mut plugins: Vec<PluginChoice> = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let outcome = PluginChoice::decode(entry).and_then(|decoded| {
                let name = decoded.value.name();
                match plugins.iter().any(|plugin| plugin.name() == name) {
                    true => Err(EntryError::new(
                        &[],
                        format!("the plugin \"{name}\" is already listed"),
                    )),
                    false => Ok(decoded),
                }
            });
            plugins.extend(self.accept(None, &["plugins", &index.to_string()], outcome));
        }
        Ok(plugins)
    }
}
