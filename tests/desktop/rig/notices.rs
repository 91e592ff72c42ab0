//! A desktop's notification server, which keeps what it is sent.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use zbus::blocking::Connection;
use zbus::zvariant::OwnedValue;

const NAME: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";

#[derive(Clone)]
pub struct Notices {
    bus: Connection,
    shown: Arc<Mutex<Vec<(String, String)>>>,
}

#[zbus::interface(name = "org.freedesktop.Notifications")]
impl Notices {
    #[expect(clippy::too_many_arguments, reason = "the specification has them")]
    fn notify(
        &self,
        _app: &str,
        _replaces: u32,
        _icon: &str,
        title: String,
        body: String,
        _actions: Vec<String>,
        _hints: HashMap<String, OwnedValue>,
        _timeout: i32,
    ) -> u32 {
        let mut shown = self.shown.lock().unwrap();
        shown.push((title, body));
        shown.len() as u32
    }
}

impl Notices {
    pub(super) fn on(bus: Connection) -> Self {
        let shown = Arc::default();
        let notices = Self { bus, shown };
        (notices.bus.object_server().at(PATH, notices.clone())).unwrap();
        notices.bus.request_name(NAME).unwrap();
        notices
    }

    /// The title and the body of each.
    pub fn shown(&self) -> Vec<(String, String)> {
        self.shown.lock().unwrap().clone()
    }

    pub fn click_latest(&self) {
        let click = (self.shown().len() as u32, "default");
        (self.bus)
            .emit_signal(None::<&str>, PATH, NAME, "ActionInvoked", &click)
            .unwrap();
    }
}
