//! Commands about one server and its tools.

use mcp_router_config::Backend;
use mcp_router_engine::wire::Json;
use mcp_router_engine::{Checked, ToolInfo};
use serde_json::Value;

use super::{Result, Shell};
use crate::failure::Failure;

#[tauri::command]
pub async fn restart(shell: Shell<'_>, name: String) -> Result {
    Ok(shell.engine.restart(&name)?)
}

#[tauri::command]
pub async fn server_log(shell: Shell<'_>, name: String) -> Result<Vec<String>> {
    Ok(shell.engine.backend_log(&name))
}

#[tauri::command]
pub async fn test_entry(shell: Shell<'_>, name: String, entry: Value) -> Result<Checked> {
    let backend = Backend::from_entry(&name, &entry)?;
    Ok(shell.engine.test_backend(backend).await?)
}

#[tauri::command]
pub async fn sign_in(shell: Shell<'_>, name: String) -> Result<bool> {
    shell.sign_in(&name).await
}

#[tauri::command]
pub async fn sign_out(shell: Shell<'_>, name: String) -> Result {
    Ok(shell.engine.sign_out(&name).await.map(drop)?)
}

#[tauri::command]
pub async fn tools(shell: Shell<'_>, server: String) -> Result<Vec<ToolInfo>> {
    let mut tools = shell.engine.tools();
    tools.retain(|tool| tool.server == server);
    Ok(tools)
}

#[tauri::command]
pub async fn tool_definition(shell: Shell<'_>, name: String) -> Result<Option<Json>> {
    Ok(shell.engine.tool_definition(&name))
}

/// The arguments come as text, so that numbers too large for JavaScript stay whole.
#[tauri::command]
pub async fn try_tool(shell: Shell<'_>, name: String, arguments: String) -> Result<Json> {
    let arguments = serde_json::from_str(&arguments);
    let arguments = arguments.map_err(|error| Failure::new("bad_arguments", error))?;
    Ok(shell.engine.try_tool(&name, arguments).await)
}
