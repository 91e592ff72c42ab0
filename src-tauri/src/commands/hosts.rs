//! Commands that connect hosts and import their servers.

use std::collections::HashMap;

use mcp_router_config::ListingMode;
use mcp_router_engine::Engine;
use mcp_router_hosts::{
    Host, HostDetails, ImportCheck, ImportPlan, ImportReport, ImportRequest, StagedImport, Verdict,
};
use tokio::task::JoinSet;

use super::{Result, Shell};

#[tauri::command]
pub async fn hosts(shell: Shell<'_>) -> Result<Vec<HostDetails>> {
    let all = shell.blocking(|shell| {
        let hosts = shell.hosts()?;
        Ok(Host::all().map(|host| hosts.details(host)).collect())
    });
    all.await
}

#[tauri::command]
pub async fn set_listing(shell: Shell<'_>, id: String, mode: ListingMode) -> Result {
    shell
        .blocking(move |shell| Ok(shell.hosts()?.set_listing(&id, mode)?))
        .await
}

#[tauri::command]
pub async fn connect_host(shell: Shell<'_>, id: String) -> Result {
    shell
        .blocking(move |shell| Ok(shell.hosts()?.connect(&id).map(drop)?))
        .await
}

#[tauri::command]
pub async fn disconnect_host(shell: Shell<'_>, id: String, put_back: bool) -> Result {
    shell
        .blocking(move |shell| Ok(shell.hosts()?.disconnect(&id, put_back).map(drop)?))
        .await
}

#[tauri::command]
pub async fn set_hook(shell: Shell<'_>, id: String, on: bool) -> Result {
    shell
        .blocking(move |shell| Ok(shell.hosts()?.set_hook(&id, on)?))
        .await
}

#[tauri::command]
pub async fn plan_import(shell: Shell<'_>, request: ImportRequest) -> Result<ImportPlan> {
    shell
        .blocking(move |shell| Ok(shell.hosts()?.plan_import(&request)?))
        .await
}

#[tauri::command]
pub async fn import(shell: Shell<'_>, request: ImportRequest) -> Result<ImportReport> {
    let stage = shell.blocking(move |shell| Ok(shell.hosts()?.stage_import(&request)?));
    check_and_finish(&shell, stage.await?).await
}

#[tauri::command]
pub async fn rule_gaps(shell: Shell<'_>, id: String) -> Result<Vec<String>> {
    shell
        .blocking(move |shell| Ok(shell.hosts()?.rule_gaps(&id, None)?))
        .await
}

#[tauri::command]
pub async fn mend_rules(shell: Shell<'_>, id: String) -> Result<ImportReport> {
    let stage = shell.blocking(move |shell| Ok(shell.hosts()?.stage_mending(&id, None)?));
    check_and_finish(&shell, stage.await?).await
}

async fn check_and_finish(shell: &Shell<'_>, mut staged: StagedImport) -> Result<ImportReport> {
    let verdicts = check_all(&shell.engine, &mut staged).await;
    let finish =
        shell.blocking(move |shell| Ok(shell.hosts()?.finish_import(staged, &verdicts)?));
    let report = finish.await;
    shell.engine.reload().await;
    report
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
