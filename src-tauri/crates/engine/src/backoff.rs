//! The growing pause between attempts at something that keeps failing.

use std::time::Duration;

use tokio::time::Instant;

/// An attempt that lasted this long was no failure.
const STEADY: Duration = Duration::from_secs(10);

pub(crate) struct Backoff {
    first: Duration,
    longest: Duration,
    next: Duration,
    attempted: Instant,
}

impl Backoff {
    pub fn new(first: Duration, longest: Duration) -> Self {
        Self {
            first,
            longest,
            next: first,
            attempted: Instant::now(),
        }
    }

    /// For a stream, a session or a subscription that is opened again whenever it ends.
    pub fn for_reopening() -> Self {
        Self::new(Duration::from_millis(250), Duration::from_secs(30))
    }

    /// Each is twice the last, up to the longest.
    pub fn next_pause(&mut self) -> Duration {
        let pause = self.next;
        self.next = (pause * 2).min(self.longest);
        pause
    }

    pub fn reset(&mut self) {
        self.next = self.first;
    }

    /// Sleeps for the next pause, or for the first again if the attempt since the last one lasted.
    pub async fn wait(&mut self) {
        if self.attempted.elapsed() >= STEADY {
            self.reset();
        }
        tokio::time::sleep(self.next_pause()).await;
        self.attempted = Instant::now();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_up_to_the_longest_and_start_again_after_a_reset() {
        let mut backoff = Backoff::new(Duration::from_secs(1), Duration::from_secs(5));
        let pauses = [(); 5].map(|()| backoff.next_pause().as_secs());
        assert_eq!(pauses, [1, 2, 4, 5, 5]);
        backoff.reset();
        assert_eq!(backoff.next_pause().as_secs(), 1);
    }
}
