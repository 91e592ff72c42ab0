//! Paces one host's burst of requests to one server, so that the size of the answers is known before all are asked for.
//!
//! A server's answers share one stream. Once it has a request, its answer must be taken, whether
//! or not that host is reading, or every other host waits behind it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use crate::wire::Outbox;

/// Requests that go at once, beside those of earlier bursts.
const FIRST_REQUESTS: usize = 8;
/// Further ones that each answer lets go, and so does the first silence. The second lets all go.
const STEP: usize = 4;
/// As many requests may be in flight as would bring this much, by the largest answer so far.
const EXPECTED_BYTES: usize = 32 << 20;
/// With no answer for this long, the calls are slow ones, which must run side by side.
const SILENCE: Duration = Duration::from_millis(250);
/// The same, while the server is sending much.
const BUSY_SILENCE: Duration = Duration::from_secs(2);
const MUCH_BYTES: usize = 1 << 20;

/// How many bytes a server has written, counting those of a message that is not yet whole.
#[derive(Clone, Default)]
pub(super) struct OutputCount(Arc<AtomicUsize>);

impl OutputCount {
    pub fn add(&self, bytes: usize) {
        self.0.fetch_add(bytes, Ordering::Relaxed);
    }

    fn now(&self) -> Moment {
        Moment {
            time: Instant::now(),
            output: self.0.load(Ordering::Relaxed),
        }
    }
}

pub(super) struct Pace {
    window: Mutex<Window>,
    output: OutputCount,
    /// Keeps the requests in their order.
    turn: tokio::sync::Mutex<()>,
    ended: Notify,
}

impl Pace {
    pub fn new(output: OutputCount) -> Self {
        Self {
            window: Mutex::new(Window::new(0, output.now())),
            output,
            turn: Default::default(),
            ended: Notify::new(),
        }
    }

    /// Waits until a request may be sent.
    pub async fn admit(self: Arc<Self>, outbox: &Outbox) -> Admitted {
        let turn = self.turn.lock().await;
        self.window.lock().arrive(self.output.now());
        loop {
            if outbox.is_behind() {
                self.window.lock().is_holding = true;
                outbox.caught_up().await;
            }
            let ended = self.ended.notified();
            let Err(opens_at) = self.window.lock().take(self.output.now()) else {
                break;
            };
            let _ = timeout_at(opens_at, ended).await;
        }
        drop(turn);
        Admitted {
            pace: self,
            answer_bytes: None,
        }
    }
}

/// A request's place in the window, until it is dropped.
pub(super) struct Admitted {
    pace: Arc<Pace>,
    pub answer_bytes: Option<usize>,
}

impl Drop for Admitted {
    fn drop(&mut self) {
        let now = self.pace.output.now();
        self.pace.window.lock().end(self.answer_bytes, now);
        self.pace.ended.notify_waiters();
    }
}

#[derive(Clone, Copy)]
struct Moment {
    time: Instant,
    output: usize,
}

struct Window {
    size: usize,
    in_flight: usize,
    /// Whether a request is waiting.
    is_holding: bool,
    /// When the burst began, or a request of it last had to wait.
    last_held: Instant,
    largest_answer: usize,
    silent_since: Moment,
    was_silent_before: bool,
}

impl Window {
    fn new(in_flight: usize, now: Moment) -> Self {
        Self {
            size: in_flight + FIRST_REQUESTS,
            in_flight,
            is_holding: false,
            last_held: now.time,
            largest_answer: 0,
            silent_since: now,
            was_silent_before: false,
        }
    }

    /// An earlier burst says nothing about this one.
    fn arrive(&mut self, now: Moment) {
        if now.time > self.last_held + SILENCE {
            *self = Self::new(self.in_flight, now);
        }
    }

    /// Takes a place, or says when to try again if no answer comes.
    fn take(&mut self, now: Moment) -> Result<(), Instant> {
        if self.in_flight >= self.size {
            let output = now.output.wrapping_sub(self.silent_since.output);
            let is_busy = self.largest_answer.max(output) > MUCH_BYTES;
            let opens_at = self.silent_since.time + if is_busy { BUSY_SILENCE } else { SILENCE };
            if now.time < opens_at {
                self.is_holding = true;
                return Err(opens_at);
            }
            self.size = match std::mem::replace(&mut self.was_silent_before, true) {
                false => self.in_flight + STEP,
                true => usize::MAX,
            };
        }
        self.silent_since = now;
        if std::mem::take(&mut self.is_holding) {
            self.last_held = now.time;
        }
        self.in_flight += 1;
        Ok(())
    }

    fn end(&mut self, answer_bytes: Option<usize>, now: Moment) {
        self.in_flight -= 1;
        let Some(bytes) = answer_bytes else { return };
        self.largest_answer = self.largest_answer.max(bytes);
        (self.silent_since, self.was_silent_before) = (now, false);
        if self.is_holding {
            let fitting = EXPECTED_BYTES / self.largest_answer.max(1);
            self.size = self.size.saturating_add(STEP).min(fitting.max(1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BURST: usize = 1_000;

    struct Burst {
        window: Window,
        now: Moment,
        sent: usize,
    }

    impl Burst {
        fn new() -> Self {
            let now = OutputCount::default().now();
            let mut burst = Self {
                window: Window::new(0, now),
                now,
                sent: 0,
            };
            burst.after(Duration::ZERO);
            burst
        }

        /// Returns how many requests are in flight then.
        fn after(&mut self, time: Duration) -> usize {
            self.now.time += time;
            while self.sent < BURST && self.window.take(self.now).is_ok() {
                self.sent += 1;
            }
            self.window.in_flight
        }

        fn answer_all(&mut self, bytes: usize) -> usize {
            (0..self.window.in_flight).for_each(|_| self.window.end(Some(bytes), self.now));
            self.after(Duration::ZERO)
        }
    }

    #[test]
    fn slow_calls_all_run_after_two_silences() {
        let mut burst = Burst::new();
        assert_eq!(burst.after(SILENCE / 2), FIRST_REQUESTS);
        assert_eq!(burst.after(SILENCE / 2), FIRST_REQUESTS + STEP);
        assert_eq!(burst.after(SILENCE), BURST);
    }

    #[test]
    fn small_answers_let_all_go_in_three_rounds() {
        let mut burst = Burst::new();
        for _ in 0..3 {
            burst.answer_all(200);
        }
        assert_eq!(burst.sent, BURST);
    }

    #[test]
    fn large_answers_keep_the_expected_bytes_bounded() {
        for bytes in [300 << 10, 2 << 20, 10_000_000, 60 << 20] {
            let mut burst = Burst::new();
            while burst.sent < BURST {
                let in_flight = burst.answer_all(bytes);
                assert!(in_flight > 0 && in_flight * bytes <= EXPECTED_BYTES.max(bytes));
            }
        }
    }

    #[test]
    fn a_large_answer_on_its_way_is_no_silence() {
        let mut burst = Burst::new();
        burst.now.output += 2 * MUCH_BYTES;
        assert_eq!(burst.after(3 * SILENCE), FIRST_REQUESTS);
        assert_eq!(burst.after(BUSY_SILENCE), FIRST_REQUESTS + STEP);
    }

    #[test]
    fn the_next_burst_starts_small_again_beside_the_calls_still_running() {
        let mut burst = Burst::new();
        for _ in 0..3 {
            burst.after(SILENCE);
        }
        burst.now.time += SILENCE;
        burst.window.arrive(burst.now);
        assert_eq!(burst.window.size, BURST + FIRST_REQUESTS);
    }
}
