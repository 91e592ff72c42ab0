//! Commands about what servers have changed in their tools.

use mcp_router_editor::Label;
use mcp_router_engine::{ToolChange, ToolChanges};

use super::{Result, Shell};
use crate::servers;

/// Those of a project wait until a host has it open, as they do in the engine's count.
#[tauri::command]
pub async fn waiting_changes(shell: Shell<'_>) -> Result<Vec<ToolChange>> {
    let read = shell.blocking(|shell| {
        let (status, projects) = (shell.engine.status(), shell.engine.open_projects());
        let in_force = servers::all(&status, &projects);
        let mut changes = ToolChanges::new(&shell.paths).waiting(&shell.engine.settings());
        changes.retain(|change| in_force.iter().any(|it| it.status.name == change.server));
        Ok(changes)
    });
    read.await
}

/// `changes` are as the user has seen them.
#[tauri::command]
pub async fn accept_changes(shell: Shell<'_>, changes: Vec<ToolChange>) -> Result {
    let label = Label::announced(match &changes[..] {
        [change] => format!("Accepted the change to {}", change.label),
        all => format!("Accepted {} changes", all.len()),
    });
    let change = shell.change(move |shell| {
        let (records, settings) = (ToolChanges::new(&shell.paths), shell.engine.settings());
        (shell.editor).run(label, || records.accept(&settings, &changes))
    });
    change.await
}
