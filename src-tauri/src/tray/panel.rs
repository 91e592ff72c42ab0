//! Whether the desktop shows tray icons at all. Plain GNOME does not.

use std::time::Duration;

/// Waits a while, since at login the panel may start after the app.
pub async fn appears() -> bool {
    for _ in 0..10 {
        if exists().await {
            return true;
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    false
}

/// Waits for as long as a panel that is there does not answer.
#[cfg(target_os = "linux")]
pub async fn exists() -> bool {
    const PANEL: &str = "org.kde.StatusNotifierWatcher";
    let Ok(bus) = zbus::Connection::session().await else {
        return false;
    };
    let (path, properties) = ("/StatusNotifierWatcher", "org.freedesktop.DBus.Properties");
    let answer = bus.call_method(Some(PANEL), path, Some(properties), "GetAll", &PANEL);
    let refusal = answer.await.err().map(zbus::fdo::Error::from);
    !matches!(refusal, Some(zbus::fdo::Error::ServiceUnknown(_)))
}

#[cfg(not(target_os = "linux"))]
pub async fn exists() -> bool {
    true
}
