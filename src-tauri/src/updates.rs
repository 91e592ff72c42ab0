//! Carries each change of the engine to the tray, the windows and the notices, so that nothing polls.

use std::time::{Duration, Instant};

use tauri::{AppHandle, Emitter, Manager};

use crate::calls::Recording;
use crate::notices::{self, Troubles};
use crate::shell::Shell;
use crate::{login_item, servers, tray, windows};

/// Changes come in bursts, as when fifty servers start.
const PAUSE: Duration = Duration::from_millis(100);

pub async fn follow_engine(app: AppHandle) {
    let shell = app.state::<Shell>();
    let mut changes = shell.engine.changes();
    let (mut shown, mut troubles) = (None, Troubles::default());
    loop {
        let status = shell.engine.status();
        let (projects, settings) = (shell.engine.open_projects(), shell.engine.settings());
        let view = tray::View::new(&status, &projects, &settings, login_item::is_on(&app))
            .with_waiting_changes(shell.engine.waiting_changes())
            .with_recording(Recording::of(&shell.engine));
        if shown.as_ref() != Some(&view) {
            if let Err(error) = tray::show(&app, &view) {
                tracing::warn!("the tray menu was not updated: {error}");
            }
            shown = Some(view);
        }
        windows::set_asking(&app, !status.confirmations.is_empty());
        let _ = app.emit("changed", ());
        let notice = troubles.look(&servers::all(&status, &projects), Instant::now());
        if let Some(notice) = notice.filter(|_| settings.notifications()) {
            notices::show(&app, notice);
        }

        tokio::time::sleep(PAUSE).await;
        tokio::select! {
            Ok(()) = changes.changed() => {}
            // A clicked item has moved its own tick, even if its edit then failed.
            () = shell.announced_change() => shown = None,
            () = reach(troubles.next_look()) => {}
        }
    }
}

async fn reach(moment: Option<Instant>) {
    match moment {
        Some(moment) => tokio::time::sleep_until(moment.into()).await,
        None => std::future::pending().await,
    }
}
