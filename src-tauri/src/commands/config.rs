//! Commands that read or change router.json and the keyring.

use mcp_router_config::{self as config, Draft, Edit, EntryForm, Problem, Settings, Token};
use secrecy::SecretString;
use serde_json::Value;

use super::{Result, Shell};

#[tauri::command]
pub async fn edit(shell: Shell<'_>, edits: Vec<Edit>) -> Result {
    shell.change(move |shell| shell.file.edit(&edits)).await
}

#[tauri::command]
pub async fn check_text(text: String) -> Vec<Problem> {
    Settings::parse(&text).map_or_else(|error| error.problems().to_vec(), |loaded| loaded.problems)
}

#[tauri::command]
pub async fn save_text(shell: Shell<'_>, text: String, based_on: String) -> Result {
    shell
        .change(move |shell| shell.file.save_text(&text, &based_on))
        .await
}

#[tauri::command]
pub async fn entry(shell: Shell<'_>, name: String) -> Result<Value> {
    shell
        .blocking(move |shell| Ok(shell.file.entry(&name)?))
        .await
}

#[tauri::command]
pub async fn parse_pasted(text: String) -> Result<Vec<Draft>> {
    Ok(config::parse_pasted(&text)?)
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
    shell
        .change(move |shell| shell.file.save_entry(&form, &shell.keyring))
        .await
}

#[tauri::command]
pub async fn move_to_keyring(shell: Shell<'_>, server: Option<String>, ids: Vec<String>) -> Result {
    shell
        .change(move |shell| {
            shell
                .file
                .move_to_keyring(server.as_deref(), &ids, &shell.keyring)
        })
        .await
}

#[tauri::command]
pub async fn convert_variables(shell: Shell<'_>, server: Option<String>) -> Result {
    shell
        .change(move |shell| shell.file.convert_variables(server.as_deref()))
        .await
}

#[tauri::command]
pub async fn set_secret(shell: Shell<'_>, name: String, value: SecretString) -> Result {
    shell
        .change(move |shell| Ok(shell.keyring.set(&name, &value)?))
        .await
}

#[tauri::command]
pub async fn remove_secret(shell: Shell<'_>, name: String) -> Result {
    shell
        .change(move |shell| Ok(shell.keyring.remove(&name).map(drop)?))
        .await
}
