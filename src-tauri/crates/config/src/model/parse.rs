//! From the text of router.json to [`Settings`] and a list of problems.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Map, Value};

use super::LaterSettings;
use super::decode::{Decoded, decode_both};
use super::host_names::misspelt_host;
use super::later::check_loss;
use super::names::separate_prefixes;
use super::profile_checks::{self, is_in_profiles};
use super::sandbox::is_in_sandbox;
use super::switched_off::{Switches, take_switch};
use super::written::decode_entry;
use crate::foreign::foreign_variables;
use crate::jsonc::{SyntaxError, Tree};
use crate::{
    Config, ConfigError, Entry, EntryError, MAX_CONFIG_BYTES, PluginChoice, Problem, Settings,
    Severity,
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

/// Usable settings, and what was wrong with the parts that they leave out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LoadedSettings {
    pub settings: Settings,
    pub problems: Vec<Problem>,
}

impl From<Settings> for LoadedSettings {
    fn from(settings: Settings) -> Self {
        let problems = Vec::new();
        Self { settings, problems }
    }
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

impl Settings {
    /// Reads the text of a router.json.
    ///
    /// A bad server or plugin is left out and reported. A syntax error or a wrong setting refuses the
    /// whole text, since a default in the place of `disabledTools` would allow what the user forbade.
    ///
    /// ```
    /// let loaded = mcp_router_config::Settings::parse(r#"{"mcpServers": {
    ///     "memory": {"command": "npx -y @modelcontextprotocol/server-memory"}, // comments are fine
    ///     "typo": {"comand": "npx"},
    /// }}"#)?;
    /// assert_eq!(loaded.settings.entries().len(), 1);
    /// assert_eq!(loaded.problems[0].backend.as_deref(), Some("typo"));
    /// # Ok::<(), mcp_router_config::ConfigError>(())
    /// ```
    pub fn parse(text: &str) -> Result<LoadedSettings, ConfigError> {
        read(text, None, None).map_err(invalid)
    }
}

/// Like [`Settings::parse`], but refuses a text with a key that a [`Config`] cannot hold, if its
/// loss would lift a guard or change what runs.
pub fn parse(text: &str) -> Result<Loaded, ConfigError> {
    parse_config(text, "Settings::parse")
}

/// `instead` names the function that would lose no key.
pub(crate) fn parse_config(text: &str, instead: &str) -> Result<Loaded, ConfigError> {
    let LoadedSettings { settings, problems } = read(text, Some(instead), None).map_err(invalid)?;
    let config = settings.config().clone();
    Ok(Loaded { config, problems })
}

/// For a project's file, which may have only these top-level keys.
pub(crate) fn parse_project(text: &str, keys: &[&str]) -> Result<LoadedSettings, Problem> {
    read(text, None, Some(keys))
}

fn invalid(problem: Problem) -> ConfigError {
    let path = "router.json".into();
    ConfigError::Invalid { path, problem }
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

fn read(
    text: &str,
    instead: Option<&str>,
    only_keys: Option<&[&str]>,
) -> Result<LoadedSettings, Problem> {
    if text.len() > MAX_CONFIG_BYTES {
        return Err(SyntaxError::at(text, 0, "the text is larger than the limit of 4 MiB").into());
    }
    let mut reader = Reader {
        tree: Tree::parse(text)?,
        problems: Vec::new(),
        instead,
    };
    let mut root = reader.tree.to_object();
    root.retain(|key, _| {
        let belongs = only_keys.is_none_or(|keys| keys.contains(&key.as_str()));
        if !belongs {
            let keys = only_keys.unwrap_or_default().join(", ");
            let message = format!("{key:?} is ignored; a project's file may have: {keys}");
            reader.warn(EntryError::new(&[key], message));
        }
        belongs
    });
    let settings = reader
        .everything(root)
        .map_err(|error| reader.refusal(error))?;
    let mut problems = reader.problems;
    problems.sort_by_key(|problem| (problem.line, problem.column));
    Ok(LoadedSettings { settings, problems })
}

struct Reader<'a> {
    tree: Tree<'a>,
    problems: Vec<Problem>,
    /// For a caller that keeps only the [`Config`]: what it has to call to get the later keys too.
    instead: Option<&'a str>,
}

impl Reader<'_> {
    fn everything(&mut self, mut root: Map<String, Value>) -> Result<Settings, EntryError> {
        let switches = Switches::take_from(&mut root)?;
        let (mut config, later) = self.settings(&root)?;
        let mut switched_off = switches.apply(&mut config);
        let entries = self.backends(&root)?;
        for plugin in self.plugins(&root)? {
            match plugin {
                (plugin, true) => config.plugins.push(plugin),
                (PluginChoice::RateLimit(limits), false) => switched_off.rate_limit = Some(limits),
                (_, false) => {}
            }
        }
        for at in self.tree.repeated_keys() {
            let repeated = format!("{:?} is given more than once", at[at.len() - 1]);
            if is_in_profiles(&at) || is_in_sandbox(&at) {
                let message = format!("{repeated}; make them one, so that no limit is lost");
                return Err(EntryError { at, message });
            }
            let message = format!("{repeated}; only this last one counts");
            self.warn(EntryError { at, message });
        }
        let misspelt =
            (later.listing.keys()).filter_map(|host| misspelt_host(host, &["listing", host]));
        for found in misspelt.chain(profile_checks::doubts(&later, &entries)) {
            self.warn(found);
        }
        if (later.registry.as_deref()).is_some_and(|url| !super::written::is_http_url(url)) {
            let message = "\"registry\" must start with http:// or https://";
            self.warn(EntryError::new(&["registry"], message));
        }
        let mut settings = Settings::new(config, later, entries);
        settings.switched_off = switched_off;
        Ok(settings)
    }

    fn warn(&mut self, found: EntryError) {
        self.report(Severity::Warning, None, &[], found);
    }

    fn check_loss(
        &mut self,
        later: &(impl Default + Serialize),
        base: &[&str],
    ) -> Result<(), EntryError> {
        let Some(instead) = self.instead else {
            return Ok(());
        };
        for found in check_loss(later, instead).map_err(|error| error.within(base))? {
            self.warn(found.within(base));
        }
        Ok(())
    }

    fn refusal(&self, EntryError { at, message }: EntryError) -> Problem {
        let (line, column) = self.tree.position(&at);
        SyntaxError {
            line,
            column,
            message,
        }
        .into()
    }

    fn report(&mut self, severity: Severity, name: Option<&str>, base: &[&str], found: EntryError) {
        if severity == Severity::Error || self.problems.len() < MAX_WARNINGS {
            let backend = name.filter(|name| !name.is_empty()).map(str::to_owned);
            self.problems.push(Problem {
                severity,
                backend,
                ..self.refusal(found.within(base))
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

    fn settings(
        &mut self,
        root: &Map<String, Value>,
    ) -> Result<(Config, LaterSettings), EntryError> {
        crate::SecretStore::named_in(root)?;
        let is_setting =
            |key: &str| !SERVER_SECTIONS.contains(&key) && !["plugins", "$schema"].contains(&key);
        let settings = root.iter().filter(|(key, _)| is_setting(key));
        let decoded: Decoded<(Config, LaterSettings)> = decode_both(
            settings
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect(),
        )?;
        let (config, later) = &decoded.value;
        config.validate()?;
        (later.telemetry.otlp.iter()).try_for_each(|otlp| otlp.validate())?;
        super::trust::check_result_limit(later.result_limit)?;
        profile_checks::validate(later, root, &decoded.warnings)?;
        self.check_loss(later, &[])?;
        for mut warning in decoded.warnings {
            let value = &root[&warning.at[0]];
            if warning.at.len() == 1
                && (value.get("command").is_some() || value.get("url").is_some())
            {
                warning
                    .message
                    .push_str("; if it is a server, move it into \"mcpServers\"");
            }
            self.warn(warning);
        }
        Ok(decoded.value)
    }

    fn backends(&mut self, root: &Map<String, Value>) -> Result<Vec<Entry>, EntryError> {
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
            for found in foreign_variables(entry) {
                self.report(
                    Severity::Warning,
                    Some(name),
                    &[section, step],
                    found.warning(),
                );
            }
            let outcome = if name.is_empty() || names.insert(name) {
                decode_entry(name, entry)
            } else {
                Err(EntryError::new(
                    &[],
                    "an earlier server has the same name; rename one",
                ))
            };
            if let Some(backend) = self.accept(Some(name), &[section, step], outcome) {
                self.check_loss(&backend.later, &[section, step])?;
                backends.push(backend);
                places.push([*section, step]);
            }
        }
        let mut frozen: Vec<_> = backends.iter_mut().map(|it| &mut it.backend).collect();
        for index in separate_prefixes(&mut frozen) {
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

    /// Each with whether it is on.
    fn plugins(
        &mut self,
        root: &Map<String, Value>,
    ) -> Result<Vec<(PluginChoice, bool)>, EntryError> {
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
        let mut plugins: Vec<(PluginChoice, bool)> = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let (base, mut entry) = (["plugins", &index.to_string()], entry.clone());
            let on = take_switch(&mut entry).map_err(|error| error.within(&base))?;
            let outcome = PluginChoice::decode(&entry).and_then(|decoded| {
                let name = decoded.value.name();
                match plugins.iter().any(|(plugin, _)| plugin.name() == name) {
                    true => Err(EntryError::new(
                        &[],
                        format!("the plugin \"{name}\" is already listed"),
                    )),
                    false => Ok(decoded),
                }
            });
            plugins.extend(self.accept(None, &base, outcome).map(|it| (it, on)));
        }
        Ok(plugins)
    }
}
