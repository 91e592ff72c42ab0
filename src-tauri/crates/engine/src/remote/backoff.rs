//! The growing wait before a stream is opened again.

use std::time::{Duration, Instant};

const FIRST: Duration = Duration::from_millis(250);
const LONGEST: Duration = Duration::from_secs(30);
/// An attempt that lasted this long was no failure.
const STEADY: Duration = Duration::from_secs(10);

pub(super) struct Backoff {
    next: Duration,
    attempted: Instant,
}

impl Backoff {
    pub(super) fn new() -> Self {
        Self {
            next: FIRST,
            attempted: Instant::now(),
        }
    }

    /// `asked` is the `retry` field of the server's stream.
    pub(super) async fn wait(&mut self, asked: Option<Duration>) {
        if self.attempted.elapsed() >= STEADY {
            self.next = FIRST;
        }
        tokio::time::sleep(asked.map_or(self.next, |asked| asked.max(FIRST))).await;
        self.next = (self.next * 2).min(LONGEST);
        self.attempted = Instant::now();
    }
}
