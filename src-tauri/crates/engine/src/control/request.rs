//! What another process can ask of an engine, beside the released [`Command`](super::command::Command).

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Control;
use crate::BackendError;
use crate::backend::Backend;
use crate::wire::{Json, json};
use crate::workspace::{Viewer, Workspace};

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "request", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Request {
    /// Answered with null once router.json, as it is now, is in force.
    Reload,
    /// Answered with the text of router.json that is in force, or null.
    LastGoodText,
    /// Answered with a `Result` of a [`LogTail`]. A project's server is sought in the real `folder`.
    Log { name: String, folder: PathBuf },
    /// Starts a backend as for a host in this folder. Answered with a `Result` of null.
    Start { name: String, folder: PathBuf },
    /// Answered with a [`CallLog`]. With `follow`, calls are recorded for the next few seconds.
    /// `after` pairs an engine's process with the last of its calls that is not wanted.
    Calls {
        follow: bool,
        after: Vec<(u32, u32)>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CallLog {
    /// The engine's process.
    pub process: u32,
    pub is_recording: bool,
    pub calls: Vec<crate::RecentCall>,
}

/// The last lines that a backend printed, with known secrets masked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogTail {
    /// The engine's process.
    pub process: u32,
    /// Each with a number that is higher than any before it in that process.
    pub lines: Vec<(u64, String)>,
}

pub(crate) async fn answer(control: &Control, request: &Request) -> Json {
    match request {
        Request::Calls { follow, after } => json(&calls(control, *follow, after)),
        Request::LastGoodText => json(&*control.reloader.last_good_text.lock()),
        Request::Reload => json(&control.reloader.reload().await),
        Request::Log { name, folder } => json(&log(control, name, folder).await),
        Request::Start { name, folder } => json(&start(control, name, folder).await),
    }
}

fn calls(control: &Control, follow: bool, after: &[(u32, u32)]) -> CallLog {
    let (recent, process) = (&control.hosts.dispatcher.recent, std::process::id());
    if follow {
        recent.follow();
    }
    let own = after.iter().find(|(engine, _)| *engine == process);
    CallLog {
        process,
        is_recording: recent.is_on(),
        calls: recent.since(own.map_or(0, |(_, last)| *last)),
    }
}

async fn log(control: &Control, name: &str, folder: &Path) -> Result<LogTail, BackendError> {
    Ok(LogTail {
        process: std::process::id(),
        lines: find(control, name, folder).await?.log.numbered_lines(),
    })
}

async fn start(control: &Control, name: &str, folder: &Path) -> Result<(), BackendError> {
    let backend = find(control, name, folder).await?;
    let viewer = Viewer {
        workspace: workspace_at(control, folder).await,
        ..Viewer::default()
    };
    let starting = async move { backend.acquire(&viewer).await.map(drop) };
    control.services.run(starting).await
}

/// A server of router.json, or else one of the project in this folder.
async fn find(control: &Control, name: &str, folder: &Path) -> Result<Arc<Backend>, BackendError> {
    let is_projects = |backend: &Arc<Backend>| {
        let entry = backend.entry();
        entry.written_name() == name && entry.project_folder() == Some(folder)
    };
    let known = || {
        let of_project = || {
            control
                .backends
                .enabled()
                .iter()
                .find(|it| is_projects(it))
                .cloned()
        };
        (control.backends.get(name)).or_else(|error| of_project().ok_or(error))
    };
    if known().is_err() {
        workspace_at(control, folder).await;
    }
    known()
}

/// Also puts the folder's project file into force.
async fn workspace_at(control: &Control, folder: &Path) -> Workspace {
    let workspace = Workspace::of_folders(&[folder.to_owned()]);
    workspace.resolved(&control.services).await
}
