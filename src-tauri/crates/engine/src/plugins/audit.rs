//! The `audit` plugin: a rotating JSON Lines log of routes and calls.
//!
//! It holds no query, argument value or result.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::{FinishedCall, Plugin, PluginError, Selection, async_trait};

const ROTATE_AT_BYTES: u64 = 5 << 20;
const OLD_FILES_KEPT: u32 = 4;

pub(super) struct Audit {
    folder: Arc<Path>,
}

impl Audit {
    pub(super) fn new(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
        }
    }

    /// Waits for the write, since an audit log may not drop lines the way telemetry may.
    async fn log(&self, entry: Value) -> Result<(), PluginError> {
        let folder = Arc::clone(&self.folder);
        tokio::task::spawn_blocking(move || append(&folder, &entry, ROTATE_AT_BYTES))
            .await
            .map_err(PluginError::fail)?
            .map_err(|cause| {
                let path = log_file(&self.folder, 0);
                PluginError::fail(format!("could not write {}: {cause}", path.display()))
            })
    }
}

#[async_trait]
impl Plugin for Audit {
    fn name(&self) -> &str {
        "audit"
    }

    /// Last, so that it logs what the other plugins made of a route or a call.
    fn priority(&self) -> i32 {
        1000
    }

    async fn after_filter(&self, selection: &mut Selection) -> Result<(), PluginError> {
        self.log(json!({
            "time": Timestamp::now(),
            "event": "filter",
            "host": selection.host,
            "door": selection.door,
            "durationMs": milliseconds(selection.duration),
            "tools": selection.tools,
        }))
        .await
    }

    async fn after_call(&self, finished: &FinishedCall<'_>) -> Result<(), PluginError> {
        let call = finished.call;
        let arguments: BTreeMap<String, IgnoredAny> = call.arguments().unwrap_or_default();
        self.log(json!({
            "time": Timestamp::now(),
            "event": "call",
            "host": call.host,
            "server": call.tool.server,
            "tool": call.tool.tool,
            "argumentNames": arguments.keys().collect::<Vec<_>>(),
            "durationMs": milliseconds(finished.duration),
            "outcome": finished.outcome,
        }))
        .await
    }
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

/// Several engines share the log, so each line takes a lock and opens the file anew.
fn append(folder: &Path, entry: &Value, rotate_at: u64) -> io::Result<()> {
    let current = log_file(folder, 0);
    let _lock = mcp_router_config::lock_file(&current)?;
    if fs::metadata(&current).is_ok_and(|file| file.len() >= rotate_at) {
        for age in (0..OLD_FILES_KEPT).rev() {
            let path = log_file(folder, age);
            if path.exists() {
                fs::rename(path, log_file(folder, age + 1))?;
            }
        }
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.create(true).append(true).open(current)?;
    file.write_all(format!("{entry}\n").as_bytes())
}

fn log_file(folder: &Path, age: u32) -> PathBuf {
    match age {
        0 => folder.join("audit.jsonl"),
        _ => folder.join(format!("audit.{age}.jsonl")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotation_keeps_the_newest_lines_whole_and_in_order() {
        let folder = tempfile::tempdir().unwrap();
        // Each line has four bytes, so each file takes two.
        for number in 100..120 {
            append(folder.path(), &json!(number), 8).unwrap();
        }

        let kept: String = (0..=OLD_FILES_KEPT)
            .rev()
            .map(|age| fs::read_to_string(log_file(folder.path(), age)).unwrap())
            .collect();
        let expected: String = (110..120).map(|number| format!("{number}\n")).collect();
        assert_eq!(kept, expected);
        assert!(!log_file(folder.path(), OLD_FILES_KEPT + 1).exists());
    }
}
