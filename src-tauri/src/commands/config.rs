//! Commands that read or change router.json and the keyring.

use mcp_router_config::jsonc::{self, Merged};
use mcp_router_config::{
    self as config, Draft, Edit, EntryForm, Feature, Problem, RouterModel, Settings, Token,
};
use mcp_router_editor::for_form;
use secrecy::SecretString;
use serde_json::Value;

use super::{Result, Shell};
use crate::failure::Failure;

#[tauri::command]
pub async fn edit(shell: Shell<'_>, edits: Vec<Edit>) -> Result {
    shell.change(move |shell| shell.editor.edit(&edits)).await
}

#[tauri::command]
pub async fn undo(shell: Shell<'_>, id: u32) -> Result {
    let failure = |error: config::UndoError| {
        Failure::new(error.code(), format!("that cannot be undone: {error}"))
    };
    (shell.change(move |shell| shell.editor.undo(id).map_err(failure))).await
}

#[tauri::command]
pub async fn restore_file(shell: Shell<'_>) -> Result {
    shell.change(|shell| shell.editor.restore_file()).await
}

#[tauri::command]
pub async fn check_text(text: String) -> Vec<Problem> {
    Settings::parse(&text).map_or_else(|error| error.problems().to_vec(), |loaded| loaded.problems)
}

#[tauri::command]
pub async fn merge_text(base: String, mine: String, theirs: String) -> Merged {
    jsonc::merge(&base, &mine, &theirs)
}

#[tauri::command]
pub async fn save_text(shell: Shell<'_>, text: String, based_on: String) -> Result {
    (shell.change(move |shell| shell.editor.save_text(&text, &based_on))).await
}

#[tauri::command]
pub async fn entry(shell: Shell<'_>, name: String) -> Result<Value> {
    shell
        .blocking(move |shell| Ok(for_form(&shell.file.entry(&name)?)))
        .await
}

#[tauri::command]
pub async fn parse_pasted(text: String) -> Result<Vec<Draft>> {
    let mut drafts = config::parse_pasted(&text)?;
    (drafts.iter_mut()).for_each(|draft| draft.entry = for_form(&draft.entry));
    Ok(drafts)
}

#[tauri::command]
pub async fn find_tokens(entry: Value) -> Vec<Token> {
    config::find_tokens(&entry)
}

#[tauri::command]
pub async fn fill_token(entry: Value, id: String, value: String) -> Value {
    config::fill_token(&entry, &id, &value)
}

#[tauri::command]
pub async fn save_entry(shell: Shell<'_>, form: EntryForm) -> Result {
    (shell.change(move |shell| shell.editor.save_entry(&form))).await
}

#[tauri::command]
pub async fn save_router_model(shell: Shell<'_>, model: RouterModel) -> Result {
    (shell.change(move |shell| shell.editor.save_router_model(&model))).await
}

#[tauri::command]
pub async fn switch_feature(shell: Shell<'_>, feature: Feature, on: bool) -> Result {
    (shell.change(move |shell| shell.editor.switch_feature(feature, on))).await
}

#[tauri::command]
pub async fn move_to_keyring(shell: Shell<'_>, server: Option<String>, ids: Vec<String>) -> Result {
    shell
        .change(move |shell| shell.editor.move_to_keyring(server.as_deref(), &ids))
        .await
}

#[tauri::command]
pub async fn convert_variables(shell: Shell<'_>, server: Option<String>) -> Result {
    (shell.change(move |shell| shell.editor.convert_variables(server.as_deref()))).await
}

#[tauri::command]
pub async fn set_secret(shell: Shell<'_>, name: String, value: SecretString) -> Result {
    (shell.change(move |shell| shell.editor.set_secret(&name, &value))).await
}

#[tauri::command]
pub async fn remove_secret(shell: Shell<'_>, name: String) -> Result {
    (shell.change(move |shell| shell.editor.remove_secret(&name))).await
}
