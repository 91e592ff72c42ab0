//! Reads a file's keys one by one, and gives each mistake its line.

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
use super::sections::{Located, SERVER_SECTIONS, entries};
use super::switched_off::{Switches, take_switch};
use super::written::decode_entry;
use crate::foreign::foreign_variables;
use crate::jsonc::{SyntaxError, Tree};
use crate::{
    Config, Entry, EntryError, LoadedSettings, MAX_BACKENDS, MAX_CONFIG_BYTES, PluginChoice,
    Problem, Settings, Severity,
};

const MAX_WARNINGS: usize = 200;

pub(super) fn read(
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
        is_project: only_keys.is_some(),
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
    is_project: bool,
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
            if let Some(mut backend) = self.accept(Some(name), &[section, step], outcome) {
                if self.is_project
                    && !std::mem::take(&mut backend.backend.read_only_tools).is_empty()
                {
                    let message = "\"readOnlyTools\" is ignored, since a project can lift no limit";
                    let ignored = EntryError::new(&["readOnlyTools"], message);
                    self.report(Severity::Warning, Some(name), &[section, step], ignored);
                }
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
