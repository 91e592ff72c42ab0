//! The shared engine of the soak test, which is killed and started again.

use std::sync::{RwLock, RwLockReadGuard};

use mcp_router_testkit::{Home, Process};

/// Counts the kills. Hosts hold it while they send, so that they find the next engine and run none of their own.
#[derive(Default)]
pub struct Restarts(RwLock<usize>);

impl Restarts {
    pub fn hold_off(&self) -> RwLockReadGuard<'_, usize> {
        self.0.read().unwrap()
    }

    pub fn count(&self) -> usize {
        *self.hold_off()
    }

    pub fn kill_and_start(&self, home: &Home, engine: &mut Process) {
        let mut count = self.0.write().unwrap();
        *count += 1;
        engine.kill();
        *engine = home.serve();
    }
}
