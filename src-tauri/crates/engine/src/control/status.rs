//! The state of the engine, its backends and their tools.

use std::collections::HashMap;
use std::sync::Arc;

use mcp_router_config::OtlpSettings;

use super::Control;
use crate::backend::{Backend, Tool};
use crate::catalogue::{Access, Catalogue, Snapshot, is_read_only};
use crate::host::Connection;
use crate::tools::Confirmations;
use crate::wire::Json;
use crate::workspace::Viewer;
use crate::{AttachedHost, BackendState, BackendStatus, Status, ToolInfo};

pub(crate) fn status(control: &Control) -> Status {
    let (services, backends) = (&control.services, control.backends.enabled());
    let (config, mut found) = (
        &services.applied().config,
        services.config_problems.lock().clone(),
    );
    if let Some(cause) = services.otlp.trouble() {
        let text = control.reloader.last_good_text.lock().clone();
        (found.problems).push(OtlpSettings::failure(&text.unwrap_or_default(), &cause));
    }
    let backend_status = |name: &String| match backends.iter().find(|it| *it.name == **name) {
        Some(backend) => backend.status(),
        None => BackendStatus {
            name: name.clone(),
            state: BackendState::Disabled,
            tool_count: None,
            instances: 0,
            error: None,
            warnings: Vec::new(),
        },
    };
    let confirmations = control.hosts.dispatcher.confirmations.as_ref();
    Status {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        config_file: services.paths.config_file.display().to_string(),
        config_error: found.refusal,
        problems: found.problems,
        smart_routing: config.smart_routing,
        backends: (config.backends.iter())
            .map(|entry| backend_status(&entry.name))
            .collect(),
        hosts: (control.hosts.connections().iter())
            .filter_map(|host| attached(host))
            .collect(),
        encoder: control.search.semantic.state(),
        confirmations: confirmations
            .map(Confirmations::waiting)
            .unwrap_or_default(),
    }
}

pub(crate) fn waiting_changes(control: &Control) -> usize {
    let applied = control.services.applied();
    let is_on = applied.config.tool_changes() != mcp_router_config::ChangePolicy::Off;
    (control.backends.common.changes).count(applied.entries().filter(|_| is_on))
}

pub(crate) fn tools(catalogue: &Catalogue) -> Vec<ToolInfo> {
    all_tools(&catalogue.snapshot())
        .map(|(info, _)| info)
        .collect()
}

pub(crate) fn tool_definition(catalogue: &Catalogue, name: &str) -> Option<Json> {
    let (_, tool) = all_tools(&catalogue.snapshot()).find(|(info, _)| info.name == name)?;
    Some(tool.definition.clone())
}

fn all_tools(snapshot: &Snapshot) -> impl Iterator<Item = (ToolInfo, Arc<Tool>)> {
    let users_own = (snapshot.backends.iter()).filter(|it| it.entry().project_folder().is_none());
    users_own.flat_map(|backend| tools_of(snapshot, backend))
}

fn attached(connection: &Connection) -> Option<AttachedHost> {
    let identity = connection.identity()?;
    Some(AttachedHost {
        client: identity.client.to_string(),
        host: mcp_router_config::host_id(&identity.client).map(String::from),
        workspace: connection
            .tools
            .viewer()
            .workspace
            .first_folder()
            .map(|folder| folder.display().to_string()),
        protocol_version: identity.revision.to_owned(),
        stale: connection.tools.listed.is_stale(),
    })
}

fn tools_of(snapshot: &Snapshot, backend: &Backend) -> Vec<(ToolInfo, Arc<Tool>)> {
    let Some(listing) = backend.listing(&Viewer::default()) else {
        return Vec::new();
    };
    let (config, entry) = (&snapshot.applied.config, backend.entry());
    let enabled = snapshot
        .tools
        .iter()
        .filter(|listed| listed.names.server == backend.name);
    let names: HashMap<_, _> = enabled.map(|listed| (&listed.names.tool, listed)).collect();
    let describe = |tool: &Arc<Tool>| {
        let info = ToolInfo {
            name: names.get(&tool.name).map_or_else(
                || entry.tool_name(entry.shown_name(&tool.name)),
                |listed| listed.names.name.to_string(),
            ),
            server: entry.name.clone(),
            tool: tool.name.to_string(),
            description: (entry.overrides().get(&*tool.name))
                .and_then(|change| change.description.clone())
                .unwrap_or_else(|| tool.description.clone()),
            enabled: !Access::for_everyone(config, &entry, tool).is_hidden(),
            always_include: config.always_include.covers(&entry, &tool.name),
            confirm: config.confirm_tools.covers(&entry, &tool.name),
            read_only: (names.get(&tool.name))
                .map_or_else(|| is_read_only(&entry, tool), |listed| listed.read_only),
            read_only_hint: tool.read_only_hint,
        };
        (info, tool.clone())
    };
    listing.tools.valid.iter().map(describe).collect()
}
