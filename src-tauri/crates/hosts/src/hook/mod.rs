//! The prompt hook as hosts speak it: what they send, and what they expect back.

mod command;
mod install;
mod trust;

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::Host;
use crate::table::HookFormat;

/// What the user typed. It has no `Debug`, since a prompt must never reach a log.
#[derive(Clone, PartialEq, Eq)]
pub struct Prompt {
    pub text: String,
    /// The open folders; there may be none.
    pub workspaces: Vec<PathBuf>,
}

/// Reads a hook's standard input in any host's form, as Cursor runs Claude Code's hooks too.
pub fn read_prompt(input: &[u8]) -> Option<Prompt> {
    let input: Value =
        serde_json::from_str(String::from_utf8_lossy(input).trim_start_matches('\u{feff}')).ok()?;
    let text = input["prompt"]
        .as_str()
        .filter(|text| !text.trim().is_empty())?;
    let folders = input["workspace_roots"]
        .as_array()
        .map_or(std::slice::from_ref(&input["cwd"]), Vec::as_slice);
    let folders = folders
        .iter()
        .filter_map(Value::as_str)
        .filter(|folder| !folder.is_empty());
    Some(Prompt {
        text: text.to_owned(),
        workspaces: folders.map(native_path).collect(),
    })
}

/// On Windows, Cursor gives folders as the path of a URI: `/c:/work`.
fn native_path(folder: &str) -> PathBuf {
    let has_drive = cfg!(windows) && folder.starts_with('/') && folder.get(2..3) == Some(":");
    folder[usize::from(has_drive)..].into()
}

/// The hook's standard output. It always lets the prompt through, with the note if there is one.
///
/// ```
/// # use mcp_router_hosts::hook::answer;
/// assert_eq!(answer("cursor", None), r#"{"continue":true}"#);
/// ```
pub fn answer(host_id: &str, note: Option<&str>) -> String {
    let hook = Host::with_id(host_id)
        .ok()
        .and_then(|host| host.hook.as_ref());
    let answer = match hook.zip(note) {
        None => json!({ "continue": true }),
        Some((hook, note)) => match hook.format {
            HookFormat::Flat => json!({ "continue": true, "additional_context": note }),
            HookFormat::Grouped => {
                json!({ "hookSpecificOutput": { "hookEventName": hook.event, "additionalContext": note } })
            }
        },
    };
    answer.to_string()
}
