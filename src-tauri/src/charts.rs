//! The commands of the Activity window.

use std::collections::BTreeMap;

use mcp_router_config::{Config, Edit, Settings, ToolMark, searches_tools_itself};
use mcp_router_telemetry::{
    Dashboard, Filter, History, Overview, Setup, ZonedDateTime, database_in,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tauri::{Emitter, Manager, State, WebviewWindow};
use ts_rs::TS;

use crate::failure::Failure;
use crate::shell::Shell;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    overview: Overview,
    recording: bool,
    /// The hosts in the history that search tools themselves, so that nothing is saved in them.
    searching_hosts: Vec<String>,
    /// By server, the missed tools that are in `alwaysInclude` by now.
    always_included: BTreeMap<String, Vec<String>>,
    /// For each server of router.json, the `resultLimit` that applies, if any.
    result_limits: BTreeMap<String, Option<usize>>,
}

/// The only changes that this window can make to router.json.
#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Remedy {
    Record,
    RouterTimeout { ms: u32 },
    Threshold { servers: u32 },
    SwitchOff { server: String },
    AlwaysInclude { server: String, tool: String },
    LimitResults { server: String, bytes: u32 },
}

#[tauri::command]
pub async fn activity(
    shell: State<'_, Shell>,
    filter: Filter,
    profile: Option<String>,
) -> Result<Activity, Failure> {
    let read = move |shell: &Shell| {
        let config = shell.engine.config();
        let history = History::new(database_in(&shell.paths.data_dir))
            .with_profile(profile)
            .with_searching_hosts(searches_tools_itself);
        let overview = history.overview(&filter, &setup(&config), &ZonedDateTime::now())?;
        let mut searching_hosts = overview.dashboard.known_hosts.clone();
        searching_hosts.retain(|host| searches_tools_itself(host));
        Ok::<_, Failure>(Activity {
            searching_hosts,
            recording: config.telemetry.enabled,
            always_included: always_included(&overview.dashboard, &config),
            result_limits: result_limits(&shell.engine.settings()),
            overview,
        })
    };
    shell.blocking(read).await
}

#[tauri::command]
pub async fn apply_remedy(shell: State<'_, Shell>, remedy: Remedy) -> Result<(), Failure> {
    shell
        .change(|shell| shell.editor.edit(&[remedy.into()]))
        .await
}

/// Tells the window of new events, and of changes to the settings that its advice depends on.
pub async fn push_changes(window: WebviewWindow) {
    let engine = window.state::<Shell>().engine.clone();
    let (mut events, mut settings) = (engine.telemetry_changes(), engine.changes());
    loop {
        let changed = tokio::select! {
            changed = events.changed() => changed,
            changed = settings.changed() => changed,
        };
        if changed.is_err() || window.emit("telemetry", ()).is_err() {
            return;
        }
    }
}

fn setup(config: &Config) -> Setup {
    let enabled = config.backends.iter().filter(|backend| backend.enabled);
    Setup {
        enabled_servers: enabled.map(|backend| backend.name.clone()).collect(),
        routing_threshold: config.routing_threshold,
        router_timeout_ms: config.router_model.as_ref().map(|model| model.timeout_ms),
    }
}

fn always_included(dashboard: &Dashboard, config: &Config) -> BTreeMap<String, Vec<String>> {
    let servers = dashboard.summary.servers.iter();
    servers
        .filter_map(|server| {
            let backend = config.backend(&server.server)?;
            let missed = server.tools.iter().filter(|it| it.calls.misses > 0);
            let included = missed.filter(|it| config.always_include.matches(backend, &it.tool));
            Some((
                backend.name.clone(),
                included.map(|it| it.tool.clone()).collect(),
            ))
        })
        .collect()
}

fn result_limits(settings: &Settings) -> BTreeMap<String, Option<usize>> {
    let entries = (settings.backends.iter()).filter_map(|backend| settings.entry(&backend.name));
    entries
        .map(|entry| (entry.name.clone(), settings.result_limit_for(entry)))
        .collect()
}

impl From<Remedy> for Edit {
    fn from(remedy: Remedy) -> Self {
        let set = |path: &[&str], value: Value| Self::SetSetting {
            path: path.iter().map(ToString::to_string).collect(),
            value,
        };
        match remedy {
            Remedy::Record => set(&["telemetry", "enabled"], true.into()),
            Remedy::RouterTimeout { ms } => set(&["routerModel", "timeoutMs"], ms.into()),
            Remedy::Threshold { servers } => set(&["routingThreshold"], servers.into()),
            Remedy::SwitchOff { server } => Self::SwitchBackend {
                name: server,
                enabled: false,
            },
            Remedy::LimitResults { server, bytes } => Self::SetBackendKey {
                name: server,
                key: "resultLimit".to_owned(),
                value: bytes.into(),
            },
            Remedy::AlwaysInclude { server, tool } => Self::MarkTools {
                backend: server,
                tools: vec![tool],
                mark: ToolMark::AlwaysInclude,
                on: true,
            },
        }
    }
}
