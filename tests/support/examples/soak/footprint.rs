//! A process's memory and open files over time.

use std::fmt;

use mcp_router_testkit::{median, procfs};

/// Caches fill, and the allocator keeps what a burst of large messages made it take.
const MEMORY_SLACK_MIB: f64 = 6.0;
/// A few backends more or fewer may be running at any moment.
const FILE_SLACK: f64 = 24.0;

pub struct Footprint {
    name: &'static str,
    pid: u32,
    has_ended: bool,
    memory: Vec<f64>,
    files: Vec<f64>,
}

impl Footprint {
    pub const HEADER: &str = "| Process | MiB, second quarter | MiB, last quarter | Open files, second quarter | Open files, last quarter |\n|---|---|---|---|---|";

    pub fn of(name: &'static str, pid: u32) -> Self {
        Self {
            name,
            pid,
            has_ended: false,
            memory: Vec::new(),
            files: Vec::new(),
        }
    }

    /// Only while the process lives.
    pub fn sample(&mut self) {
        self.has_ended |= !procfs::is_alive(self.pid);
        if self.has_ended {
            return;
        }
        self.memory.push(procfs::resident_mib(self.pid));
        self.files.push(procfs::open_files(self.pid).len() as f64);
    }

    pub fn assert_flat(&self) {
        let (early, late) = early_and_late(&self.memory);
        assert!(
            late <= early + MEMORY_SLACK_MIB,
            "the {}'s memory grew",
            self.name
        );
        let (early, late) = early_and_late(&self.files);
        assert!(
            late <= early + FILE_SLACK,
            "the {} leaks open files",
            self.name
        );
    }
}

impl fmt::Display for Footprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (memory, files) = (early_and_late(&self.memory), early_and_late(&self.files));
        write!(
            formatter,
            "| {} | {:.1} | {:.1} | {} | {} |",
            self.name, memory.0, memory.1, files.0, files.1
        )
    }
}

/// The medians of the second and the last quarter. The first is left out as warming up.
fn early_and_late(samples: &[f64]) -> (f64, f64) {
    let count = samples.len();
    (
        median(samples[count / 4..=count / 2].to_vec()),
        median(samples[count * 3 / 4..].to_vec()),
    )
}
