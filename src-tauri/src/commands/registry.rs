//! Commands that find a server in the MCP Registry, and add it.

use mcp_router_config::EditError;
use mcp_router_registry::{Answers, Bookmark, Offers, Way};

use super::{Result, Shell};
use crate::failure::Failure;

#[tauri::command]
pub async fn search_registry(
    shell: Shell<'_>,
    words: String,
    from: Vec<Bookmark>,
) -> Result<Offers> {
    let registry = shell.blocking(|shell| shell.registry()).await?;
    Ok(registry.search(&words, &from).await?)
}

#[tauri::command]
pub async fn preview_listed(way: Way, answers: Answers) -> Result<String> {
    Ok(way.preview(&answers)?)
}

/// A server that fails gives the code `test_failed`. Wanting sign-in is no failure.
#[tauri::command]
pub async fn test_listed(shell: Shell<'_>, name: String, way: Way, answers: Answers) -> Result {
    let new = way.fill(&name, &answers)?;
    if shell.engine.settings().entry(&new.name).is_some() {
        return Err(EditError::NameTaken { name: new.name }.into());
    }
    match shell.engine.test_new_entry(&new).await {
        Err(error) if !error.needs_sign_in => Err(Failure::new("test_failed", error.message)),
        _ => Ok(()),
    }
}

#[tauri::command]
pub async fn add_listed(shell: Shell<'_>, name: String, way: Way, answers: Answers) -> Result {
    let new = way.fill(&name, &answers)?;
    (shell.change(move |shell| shell.editor.add_entry(&new))).await
}
