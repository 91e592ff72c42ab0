//! Codex runs a hook only while its config holds a digest of it, as a sign that the user wants it.

use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::HostError;
use crate::file::HostFile;

const EVENT: &str = "user_prompt_submit";

/// Records exactly this entry of `hooks_file` as trusted, or with `None` forgets the one at `place`.
pub(super) fn record(
    config_file: &Path,
    hooks_file: &Path,
    place: &[String],
    entry: Option<&Value>,
) -> Result<(), HostError> {
    let [_, _, group, _, position] = place else {
        return Ok(());
    };
    let key = format!("{}:{EVENT}:{group}:{position}", hooks_file.display());
    let (path, mut config) = (["hooks", "state", &key], HostFile::open(config_file)?);
    match entry {
        Some(entry) => {
            // A hook that the user has switched off in Codex stays off.
            let mut state = config.object(&path)?.cloned().unwrap_or_default();
            state.insert("trusted_hash".into(), digest(entry).into());
            config.set(&path, &state.into());
        }
        None => config.remove(&path),
    }
    config.save().map(drop)
}

/// Codex hashes this form, with its keys in order. Should that change, it asks the user instead.
fn digest(entry: &Value) -> String {
    let command = entry.get("commandWindows").filter(|_| cfg!(windows));
    let hook = json!({
        "async": false,
        "command": command.unwrap_or(&entry["command"]),
        "timeout": entry["timeout"],
        "type": "command",
    });
    let identity = json!({ "event_name": EVENT, "hooks": [hook] });
    format!(
        "sha256:{}",
        hex::encode(Sha256::digest(identity.to_string()))
    )
}
