//! Trying things out: a backend, an unsaved entry, a tool, the router model.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use mcp_router_config::{Entry, RouterModel};

use super::Control;
use crate::backend::{Backend, Caller, User};
use crate::search::router_model::{self, Candidate};
use crate::services::Services;
use crate::tools::{Call, ToolSession};
use crate::variables::HostVariables;
use crate::wire::content::error_result;
use crate::wire::{Json, Object};
use crate::workspace::{Viewer, Workspace};
use crate::{BackendError, Checked, ModelTrial};

pub(crate) async fn check_backend(control: &Control, name: &str) -> Result<Checked, BackendError> {
    control.reloader.reload().await;
    let backend = control.backends.get(name)?;
    if backend.entry().runs_per_workspace() {
        return test_entry(control, Entry::clone(&backend.entry())).await;
    }
    if backend.trouble(&Viewer::default()).is_some() {
        backend.restart();
    }
    let checking = async move { check(&backend, &Viewer::default()).await };
    control.services.run(checking).await
}

pub(crate) async fn test_entry(control: &Control, entry: Entry) -> Result<Checked, BackendError> {
    let saved = control.backends.get(&entry.name).ok();
    let last_used = saved
        .filter(|_| entry.in_workspace())
        .and_then(|it| it.last_folder());
    let services = control.services.clone();
    let backend = Backend::on_trial(&control.backends.common, entry);
    let trial = async move {
        let (entry, environment) = (backend.entry(), services.environment.clone());
        let find_folder = move || {
            let scratch = tempfile::tempdir()?;
            let named = (entry.workspaces.iter()).map(|it| environment.expand_path(it));
            let folder = named.chain(last_used).find(|folder| folder.is_dir());
            Ok((folder.unwrap_or_else(|| scratch.path().to_owned()), scratch))
        };
        let (folder, scratch) =
            (services.blocking(find_folder).await).map_err(|error: std::io::Error| {
                BackendError::new(
                    "spawn_failed",
                    format!("cannot make a temporary folder: {error}"),
                )
            })?;
        let viewer = Viewer {
            workspace: Workspace::of_folders(&[folder]),
            ..Viewer::default()
        };
        let checked = check_and_stop(&services, &backend, &viewer).await;
        services.blocking(move || drop(scratch)).await;
        checked
    };
    control.services.run(trial).await
}

pub(crate) async fn check_entry(
    control: &Control,
    entry: Entry,
    workspace: Option<PathBuf>,
    variables: BTreeMap<String, String>,
) -> Result<Checked, BackendError> {
    let (services, reloader) = (control.services.clone(), control.reloader.clone());
    let viewer = Viewer {
        workspace: Workspace::of_folders(workspace.as_slice()),
        variables: HostVariables::told(entry.variable_names(), variables, &services.environment),
        ..Viewer::default()
    };
    let backend = Backend::on_trial(&control.backends.common, entry);
    let trial = async move {
        let checked = check_and_stop(&services, &backend, &viewer).await?;
        services.blocking(move || backend.keep_trials_lists()).await;
        // The entry may be saved already, and the user should see its tools before any host comes.
        reloader.reload().await;
        reloader.backends.read_missing_lists().await;
        Ok(checked)
    };
    control.services.run(trial).await
}

async fn check_and_stop(
    services: &Services,
    backend: &Arc<Backend>,
    viewer: &Viewer,
) -> Result<Checked, BackendError> {
    let checked = (services.closing)
        .run_until_cancelled(check(backend, viewer))
        .await;
    for ended in backend.close() {
        ended.cancelled().await;
    }
    checked.unwrap_or_else(|| Err(BackendError::stopped()))
}

async fn check(backend: &Arc<Backend>, viewer: &Viewer) -> Result<Checked, BackendError> {
    let _running = backend.acquire(viewer).await?;
    let listing = backend.listing(viewer).unwrap_or_default();
    let tools = listing.tools.valid.iter().map(|tool| tool.name.to_string());
    Ok(Checked {
        tools: tools.collect(),
    })
}

pub(crate) async fn try_tool(control: &Control, name: &str, arguments: Json) -> Json {
    let (hosts, name) = (control.hosts.clone(), name.to_owned());
    let calling = async move {
        let caller: Arc<dyn Caller> = Arc::new(User::default());
        let call = Call {
            session: &ToolSession::new(&hosts.dispatcher.search, caller.viewer()),
            caller: &caller,
            name,
            arguments: Some(arguments),
            rest: Object::default(),
        };
        hosts.dispatcher.answer(call).await
    };
    let result =
        (control.services.run(calling).await).unwrap_or_else(|error| error_result(&error.message));
    let masked = control.services.redactor.mask(result.get());
    serde_json::from_str(&masked).unwrap_or_else(|_| error_result(&masked))
}

pub(crate) async fn test_router_model(services: &Arc<Services>, model: RouterModel) -> ModelTrial {
    let shared = services.clone();
    let trial = async move {
        let servers = [
            ("calendar", "Meetings and events"),
            ("weather", "Forecasts"),
        ]
        .map(|(name, summary)| Candidate { name, summary });
        let (began, client) = (Instant::now(), Default::default());
        let asking =
            router_model::ask(&shared, &model, &client, "Will it rain tomorrow?", &servers);
        let error = match asking.await {
            Ok(answer) if answer.servers.is_empty() => {
                Some("the router model answered, but named none of the servers".to_owned())
            }
            Ok(_) => None,
            Err(error) => Some(error.to_string()),
        };
        ModelTrial {
            latency_ms: began.elapsed().as_secs_f64() * 1e3,
            error,
        }
    };
    services.run(trial).await
}
