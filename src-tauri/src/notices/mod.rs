//! The desktop notice for servers that keep failing or need a sign-in.

mod troubles;

use notify_rust::{Notification, NotificationResponse};
use tauri::AppHandle;

pub use self::troubles::{Notice, Troubles};
use crate::windows;

/// Waits for the click on a thread of its own, since that may take days.
pub fn show(app: &AppHandle, notice: Notice) {
    let app = app.clone();
    std::thread::spawn(move || {
        // The window in front shows it already, as after the user's own sign-out.
        if !windows::is_main_focused(&app)
            && let Err(error) = show_and_wait(&app, notice)
        {
            tracing::warn!("a desktop notice was not shown: {error}");
        }
    });
}

fn show_and_wait(app: &AppHandle, notice: Notice) -> notify_rust::error::Result<()> {
    let mut notification = Notification::new();
    notification
        .appname("MCP Router")
        .summary(&notice.title)
        .body(notice.body)
        .action("default", "Open");
    #[cfg(target_os = "linux")]
    notification.icon("dialog-warning");
    // Windows drops the notice of an id that no installer has registered.
    #[cfg(all(windows, not(debug_assertions)))]
    notification.app_id(&app.config().identifier);
    #[cfg(target_os = "macos")]
    let _ = notify_rust::set_application(&app.config().identifier);
    let open = |response: &NotificationResponse| {
        if !matches!(response, NotificationResponse::Closed(_)) {
            windows::show_main(app, Some(notice.page));
        }
    };
    notification.show()?.wait_for_response(open)
}
