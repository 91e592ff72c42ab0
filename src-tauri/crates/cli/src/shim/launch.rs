//! What the shim can tell an engine of the host that launched it: its folders and its variables.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mcp_router_engine::HostContext;
use mcp_router_engine::wire::{Id, Message, json};

/// Cursor names its open folders there, with commas between them.
const CURSOR_FOLDERS: &str = "WORKSPACE_FOLDER_PATHS";
const CLAUDE_CODE_FOLDER: &str = "CLAUDE_PROJECT_DIR";
/// They describe one window, so an app that serves all windows must not inherit them.
pub const FOLDER_VARIABLES: [&str; 2] = [CURSOR_FOLDERS, CLAUDE_CODE_FOLDER];

pub fn context(profile: Option<String>) -> HostContext {
    let mut folders = split_folders(&std::env::var(CURSOR_FOLDERS).unwrap_or_default());
    if folders.is_empty() {
        let project = std::env::var(CLAUDE_CODE_FOLDER).map(PathBuf::from);
        folders.extend(project.ok().filter(|folder| folder.is_absolute()));
    }
    let mut context = HostContext::default();
    context.workspace_folders = folders;
    // JSON cannot carry a path that is not Unicode.
    context.working_folder = std::env::current_dir()
        .ok()
        .filter(|it| it.to_str().is_some());
    context.profile = profile;
    context
}

fn split_folders(list: &str) -> Vec<PathBuf> {
    let mut folders = Vec::<PathBuf>::new();
    for piece in list.split(',') {
        match folders.last_mut() {
            _ if Path::new(piece).is_absolute() => folders.push(piece.into()),
            // The comma was part of a folder's name.
            Some(folder) if !piece.is_empty() => {
                folder.as_mut_os_string().push(format!(",{piece}"))
            }
            _ => {}
        }
    }
    folders
}

/// The answer, if the message is the engine's request for variables.
pub fn answer_for_variables(message: &Message) -> Option<Message> {
    let Message::Request { id, params, .. } = message else {
        return None;
    };
    if !matches!(id, Id::Text(id) if id == HostContext::VARIABLES_REQUEST) {
        return None;
    }
    let names: Vec<String> = serde_json::from_str(params.as_ref()?.get()).ok()?;
    let set = |name| Some((name, std::env::var(name).ok()?));
    let values: BTreeMap<&String, _> = names.iter().filter_map(set).collect();
    Some(Message::response(id.clone(), Ok(json(&values))))
}
