//! Tells the main window when a host's file has changed.

use std::time::Duration;

use mcp_router_engine::file_watch::FileWatch;
use tauri::{Emitter, Manager, WebviewWindow};

use crate::shell::Shell;

/// Claude Code keeps its own state in the file of its servers, and saves it all the time.
const PAUSE: Duration = Duration::from_millis(500);

pub async fn push_changes(window: WebviewWindow) {
    let (shell, watch) = (window.state::<Shell>(), FileWatch::default());
    let mut shown = None;
    loop {
        let following = watch.clone();
        let reading = shell.blocking(move |shell| {
            let hosts = shell.hosts()?;
            following.follow(&hosts.files());
            Ok(hosts.all_details())
        });
        let details = reading.await.ok();
        if details != shown {
            let _ = window.emit("hosts", ());
            shown = details;
        }
        tokio::time::sleep(PAUSE).await;
        watch.changed().await;
    }
}
