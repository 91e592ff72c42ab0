//! Works out what to start for one copy of a backend, with its host's folder and variables.

use std::sync::Arc;

use mcp_router_config::{Entry, Launch, ResolveError, Target};

use super::sandbox::Sandbox;
use super::scope::Scope;
use crate::BackendError;
use crate::config_path::{PARENT_VARIABLE, name_for};
use crate::services::Services;

/// Claude Code gives each server the project's folder there.
const PROJECT_VARIABLE: &str = "CLAUDE_PROJECT_DIR";

/// Blocks on the keyring and the disk.
pub(super) fn resolve(
    services: &Arc<Services>,
    entry: &Entry,
    scope: Scope,
) -> Result<(Launch, Option<Sandbox>), BackendError> {
    let (folder, mut variables) = (scope.workspace.first_folder(), scope.variables.0);
    let engines = &services.applied().child_environment;
    let hosts = entry
        .sandbox()
        .map(|_| engines.with_variables(variables.clone()));
    let confinement = match hosts {
        Some(hosts) => entry.confinement(&hosts, folder.as_deref(), &services.keyring)?,
        None => None,
    };
    let mut sandbox = None;
    let resolve_with = |variables| {
        entry.resolve(
            &engines.with_variables(variables),
            folder.as_deref(),
            &services.keyring,
        )
    };
    let mut launch = match resolve_with(variables.clone()) {
        // The entry may come from another host, and this one have only the bare PATH of the Dock.
        Err(ResolveError::MissingProgram { .. }) if variables.remove("PATH").is_some() => {
            resolve_with(variables)?
        }
        resolved => resolved?,
    };
    if let Target::Process(process) = &mut launch.target {
        let parent = name_for(&services.paths.config_file);
        process.env.insert(PARENT_VARIABLE.into(), parent);
        if let Some(folder) = folder.as_ref().filter(|_| entry.in_workspace()) {
            let project = process.env.entry(PROJECT_VARIABLE.into());
            project.or_insert_with(|| folder.display().to_string());
        }
        let confined = |it| Sandbox::of(services, entry, process, it, folder.as_deref());
        sandbox = confinement.map(confined).transpose()?;
    }
    Ok((launch, sandbox))
}
