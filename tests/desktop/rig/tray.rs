//! Reads and clicks the app's tray menu over D-Bus, as a panel does.

use std::collections::HashMap;

use mcp_router_testkit::{wait_for, wait_until};
use zbus::blocking::Connection;
use zbus::zvariant::{OwnedValue, Value};

const MENU: &str = "com.canonical.dbusmenu";

type Layout = (i32, HashMap<String, OwnedValue>, Vec<OwnedValue>);

pub struct Tray {
    bus: Connection,
    name: String,
}

struct Item {
    id: i32,
    label: String,
    checked: bool,
}

impl Tray {
    pub(super) fn of(bus: Connection, pid: u32) -> Self {
        let name = format!("org.kde.StatusNotifierItem-{pid}-1");
        let tray = Self { bus, name };
        tray.sees("Quit");
        tray
    }

    /// Every label, those in submenus too.
    pub fn labels(&self) -> Vec<String> {
        self.items().into_iter().map(|item| item.label).collect()
    }

    /// Waits for an item whose label starts with `label`.
    #[track_caller]
    pub fn sees(&self, label: &str) {
        self.item(label);
    }

    #[track_caller]
    pub fn sees_checked(&self, label: &str, checked: bool) {
        wait_until(&format!("{label:?} is checked: {checked}"), || {
            self.item(label).checked == checked
        });
    }

    #[track_caller]
    pub fn click(&self, label: &str) {
        // An item's id lapses when the menu is rebuilt; the call then fails and nothing is clicked.
        wait_until(&format!("{label:?} takes a click"), || {
            let event = (self.item(label).id, "clicked", Value::from(0), 0_u32);
            self.bus
                .call_method(Some(&*self.name), "/MenuBar", Some(MENU), "Event", &event)
                .is_ok()
                || self.items().is_empty()
        });
    }

    /// The icon's pixels.
    pub fn icon(&self) -> Vec<u8> {
        let reply = self.bus.call_method(
            Some(&*self.name),
            "/StatusNotifierItem",
            Some("org.freedesktop.DBus.Properties"),
            "Get",
            &("org.kde.StatusNotifierItem", "IconPixmap"),
        );
        let value: OwnedValue = reply.unwrap().body().deserialize().unwrap();
        let mut sizes: Vec<(i32, i32, Vec<u8>)> = value.try_into().unwrap();
        sizes.remove(0).2
    }

    #[track_caller]
    fn item(&self, label: &str) -> Item {
        wait_for(&format!("the tray menu has {label:?}"), || {
            let mut items = self.items().into_iter();
            items.find(|item| item.label.starts_with(label))
        })
    }

    fn items(&self) -> Vec<Item> {
        let everything = (0, -1, Vec::<String>::new());
        let name = Some(&*self.name);
        let reply = self
            .bus
            .call_method(name, "/MenuBar", Some(MENU), "GetLayout", &everything);
        reply.map_or_else(
            |_| Vec::new(),
            |reply| flatten(reply.body().deserialize::<(u32, Layout)>().unwrap().1),
        )
    }
}

fn flatten((id, properties, children): Layout) -> Vec<Item> {
    let item = properties.get("label").map(|label| Item {
        id,
        label: label.downcast_ref::<&str>().unwrap().replace("__", "_"),
        checked: properties.get("toggle-state").map(|state| &**state) == Some(&Value::I32(1)),
    });
    let children = children
        .into_iter()
        .flat_map(|child| flatten(child.try_into().unwrap()));
    item.into_iter().chain(children).collect()
}
