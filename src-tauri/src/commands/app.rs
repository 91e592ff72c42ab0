//! Commands about the app itself.

use mcp_router_engine::{Confirmation, UseCounts};
use mcp_router_hosts::Host;
use mcp_router_telemetry::{History, database_in};
use serde::Deserialize;
use tauri::{AppHandle, Emitter, WebviewWindow};
use ts_rs::TS;

use super::{Result, Shell};
use crate::snapshot::Snapshot;
use crate::{login_item, opener, tray, windows};

/// All that a window can have opened outside the app. It never gives an address of its own.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Place {
    ConfigFolder,
    LogFolder,
    GetNode,
    GetUv,
    GetDocker,
}

#[tauri::command]
pub async fn snapshot(app: AppHandle, shell: Shell<'_>) -> Result<Snapshot> {
    shell
        .blocking(move |shell| Ok(Snapshot::take(shell, login_item::is_on(&app))))
        .await
}

#[tauri::command]
pub async fn has_tray() -> bool {
    tray::panel::exists().await
}

#[tauri::command]
pub async fn set_start_at_login(app: AppHandle, on: bool) -> Result {
    login_item::switch(&app, on)
}

#[tauri::command]
pub async fn clear_history(app: AppHandle, shell: Shell<'_>) -> Result {
    let history = History::new(database_in(&shell.paths.data_dir));
    let clear = shell.blocking(move |shell| {
        shell.engine.sync_use_counts();
        UseCounts::in_folder(&shell.paths.data_dir).clear()?;
        shell.engine.sync_use_counts();
        shell.engine.lessons().clear()?;
        Ok(history.clear()?)
    });
    clear.await?;
    Ok(app.emit("telemetry", ())?)
}

#[tauri::command]
pub async fn open_place(shell: Shell<'_>, place: Place) -> Result {
    let open_folder = |path| std::fs::create_dir_all(path).and_then(|()| opener::open(path));
    Ok(match place {
        Place::ConfigFolder => shell.file.path().parent().map_or(Ok(()), open_folder),
        Place::LogFolder => open_folder(&shell.paths.log_dir),
        Place::GetNode => opener::open("https://nodejs.org"),
        Place::GetUv => opener::open("https://docs.astral.sh/uv"),
        Place::GetDocker => opener::open("https://docs.docker.com/get-docker"),
    }?)
}

#[tauri::command]
pub fn show_page(app: AppHandle, page: String) {
    windows::show_main(&app, Some(page));
}

#[tauri::command]
pub fn show_charts(app: AppHandle) {
    windows::show_charts(&app);
}

#[tauri::command]
pub fn close_window(window: WebviewWindow) -> Result {
    Ok(window.close()?)
}

#[tauri::command]
pub fn quit(app: AppHandle) {
    windows::quit(&app);
}

#[tauri::command]
pub fn set_unsaved(unsaved: bool) {
    windows::set_unsaved(unsaved);
}

#[tauri::command]
pub fn confirmations(shell: Shell<'_>) -> Vec<Confirmation> {
    let mut calls = shell.engine.status().confirmations;
    for call in &mut calls {
        if let Some(host) = Host::for_client(&call.host) {
            host.name.clone_into(&mut call.host);
        }
    }
    calls
}

#[tauri::command]
pub fn answer_confirmation(shell: Shell<'_>, id: u32, allow: bool) {
    shell.engine.answer_confirmation(id, allow);
}
