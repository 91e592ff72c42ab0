//! Waiting for something to happen, with a deadline that a loaded machine still meets.

use std::thread::sleep;
use std::time::{Duration, Instant};

/// How long anything may take before a test gives up on it.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Polls until `look` finds something. Panics, naming `what`, after [`PATIENCE`].
#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    let mut pause = Duration::from_millis(5);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(200));
    }
}

/// Polls until `condition` holds. Panics, naming `what`, after [`PATIENCE`].
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, || condition().then_some(()));
}

/// Checks for a second that `condition` keeps holding: for things that must not happen.
#[track_caller]
pub fn stays(what: &str, mut condition: impl FnMut() -> bool) {
    for _ in 0..10 {
        assert!(condition(), "no longer true: {what}");
        sleep(Duration::from_millis(100));
    }
}
