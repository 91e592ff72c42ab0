//! Everything that the main window shows, at one moment.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use mcp_router_config::{EncoderChoice, ForeignVariable, PlainToken, ProjectState, Settings};
use mcp_router_editor::UndoStep;
use mcp_router_engine::{OpenProject, Status};
use serde::Serialize;
use ts_rs::TS;

use crate::calls::Recording;
use crate::servers::project_name;
use crate::shell::Shell;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    status: Status,
    projects: Vec<OpenProject>,
    /// The settings in force, which are the last good ones while router.json is broken.
    config: Arc<Settings>,
    /// `None` if router.json cannot be read.
    text: Option<String>,
    /// It has been deleted or emptied, and can be restored.
    file_gone: bool,
    /// The latest edit that can be undone.
    undo: Option<UndoStep>,
    /// Entries of router.json that are not valid, and so are missing from the config.
    invalid_entries: Vec<String>,
    plain_tokens: Vec<PlainToken>,
    foreign_variables: Vec<ForeignVariable>,
    secrets: Vec<SecretUse>,
    /// Why the export to `telemetry.otlp` fails.
    otlp_trouble: Option<String>,
    /// How many changes to tools wait for the user.
    waiting_changes: usize,
    recording: Recording,
    start_at_login: bool,
    home: PathBuf,
}

/// A secret's name, and who needs it. No command returns a value.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct SecretUse {
    name: String,
    stored: bool,
    used_by: Vec<String>,
}

impl Snapshot {
    /// Reads files. What is wrong with router.json is in the status, so it fails nothing here.
    pub fn take(shell: &Shell, start_at_login: bool) -> Self {
        let (status, config) = (shell.engine.status(), shell.engine.settings());
        let mut invalid_entries = shell.file.entry_names().unwrap_or_default();
        invalid_entries.retain(|name| {
            let mut faulted = status.problems.iter().flat_map(|problem| &problem.backend);
            config.backend(name).is_none() && faulted.any(|backend| backend == name)
        });
        let projects = shell.engine.open_projects();
        Self {
            secrets: secret_uses(shell.keyring.list(), &config, &projects),
            projects,
            file_gone: status.config_error.is_some() && shell.editor.is_file_gone(),
            undo: shell.editor.latest(),
            otlp_trouble: shell.engine.otlp_trouble(),
            waiting_changes: shell.engine.waiting_changes(),
            recording: Recording::of(&shell.engine),
            status,
            config,
            text: shell.file.text().ok(),
            invalid_entries,
            plain_tokens: shell.file.plain_tokens().unwrap_or_default(),
            foreign_variables: shell.file.foreign_variables().unwrap_or_default(),
            start_at_login,
            home: shell.paths.home.clone(),
        }
    }
}

fn secret_uses(stored: Vec<String>, config: &Settings, projects: &[OpenProject]) -> Vec<SecretUse> {
    let backends = config.backends.iter();
    let mut users: Vec<_> = backends
        .map(|it| (it.name.clone(), it.secret_names()))
        .collect();
    let allowed = (projects.iter()).filter(|it| it.review.state == ProjectState::Allowed);
    users.extend(allowed.map(|project| {
        let names = project.review.secrets.iter().cloned().collect();
        (
            format!("the project {}", project_name(&project.review.folder)),
            names,
        )
    }));
    let named_in = |api_key: &Option<String>| {
        let name = api_key
            .as_deref()
            .and_then(|key| key.strip_prefix("${keyring:"));
        name.and_then(|name| name.strip_suffix('}'))
            .map(str::to_owned)
            .into_iter()
            .collect()
    };
    let switched_off = &config.switched_off().router_model;
    if let Some(model) = config.router_model.as_ref().or(switched_off.as_ref()) {
        users.push(("the router model".to_owned(), named_in(&model.api_key)));
    }
    if let EncoderChoice::Endpoint { api_key, .. } = &config.encoder {
        users.push(("the encoder".to_owned(), named_in(api_key)));
    }
    if let Some(otlp) = config.otlp() {
        users.push(("the collector".to_owned(), otlp.secret_names()));
    }

    let wanted = users.iter().flat_map(|(_, names)| names);
    let names: BTreeSet<_> = wanted.chain(&stored).collect();
    let describe = |name: &String| {
        let using = users.iter().filter(|(_, names)| names.contains(name));
        SecretUse {
            name: name.clone(),
            stored: stored.contains(name),
            used_by: using.map(|(user, _)| user.clone()).collect(),
        }
    };
    names.into_iter().map(describe).collect()
}
