//! A private D-Bus session, and a real gnome-keyring daemon on it.
//!
//! Everything started in a home is pointed at that home's bus. Until [`Home::bus`] or
//! [`Home::keyring`] is called nothing listens there, as over SSH.

use crate::{Home, Output, Process, wait_until};

const SERVICE: &str = "org.freedesktop.secrets";

/// The Secret Service of one home. Dropping it ends the daemon and the bus.
pub struct Keyring<'a> {
    home: &'a Home,
    daemon: Process,
    _bus: Process,
}

impl Home {
    pub fn bus_address(&self) -> String {
        format!("unix:path={}/bus", self.path().display())
    }

    /// Starts a session bus with no keyring on it. It starts no service by itself.
    pub fn bus(&self) -> Process {
        let config = format!(
            r#"<busconfig><type>session</type><listen>{}</listen><auth>EXTERNAL</auth><policy context="default">
            <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
            </policy></busconfig>"#,
            self.bus_address()
        );
        let mut command = self.command("dbus-daemon");
        command
            .args(["--nofork", "--print-address", "--config-file"])
            .arg(self.write("bus.conf", config));
        let bus = self.spawn(&mut command);
        wait_until("the session bus is up", || !bus.stdout().is_empty());
        bus
    }

    /// Starts a session bus with an unlocked keyring on it.
    pub fn keyring(&self) -> Keyring<'_> {
        let bus = self.bus();
        Keyring {
            home: self,
            daemon: start_daemon(self),
            _bus: bus,
        }
    }
}

impl Keyring<'_> {
    /// Locks it. There is no dialog to ask for the password.
    pub fn lock(&self) {
        let login = "array:objpath:/org/freedesktop/secrets/collection/login";
        call(self.home, &["org.freedesktop.Secret.Service.Lock", login]).success();
    }

    /// Unlocks it, by starting the daemon again with the password.
    pub fn unlock(&mut self) {
        self.daemon.kill();
        self.daemon = start_daemon(self.home);
    }
}

fn start_daemon(home: &Home) -> Process {
    let password = std::fs::File::open(home.write("keyring-password", "password")).unwrap();
    let mut command = home.command("gnome-keyring-daemon");
    command
        .args(["--foreground", "--unlock", "--components=secrets"])
        .stdin(password);
    let daemon = home.spawn(command.env("XDG_RUNTIME_DIR", home.make_folder("keyring-run")));
    wait_until("the keyring is up", || {
        let default = call(
            home,
            &["org.freedesktop.Secret.Service.ReadAlias", "string:default"],
        );
        default.stdout.contains("collection/login")
    });
    daemon
}

fn call(home: &Home, method: &[&str]) -> Output {
    let mut command = home.command("dbus-send");
    command.args([
        "--session",
        "--print-reply",
        &format!("--dest={SERVICE}"),
        "/org/freedesktop/secrets",
    ]);
    home.finish(command.args(method), "")
}
