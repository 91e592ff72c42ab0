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

#[cfg(target_os = "linux")]
pub async fn exists() -> bool {
    let ask = async {
        let bus = zbus::Connection::session().await?;
        let names = zbus::fdo::DBusProxy::new(&bus).await?;
        let panel = "org.kde.StatusNotifierWatcher".try_into()?;
        zbus::Result::Ok(names.name_has_owner(panel).await?)
    };
    ask.await.unwrap_or(false)
}

#[cfg(not(target_os = "linux"))]
pub async fn exists() -> bool {
    true
}
