//! Carries each change of the engine to the tray and the windows, so that nothing polls.

use std::time::Duration;

use tauri::{AppHandle, Emitter, Manager};

use crate::shell::Shell;
use crate::{login_item, tray, windows};

/// Changes come in bursts, as when fifty servers start.
const PAUSE: Duration = Duration::from_millis(100);

pub async fn follow_engine(app: AppHandle) {
    let shell = app.state::<Shell>();
    let mut changes = shell.engine.changes();
    let mut shown = None;
    loop {
        let status = shell.engine.status();
        let threshold = shell.engine.config().routing_threshold;
        let view = tray::View::new(&status, threshold, login_item::is_on(&app));
        if shown.as_ref() != Some(&view) {
            if let Err(error) = tray::show(&app, &view) {
                tracing::warn!("the tray menu was not updated: {error}");
            }
            shown = Some(view);
        }
        windows::set_asking(&app, !status.confirmations.is_empty());
        let _ = app.emit("changed", ());

        tokio::time::sleep(PAUSE).await;
        tokio::select! {
            Ok(()) = changes.changed() => {}
            // A clicked item has moved its own tick, even if its edit then failed.
            () = shell.announced_change() => shown = None,
        }
    }
}
