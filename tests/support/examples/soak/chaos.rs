//! The backends of the soak test, and the harm that is done to them.

use fastrand::Rng;
use mcp_router_testkit::{Home, MODERN, Mock, Signal, json, procfs, tool};

/// Never killed or edited, so a call to it may fail only with the engine.
pub const STEADY: &str = "steady";
pub const VICTIMS: [&str; 5] = ["oldest", "modern", "plain", "idle", "unshared"];
/// Comes and goes.
pub const GUEST: &str = "guest";

pub struct Chaos<'a> {
    home: &'a Home,
    rng: Rng,
    pub kills: u32,
    pub edits: u32,
}

impl<'a> Chaos<'a> {
    pub fn set_up(home: &'a Home, rng: Rng) -> Self {
        VICTIMS
            .into_iter()
            .chain([STEADY])
            .for_each(|name| home.add(backend(name)));
        Self {
            home,
            rng,
            kills: 0,
            edits: 0,
        }
    }

    pub fn strike(&mut self) {
        let victim = self.rng.choice(VICTIMS).unwrap();
        if self.rng.bool() {
            self.edit(victim);
        } else if let Some(pid) = self.rng.choice(self.home.running(victim)) {
            procfs::signal(pid, Signal::KILL);
            self.kills += 1;
        }
    }

    fn edit(&mut self, victim: &str) {
        let home = self.home;
        self.edits += 1;
        match self.rng.u8(..8) {
            0 => home.add(backend(GUEST)),
            1 => home.remove_entry(GUEST),
            2 => home.set("maxTools", json!(self.rng.u8(10..60))),
            3 => home.set("smartRouting", json!(self.rng.bool())),
            4 => {
                let good = home.config();
                home.write(home.config_path(), r#"{"backends": ["#);
                std::thread::sleep(std::time::Duration::from_millis(self.rng.u64(..400)));
                home.configure(good);
            }
            _ => home.add(backend(victim).with("env", json!({"EDIT": self.edits}))),
        }
    }
}

fn backend(name: &str) -> Mock {
    let reports = (0..10).map(|number| tool(&format!("report_{number}"), "Fetch a report."));
    let mock = Mock::new(name).probes(&["sleep"]).tools(reports).unlogged();
    match name {
        "oldest" => mock.revision("2024-11-05"),
        "modern" => mock.revision(MODERN),
        "idle" => mock.with("idleTimeout", json!(50)),
        "unshared" => mock.with("shared", json!(false)),
        _ => mock,
    }
}
