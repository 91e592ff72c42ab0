//! Tells Tauri which pages to embed.

use std::io;
use std::path::Path;

/// What to merge into `tauri.conf.json`.
///
/// Tauri takes `C:\…` for a URL, and then embeds nothing. A real path starts with `\\?\`, which is
/// no URL, and unlike a relative path it can lead to another drive.
pub fn config(folder: &Path) -> io::Result<serde_json::Value> {
    Ok(serde_json::json!({ "build": { "frontendDist": folder.canonicalize()? } }))
}
