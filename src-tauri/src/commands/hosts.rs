//! Commands that connect hosts and import their servers.

use std::collections::HashMap;

use mcp_router_config::ListingMode;
use mcp_router_editor::Label;
use mcp_router_engine::Engine;
use mcp_router_hosts::{
    Host, HostDetails, HostError, Hosts, ImportCheck, ImportPlan, ImportReport, ImportRequest,
    StagedImport, Verdict,
};
use tokio::task::JoinSet;

use super::{Result, Shell};

#[tauri::command]
pub async fn hosts(shell: Shell<'_>) -> Result<Vec<HostDetails>> {
    shell
        .blocking(|shell| Ok(shell.hosts()?.all_details()))
        .await
}

#[tauri::command]
pub async fn set_listing(shell: Shell<'_>, id: String, mode: ListingMode) -> Result {
    let label = Label::quiet(format!("Changed what {} is listed", name_of(&id)?));
    change(&shell, label, move |hosts| hosts.set_listing(&id, mode)).await
}

#[tauri::command]
pub async fn connect_host(shell: Shell<'_>, id: String) -> Result {
    let label = Label::quiet(format!("Connected {}", name_of(&id)?));
    change(&shell, label, move |hosts| hosts.connect(&id).map(drop)).await
}

#[tauri::command]
pub async fn disconnect_host(shell: Shell<'_>, id: String, put_back: bool) -> Result {
    let label = Label::announced(match put_back {
        true => format!("Put the servers back in {}", name_of(&id)?),
        false => format!("Disconnected {}", name_of(&id)?),
    });
    change(&shell, label, move |hosts| {
        hosts.disconnect(&id, put_back).map(drop)
    })
    .await
}

#[tauri::command]
pub async fn set_hook(shell: Shell<'_>, id: String, on: bool) -> Result {
    let label = Label::of_switch(&format!("the hook in {}", name_of(&id)?), on);
    change(&shell, label, move |hosts| hosts.set_hook(&id, on)).await
}

#[tauri::command]
pub async fn plan_import(shell: Shell<'_>, request: ImportRequest) -> Result<ImportPlan> {
    shell
        .blocking(move |shell| Ok(shell.hosts()?.plan_import(&request)?))
        .await
}

#[tauri::command]
pub async fn import(shell: Shell<'_>, request: ImportRequest) -> Result<ImportReport> {
    let names: Result<Vec<_>> = request.hosts.iter().map(|id| name_of(id)).collect();
    let label = Label::announced(format!("Set up {}", names?.join(", ")));
    stage_check_and_finish(&shell, label, move |hosts| hosts.stage_import(&request)).await
}

#[tauri::command]
pub async fn leave_servers(shell: Shell<'_>, id: String) -> Result {
    let label = Label::quiet(format!("Left the new servers in {}", name_of(&id)?));
    change(&shell, label, move |hosts| hosts.leave_servers(&id)).await
}

#[tauri::command]
pub async fn rule_gaps(shell: Shell<'_>, id: String) -> Result<Vec<String>> {
    shell
        .blocking(move |shell| Ok(shell.hosts()?.rule_gaps(&id, None)?))
        .await
}

#[tauri::command]
pub async fn mend_rules(shell: Shell<'_>, id: String) -> Result<ImportReport> {
    let label = Label::announced(format!("Mended the rules of {}", name_of(&id)?));
    stage_check_and_finish(&shell, label, move |hosts| hosts.stage_mending(&id, None)).await
}

fn name_of(id: &str) -> Result<&'static str> {
    Ok(Host::with_id(id)?.name)
}

async fn change<T: Send + 'static>(
    shell: &Shell<'_>,
    label: Label,
    work: impl FnOnce(&Hosts) -> std::result::Result<T, HostError> + Send + 'static,
) -> Result<T> {
    let hosts = shell.hosts()?;
    (shell.change(move |shell| shell.editor.run(label, || work(&hosts)))).await
}

/// The staged import carries its writes along, so the whole is one step of the history.
async fn stage_check_and_finish(
    shell: &Shell<'_>,
    label: Label,
    stage: impl FnOnce(&Hosts) -> std::result::Result<StagedImport, HostError> + Send + 'static,
) -> Result<ImportReport> {
    let mut staged = change(shell, label.clone(), stage).await?;
    let verdicts = check_all(&shell.engine, &mut staged).await;
    change(shell, label, move |hosts| {
        hosts.finish_import(staged, &verdicts)
    })
    .await
}

async fn check_all(engine: &Engine, staged: &mut StagedImport) -> HashMap<String, Verdict> {
    let check = |check: ImportCheck| {
        let (engine, name) = (engine.clone(), check.entry.name.clone());
        async move {
            let answer = if check.depends_on_host() {
                engine
                    .check_entry(check.entry, check.folder, check.variables)
                    .await
            } else {
                engine.check_backend(&name).await
            };
            (answer, name)
        }
    };
    let checks: JoinSet<_> = staged.checks().into_iter().map(check).collect();
    let verdicts = checks.join_all().await.into_iter().map(|(answer, name)| {
        let verdict = match answer {
            Ok(checked) => staged.answered(&name, checked.tools),
            Err(error) if error.needs_sign_in => Verdict::NeedsSignIn,
            Err(error) => Verdict::Failed(error.message),
        };
        (name, verdict)
    });
    verdicts.collect()
}
