//! The state of the engine, its backends and their tools.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::watch;

use crate::backend::{Backend, Tool};
use crate::catalogue::Catalogue;
use crate::host::{Confirmations, Connection};
use crate::wire::Json;
use crate::workspace::Viewer;
use crate::{AttachedHost, BackendState, BackendStatus, EncoderState, Engine, Status, ToolInfo};

impl Engine {
    pub fn status(&self) -> Status {
        let (config, backends, complaints) = (
            self.config(),
            self.backends(),
            self.0.source.complaints.lock().clone(),
        );
        let backend_status =
            |name: &String| match backends.iter().find(|backend| *backend.name == **name) {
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
        let hosts = self.services().hosts.lock().clone();
        Status {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            config_file: self.paths().config_file.display().to_string(),
            config_error: complaints.refusal,
            problems: complaints.problems,
            smart_routing: config.smart_routing,
            backends: config
                .backends
                .iter()
                .map(|entry| backend_status(&entry.name))
                .collect(),
            hosts: hosts.iter().filter_map(|host| attached(host)).collect(),
            encoder: match self.0.semantic.state(&config) {
                // Tools that have just arrived wait a moment before they are indexed.
                EncoderState::Ready { .. } if self.0.semantic.is_pending(&self.catalogue()) => {
                    EncoderState::Indexing
                }
                state => state,
            },
            confirmations: self
                .0
                .confirmations
                .as_ref()
                .map(Confirmations::waiting)
                .unwrap_or_default(),
        }
    }

    /// Fires when the status, the tools or the text of router.json may have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.services().changes.subscribe()
    }

    /// Fires when this engine has stored events.
    pub fn telemetry_changes(&self) -> watch::Receiver<()> {
        self.0.telemetry_written.subscribe()
    }

    /// The known tools of every enabled backend, those in `disabledTools` included.
    pub fn tools(&self) -> Vec<ToolInfo> {
        let catalogue = self.catalogue();
        catalogue
            .backends
            .iter()
            .flat_map(|backend| tools_of(&catalogue, backend))
            .map(|(info, _)| info)
            .collect()
    }

    /// A tool's definition as its backend gave it, by the name in [`tools`](Self::tools).
    pub fn tool_definition(&self, name: &str) -> Option<Json> {
        let catalogue = self.catalogue();
        let mut tools = catalogue
            .backends
            .iter()
            .flat_map(|backend| tools_of(&catalogue, backend));
        tools
            .find(|(info, _)| info.name == name)
            .map(|(_, tool)| tool.definition.clone())
    }

    /// The last lines that a backend printed, with known secrets masked.
    pub fn backend_log(&self, name: &str) -> Vec<String> {
        self.backend(name)
            .map(|backend| backend.log.lines())
            .unwrap_or_default()
    }

    /// Tries a failed encoder again now.
    pub fn retry_encoder(&self) {
        self.0.semantic.retry.notify_waiters();
    }
}

fn attached(connection: &Connection) -> Option<AttachedHost> {
    let identity = connection.identity()?;
    Some(AttachedHost {
        client: identity.client.to_string(),
        host: mcp_router_config::host_id(&identity.client).map(String::from),
        workspace: connection
            .viewer()
            .workspace
            .first_folder()
            .map(|folder| folder.display().to_string()),
        protocol_version: identity.revision.to_owned(),
        stale: connection.is_stale(),
    })
}

fn tools_of(catalogue: &Catalogue, backend: &Backend) -> Vec<(ToolInfo, Arc<Tool>)> {
    let Some(listing) = backend.listing(&Viewer::default()) else {
        return Vec::new();
    };
    let (config, entry) = (&catalogue.settings.config, backend.entry());
    let enabled = catalogue
        .tools
        .iter()
        .filter(|listed| listed.names.server == backend.name);
    let names: HashMap<_, _> = enabled
        .map(|listed| (&listed.names.tool, &listed.names.name))
        .collect();
    let describe = |tool: &Arc<Tool>| {
        let info = ToolInfo {
            name: names
                .get(&tool.name)
                .map_or_else(|| entry.tool_name(&tool.name), |name| name.to_string()),
            server: entry.name.clone(),
            tool: tool.name.to_string(),
            description: tool.description.clone(),
            enabled: !config.disabled_tools.matches(&entry, &tool.name),
            always_include: config.always_include.matches(&entry, &tool.name),
            confirm: config.confirm_tools.matches(&entry, &tool.name),
            read_only: tool.read_only_hint || entry.lists_as_read_only(&tool.name),
            read_only_hint: tool.read_only_hint,
        };
        (info, tool.clone())
    };
    listing.tools.valid.iter().map(describe).collect()
}
