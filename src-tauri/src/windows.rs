//! The app's windows. Each is built when it is needed, and destroyed when it is closed.

use std::sync::atomic::{AtomicBool, Ordering};

use tauri::webview::PageLoadEvent;
use tauri::{
    AppHandle, Emitter, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, WindowEvent,
    Wry,
};

use crate::shell::Shell;
use crate::{calls, charts, host_files};

// The labels that `capabilities/` grants commands to.
const MAIN: &str = "main";
const CHARTS: &str = "charts";
const CONFIRM: &str = "confirm";
const MESSAGE: &str = "message";

/// Whether the main window's editor holds text that quitting would lose.
static UNSAVED: AtomicBool = AtomicBool::new(false);

/// `page` is one of the sidebar's, or `servers/NAME`.
pub fn show_main(app: &AppHandle, page: Option<String>) {
    off_the_event_loop(app, move |app| {
        if let Some(window) = raise(app, MAIN)? {
            return page.map_or(Ok(()), |page| window.emit("show-page", page));
        }
        let address = with_query("index.html", page.iter().map(|page| ("page", &**page)));
        let window = builder(app, MAIN, "MCP Router", address)
            .inner_size(960.0, 680.0)
            .min_inner_size(720.0, 480.0)
            .build()?;
        let pushing = tauri::async_runtime::spawn(calls::push_changes(window.clone()));
        let watching = tauri::async_runtime::spawn(host_files::push_changes(window.clone()));
        window.on_window_event(move |event| {
            if let WindowEvent::Destroyed = event {
                pushing.abort();
                watching.abort();
                set_unsaved(false);
            }
        });
        Ok(())
    });
}

pub fn is_main_focused(app: &AppHandle) -> bool {
    let window = app.get_webview_window(MAIN);
    window.is_some_and(|window| window.is_focused().unwrap_or(false))
}

pub fn set_unsaved(unsaved: bool) {
    UNSAVED.store(unsaved, Ordering::Relaxed);
}

/// With unsaved text, the main window asks first, and then calls this again.
pub fn quit(app: &AppHandle) {
    if !UNSAVED.load(Ordering::Relaxed) {
        return app.exit(0);
    }
    off_the_event_loop(app, |app| {
        match raise(app, MAIN)? {
            Some(window) => window.emit("quit-requested", ())?,
            None => app.exit(0),
        }
        Ok(())
    });
}

pub fn show_charts(app: &AppHandle) {
    off_the_event_loop(app, |app| {
        if raise(app, CHARTS)?.is_some() {
            return Ok(());
        }
        let window = builder(app, CHARTS, "MCP Router Activity", "charts.html".to_owned())
            .inner_size(1040.0, 760.0)
            .min_inner_size(720.0, 480.0)
            .build()?;
        let pushing = tauri::async_runtime::spawn(charts::push_changes(window.clone()));
        window.on_window_event(move |event| {
            if let WindowEvent::Destroyed = event {
                pushing.abort();
            }
        });
        Ok(())
    });
}

/// Keeps the dialog for `confirmTools` open for as long as a call waits for an answer.
pub fn set_asking(app: &AppHandle, asking: bool) {
    report(match (app.get_webview_window(CONFIRM), asking) {
        (None, true) => ask(app),
        (Some(window), false) => window.destroy(),
        _ => Ok(()),
    });
}

fn ask(app: &AppHandle) -> tauri::Result<()> {
    let address = with_query("index.html", [("view", "confirm")]);
    let window = builder(app, CONFIRM, "MCP Router", address)
        .inner_size(480.0, 400.0)
        .min_inner_size(400.0, 300.0)
        .always_on_top(true)
        .build()?;
    let shell = app.state::<Shell>().inner().clone();
    window.on_window_event(move |event| match event {
        // Closing the dialog means no.
        WindowEvent::CloseRequested { .. } => {
            for call in shell.engine.status().confirmations {
                shell.engine.answer_confirmation(call.id, false);
            }
        }
        // Another call may have come while it was closing.
        WindowEvent::Destroyed => shell.announce_change(),
        _ => {}
    });
    Ok(())
}

/// Shows what went wrong when there may be no window to show it in.
pub fn tell(app: &AppHandle, title: &str, text: &str) {
    let query = [("view", "message"), ("title", title), ("text", text)];
    let address = with_query("index.html", query);
    off_the_event_loop(app, move |app| match raise(app, MESSAGE)? {
        Some(window) => window.navigate(window.url()?.join(&address).expect("a relative address")),
        None => builder(app, MESSAGE, "MCP Router", address)
            .inner_size(460.0, 240.0)
            .build()
            .map(drop),
    });
}

fn builder<'a>(
    app: &'a AppHandle,
    label: &str,
    title: &str,
    address: String,
) -> WebviewWindowBuilder<'a, Wry, AppHandle> {
    WebviewWindowBuilder::new(app, label, WebviewUrl::App(address.into()))
        .title(title)
        .center()
        .on_navigation(|url| url.scheme() == "tauri" || url.domain() == Some("tauri.localhost"))
        // Shown only once it has its colours, which spares a white flash in dark mode.
        .visible(false)
        .on_page_load(|window, load| {
            if load.event() == PageLoadEvent::Finished {
                report(window.show().and_then(|()| window.set_focus()));
            }
        })
}

fn raise(app: &AppHandle, label: &str) -> tauri::Result<Option<WebviewWindow>> {
    let window = app.get_webview_window(label);
    if let Some(window) = &window {
        window.show()?;
        window.unminimize()?;
        window.set_focus()?;
    }
    Ok(window)
}

fn with_query<'a>(page: &str, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let url = Url::parse_with_params("app:/", pairs).expect("a valid base");
    format!("{page}?{}", url.query().unwrap_or_default())
}

/// On Windows, building a window inside an event handler deadlocks.
fn off_the_event_loop(
    app: &AppHandle,
    work: impl FnOnce(&AppHandle) -> tauri::Result<()> + Send + 'static,
) {
    let app = app.clone();
    tauri::async_runtime::spawn_blocking(move || report(work(&app)));
}

fn report(outcome: tauri::Result<()>) {
    if let Err(error) = outcome {
        tracing::error!("a window could not be shown or closed: {error}");
    }
}
