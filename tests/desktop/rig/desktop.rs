//! A display, a session bus and a keyring for one scratch home.

use std::path::Path;
use std::process::Command;

use mcp_router_testkit::{Home, Keyring, Process, binary, free_port, wait_for};
use zbus::blocking::{Connection, connection};

use super::{Notices, Tray, Window};

const PANEL: &str = "org.kde.StatusNotifierWatcher";

struct Panel;

#[zbus::interface(name = "org.kde.StatusNotifierWatcher")]
impl Panel {
    fn register_status_notifier_item(&self, _item: &str) {}
}

pub struct Desktop<'a> {
    pub keyring: Keyring<'a>,
    pub display: String,
    home: &'a Home,
    bus: Connection,
    _screen: Process,
}

impl<'a> Desktop<'a> {
    /// A desktop whose panel shows tray icons.
    pub fn new(home: &'a Home) -> Self {
        let desktop = Self::without_panel(home);
        let objects = desktop.bus.object_server();
        objects.at("/StatusNotifierWatcher", Panel).unwrap();
        drop(objects);
        desktop.bus.request_name(PANEL).unwrap();
        desktop
    }

    pub fn without_panel(home: &'a Home) -> Self {
        let arguments = "-displayfd 1 -screen 0 1400x1000x24 -nolisten tcp -noreset";
        let screen = home.spawn(home.command("Xvfb").args(arguments.split(' ')));
        let keyring = home.keyring();
        let number = wait_for("the display is up", || {
            screen.stdout().strip_suffix('\n').map(str::to_owned)
        });
        let bus = connection::Builder::address(home.bus_address().as_str());
        Self {
            keyring,
            display: format!(":{number}"),
            home,
            bus: bus.unwrap().build().unwrap(),
            _screen: screen,
        }
    }

    /// The command that starts the app here.
    pub fn app(&self, arguments: &[&str]) -> Command {
        self.app_at(&binary("mcp-router-tray"), arguments)
    }

    pub fn app_at(&self, program: &Path, arguments: &[&str]) -> Command {
        let mut command = self.home.command(program);
        command
            .args(arguments)
            .env("DISPLAY", &self.display)
            .env("LANG", "C.UTF-8")
            .env("NO_AT_BRIDGE", "1")
            // Xvfb has no GPU, and emulating one is slow.
            .env("WEBKIT_DISABLE_COMPOSITING_MODE", "1")
            .envs(std::env::var_os("MCP_ROUTER_UI_DIR").map(|dir| ("MCP_ROUTER_UI_DIR", dir)));
        command
    }

    /// Starts the app with no window, and waits until hosts can attach.
    pub fn start_hidden(&self) -> Process {
        self.home.start_engine(&mut self.app(&["--hidden"]))
    }

    /// Starts the app, and takes control of its main window.
    pub fn open(&self) -> (Process, Window) {
        self.open_with(&mut self.app(&[]))
    }

    pub fn open_with(&self, command: &mut Command) -> (Process, Window) {
        self.open_by(command, || {})
    }

    /// Starts the app, and takes control of the window that is open after `action`.
    pub fn open_by(&self, command: &mut Command, action: impl FnOnce()) -> (Process, Window) {
        let inspector = format!("127.0.0.1:{}", free_port());
        command
            .env("TAURI_WEBVIEW_AUTOMATION", "true")
            .env("WEBKIT_INSPECTOR_SERVER", &inspector);
        let app = self.home.start_engine(command);
        action();
        wait_for("the window opens", || self.has_window().then_some(()));

        let port = free_port();
        let arguments = [format!("--port={port}"), format!("--target={inspector}")];
        let driver = self
            .home
            .spawn(self.home.command("WebKitWebDriver").args(arguments));
        (app, Window::attach(driver, port))
    }

    /// Whether a page is loaded anywhere: WebKit runs a process for as long as one is.
    pub fn has_window(&self) -> bool {
        let commands = self.home.processes().into_iter();
        commands
            .map(mcp_router_testkit::procfs::command_line)
            .any(|command| command.contains("WebKitWebProcess"))
    }

    /// From now on, the desktop shows notices.
    pub fn notices(&self) -> Notices {
        Notices::on(self.bus.clone())
    }

    pub fn tray(&self, app_pid: u32) -> Tray {
        Tray::of(self.bus.clone(), app_pid)
    }
}
