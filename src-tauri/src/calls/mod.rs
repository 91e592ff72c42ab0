//! The commands of the Recent calls page, and telling it of new calls.

mod command_line;

use std::time::Duration;

use mcp_router_config::Paths;
use mcp_router_engine::{CallState, Engine, RecentCall};
use serde::Serialize;
use tauri::{Emitter, Manager, State, WebviewWindow};
use ts_rs::TS;

use self::command_line::Terminal;
use crate::failure::Failure;
use crate::shell::Shell;

/// However many calls come meanwhile, the window hears of them once.
const PAUSE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Recording {
    Off,
    On,
    /// Only for `mcp-router calls --follow`, which the app cannot end.
    Followed,
}

impl Recording {
    pub fn of(engine: &Engine) -> Self {
        match (
            engine.is_told_to_record_calls(),
            engine.is_recording_calls(),
        ) {
            (true, _) => Self::On,
            (false, true) => Self::Followed,
            (false, false) => Self::Off,
        }
    }
}

#[derive(Serialize, TS)]
pub struct CallNews {
    /// The id of the oldest call that is still kept.
    oldest: Option<u32>,
    calls: Vec<RecentCall>,
}

#[tauri::command]
pub fn record_calls(shell: State<'_, Shell>, on: bool) {
    shell.record_calls(on);
}

/// The calls that began `after` an id, and those of `running` that have ended.
#[tauri::command]
pub async fn recent_calls(
    shell: State<'_, Shell>,
    after: u32,
    running: Vec<u32>,
) -> Result<CallNews, Failure> {
    let mut calls = shell.engine.recent_calls(0);
    let oldest = calls.first().map(|call| call.id);
    calls
        .retain(|it| it.id > after || (it.state != CallState::Running && running.contains(&it.id)));
    Ok(CallNews { oldest, calls })
}

#[tauri::command]
pub async fn call_command(shell: State<'_, Shell>, call: RecentCall) -> Result<String, Failure> {
    let file = &shell.paths.config_file;
    let is_default = Paths::discover(None)?.config_file == *file;
    let terminal = match cfg!(windows) {
        true => Terminal::PowerShell,
        false => Terminal::Posix,
    };
    let file = file.to_string_lossy();
    (terminal.repeat(&call, Some(&*file).filter(|_| !is_default)))
        .map_err(|why| Failure::new("no_command", format!("there is no command, since {why}")))
}

pub async fn push_changes(window: WebviewWindow) {
    let mut changes = window.state::<Shell>().engine.call_changes();
    while changes.changed().await.is_ok() && window.emit("calls", ()).is_ok() {
        tokio::time::sleep(PAUSE).await;
    }
}
