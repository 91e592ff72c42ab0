//! Commands about profiles.

use mcp_router_config::{ProfileForm, ToolPatterns};

use super::{Result, Shell};

#[tauri::command]
pub async fn save_profile(shell: Shell<'_>, form: ProfileForm) -> Result {
    (shell.change(move |shell| shell.editor.save_profile(&form))).await
}

#[tauri::command]
pub async fn remove_profile(shell: Shell<'_>, name: String) -> Result {
    (shell.change(move |shell| shell.editor.remove_profile(&name))).await
}

/// The known tools that a list would cover, as hosts name them.
#[tauri::command]
pub async fn covered_tools(shell: Shell<'_>, patterns: ToolPatterns) -> Result<Vec<String>> {
    let (settings, mut tools) = (shell.engine.settings(), shell.engine.tools());
    tools.retain(|tool| {
        (settings.entry(&tool.server)).is_some_and(|entry| patterns.covers(entry, &tool.tool))
    });
    Ok(tools.into_iter().map(|tool| tool.name).collect())
}
