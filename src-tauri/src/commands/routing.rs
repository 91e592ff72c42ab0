//! Commands of the routing page.

use mcp_router_config::RouterModel;
use mcp_router_engine::{Explanation, ModelTrial};

use super::{Result, Shell};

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
