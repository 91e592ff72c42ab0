//! Commands about one server and its tools.

use mcp_router_config::{Entry, Profile, ToolForm};
use mcp_router_engine::wire::Json;
use mcp_router_engine::{Checked, ToolInfo};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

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
    let entry = Entry::from_json(&name, &entry)?;
    Ok(shell.engine.test_entry(entry).await?)
}

#[tauri::command]
pub async fn sign_in(shell: Shell<'_>, name: String) -> Result<bool> {
    shell.sign_in(&name).await
}

#[tauri::command]
pub async fn sign_out(shell: Shell<'_>, name: String) -> Result {
    let server = name.clone();
    (shell.change(move |shell| shell.editor.sign_out(&server))).await?;
    Ok(shell.engine.restart(&name)?)
}

#[tauri::command]
pub async fn tools(shell: Shell<'_>, server: String) -> Result<Vec<ToolInfo>> {
    let mut tools = shell.engine.tools();
    tools.retain(|tool| tool.server == server);
    Ok(tools)
}

/// What one profile does to one server. Tools are named as their server names them.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProfileEffect {
    profile: String,
    hides_server: bool,
    hides: Vec<String>,
    asks_about: Vec<String>,
}

/// Leaves out the profiles that make no difference to the server.
#[tauri::command]
pub async fn profile_effects(shell: Shell<'_>, server: String) -> Result<Vec<ProfileEffect>> {
    let settings = shell.engine.settings();
    let Some(entry) = settings
        .entry(&server)
        .filter(|_| !settings.profiles().is_empty())
    else {
        return Ok(Vec::new());
    };
    let tools = tools(shell, server).await?;
    let effect = |(name, profile): (&String, &Profile)| {
        let in_its_hosts = profile.hosts.is_empty()
            || profile.hosts.iter().any(|host| entry.admits_host(host))
            || settings.active_profile() == Some(name);
        let (hidden, left): (Vec<_>, Vec<_>) = tools.iter().partition(|tool| {
            profile.disabled_tools.covers(entry, &tool.tool)
                || (profile.read_only && !tool.read_only)
        });
        let asked =
            (left.into_iter()).filter(|tool| profile.confirm_tools.covers(entry, &tool.tool));
        let effect = ProfileEffect {
            profile: name.clone(),
            hides_server: !profile.allows_backend(&entry.name),
            hides: hidden.into_iter().map(|tool| tool.tool.clone()).collect(),
            asks_about: asked.map(|tool| tool.tool.clone()).collect(),
        };
        let matters =
            effect.hides_server || !effect.hides.is_empty() || !effect.asks_about.is_empty();
        (in_its_hosts && matters).then_some(effect)
    };
    Ok(settings.profiles().iter().filter_map(effect).collect())
}

#[tauri::command]
pub async fn tool_definition(shell: Shell<'_>, name: String) -> Result<Option<Json>> {
    Ok(shell.engine.tool_definition(&name))
}

/// As text, so that numbers too large for JavaScript stay whole. Empty if there are none.
#[tauri::command]
pub async fn fixed_arguments(shell: Shell<'_>, server: String, tool: String) -> Result<String> {
    let settings = shell.engine.settings();
    let change = (settings.entry(&server)).and_then(|entry| entry.overrides().get(&tool));
    let arguments = change.map(|it| it.arguments.clone());
    let arguments = arguments.filter(|it| !it.is_empty()).map(Value::from);
    Ok(arguments.map(|it| format!("{it:#}")).unwrap_or_default())
}

#[tauri::command]
pub async fn save_tool(shell: Shell<'_>, form: ToolForm) -> Result {
    (shell.change(move |shell| shell.editor.save_tool(&form))).await
}

/// The arguments come as text, so that numbers too large for JavaScript stay whole.
#[tauri::command]
pub async fn try_tool(shell: Shell<'_>, name: String, arguments: String) -> Result<Json> {
    let arguments = serde_json::from_str(&arguments);
    let arguments = arguments.map_err(|error| Failure::new("bad_arguments", error))?;
    Ok(shell.engine.try_tool(&name, arguments).await)
}
