//! Commands of the routing page.

use mcp_router_config::{ListingMode, RouterModel, searches_tools_itself};
use mcp_router_engine::{Explanation, Learned, ModelTrial};
use serde::Serialize;
use ts_rs::TS;

use super::{Result, Shell};

/// How far the routing settings decide what a host is listed.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Reach {
    Routed,
    /// Routed, although it would have searched for itself, so nothing is saved.
    RoutedNeedlessly,
    RoutedOnceMany,
    ListedEverything,
}

/// For each host, given by its id or client name.
#[tauri::command]
pub async fn routing_reach(shell: Shell<'_>, hosts: Vec<String>) -> Result<Vec<Reach>> {
    let settings = shell.engine.settings();
    let reach = |host: &String| match (settings.listing_for(host), searches_tools_itself(host)) {
        (ListingMode::All, _) | (ListingMode::Auto, true) => Reach::ListedEverything,
        (ListingMode::Auto, false) => Reach::RoutedOnceMany,
        (_, true) => Reach::RoutedNeedlessly,
        (_, false) => Reach::Routed,
    };
    Ok(hosts.iter().map(reach).collect())
}

#[tauri::command]
pub async fn explain(shell: Shell<'_>, query: String, limit: usize) -> Result<Explanation> {
    Ok(shell.engine.explain(&query, limit).await)
}

#[tauri::command]
pub async fn test_router_model(shell: Shell<'_>, model: RouterModel) -> Result<ModelTrial> {
    Ok(shell.engine.test_router_model(model).await)
}

#[tauri::command]
pub fn retry_encoder(shell: Shell<'_>) {
    shell.engine.retry_encoder();
}

#[tauri::command]
pub async fn lessons(shell: Shell<'_>) -> Result<Vec<Learned>> {
    let list = shell.blocking(|shell| Ok(shell.engine.lessons().list()));
    list.await
}

/// Without a lesson, all of them.
#[tauri::command]
pub async fn forget_lesson(shell: Shell<'_>, lesson: Option<Learned>) -> Result {
    let change = shell.change(move |shell| {
        let lesson = lesson.as_ref().map(|it| (&*it.query, &*it.tool));
        shell.editor.forget_lesson(lesson)
    });
    change.await
}
