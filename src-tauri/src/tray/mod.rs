//! The tray icon and its menu.

mod action;
pub mod panel;
mod view;
mod watching;

use tauri::image::Image;
use tauri::menu::{CheckMenuItem, IsMenuItem, Menu, MenuItem, PredefinedMenuItem, Submenu};
use tauri::tray::{MouseButton, TrayIcon, TrayIconBuilder, TrayIconEvent};
use tauri::{AppHandle, Wry};

use self::action::Action;
pub use self::view::View;
use self::view::{Item, Mood};
use crate::windows;

const ID: &str = "mcp-router";

pub fn create(app: &AppHandle) -> tauri::Result<()> {
    let mut tray = TrayIconBuilder::with_id(ID)
        .icon_templated(icon(Mood::Well))
        .show_menu_on_left_click(cfg!(target_os = "macos"))
        .on_menu_event(|app, event| Action::perform(app, event.id().as_ref()));
    if cfg!(target_os = "linux") {
        // Panels use it as the icon's name. macOS would draw it in the menu bar.
        tray = tray.title("MCP Router");
    }
    if !cfg!(target_os = "macos") {
        tray = tray.on_tray_icon_event(open_on_click);
    }
    tray.build(app).map(drop)
}

pub fn show(app: &AppHandle, view: &View) -> tauri::Result<()> {
    let Some(tray) = app.tray_by_id(ID) else {
        return Ok(());
    };
    let menu = Menu::new(app)?;
    for item in &view.items {
        menu.append(&*build(app, item)?)?;
    }
    tray.set_icon_templated(Some(icon(view.mood)))?;
    tray.set_tooltip(Some(format!("MCP Router: {}", view.summary)))?;
    tray.set_menu(Some(menu))
}

fn open_on_click(tray: &TrayIcon, event: TrayIconEvent) {
    if let TrayIconEvent::Click {
        button: MouseButton::Left,
        button_state: tauri::tray::MouseButtonState::Up,
        ..
    } = event
    {
        windows::show_main(tray.app_handle(), None);
    }
}

fn build(app: &AppHandle, item: &Item) -> tauri::Result<Box<dyn IsMenuItem<Wry>>> {
    // A single & would mark the next letter as a shortcut.
    let text = |label: &str| label.replace('&', "&&");
    let keys = None::<&str>;
    Ok(match item {
        Item::Separator => Box::new(PredefinedMenuItem::separator(app)?),
        Item::Text(label) => Box::new(MenuItem::new(app, text(label), false, keys)?),
        Item::Button(label, action) => Box::new(MenuItem::with_id(
            app,
            action.id(),
            text(label),
            true,
            keys,
        )?),
        Item::Check(label, on, action) => {
            let check = CheckMenuItem::with_id(app, action.id(), text(label), true, *on, keys);
            Box::new(check?)
        }
        Item::Submenu(label, items) => {
            let submenu = Submenu::new(app, text(label), true)?;
            for item in items {
                submenu.append(&*build(app, item)?)?;
            }
            Box::new(submenu)
        }
    })
}

/// macOS wants a black template, which it recolours to suit the menu bar.
fn icon(mood: Mood) -> Image<'static> {
    match (mood, cfg!(target_os = "macos")) {
        (Mood::Well, false) => tauri::include_image!("icons/tray/well.png"),
        (Mood::Well, true) => tauri::include_image!("icons/tray/well-template.png"),
        (Mood::RoutingOff, false) => tauri::include_image!("icons/tray/routing-off.png"),
        (Mood::RoutingOff, true) => tauri::include_image!("icons/tray/routing-off-template.png"),
        (Mood::Attention, false) => tauri::include_image!("icons/tray/attention.png"),
        (Mood::Attention, true) => tauri::include_image!("icons/tray/attention-template.png"),
        (Mood::Recording, false) => tauri::include_image!("icons/tray/recording.png"),
        (Mood::Recording, true) => tauri::include_image!("icons/tray/recording-template.png"),
    }
}
