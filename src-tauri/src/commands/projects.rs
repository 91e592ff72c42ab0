//! Commands about a project's own file and servers.

use std::path::PathBuf;

use mcp_router_config::Allowances;
use mcp_router_editor::Label;

use super::{Result, Shell};
use crate::servers::project_name;

/// `digest` is that of the review which the user has seen.
#[tauri::command]
pub async fn allow_project(shell: Shell<'_>, folder: PathBuf, digest: String) -> Result {
    let label = Label::quiet(format!("Allowed the project {}", project_name(&folder)));
    let change = shell.change(move |shell| {
        (shell.editor).run(label, || Allowances::allow(&shell.paths, &folder, &digest))
    });
    change.await
}

#[tauri::command]
pub async fn deny_project(shell: Shell<'_>, folder: PathBuf) -> Result {
    let label = Label::announced(format!("Denied the project {}", project_name(&folder)));
    let change = shell
        .change(move |shell| (shell.editor).run(label, || Allowances::deny(&shell.paths, &folder)));
    change.await
}

/// The editor knows only the servers of router.json, so this cannot be undone.
#[tauri::command]
pub async fn sign_out_in_project(shell: Shell<'_>, name: String) -> Result {
    Ok(shell.engine.sign_out(&name).await?)
}
