//! The end of what a backend printed, kept in memory for the user.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mcp_router_config::Redactor;
use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

const KEPT_LINES: usize = 200;
const KEPT_LINE_BYTES: usize = 2_000;
/// A line is masked before it is cut, so that a cut through a secret cannot hide it from the mask.
const READ_LINE_BYTES: u64 = 16 << 10;
const LAST_WORDS_LINES: usize = 8;

/// Numbers the lines of all logs, so that a follower misses none when a backend is replaced.
static NEXT_LINE: AtomicU64 = AtomicU64::new(0);

/// It never goes to the log file, because servers print the arguments and results of calls.
pub(crate) struct Log {
    tail: Mutex<Tail>,
    redactor: Redactor,
}

#[derive(Default)]
struct Tail {
    lines: VecDeque<(u64, String)>,
    lines_of_this_run: usize,
}

impl Log {
    pub(super) fn new(redactor: Redactor) -> Self {
        Self {
            tail: Mutex::default(),
            redactor,
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let numbered = self.numbered_lines().into_iter();
        numbered.map(|(_, line)| line).collect()
    }

    pub fn numbered_lines(&self) -> Vec<(u64, String)> {
        self.tail.lock().lines.iter().cloned().collect()
    }

    pub(super) fn begin_run(&self) {
        self.tail.lock().lines_of_this_run = 0;
    }

    pub(super) fn push(&self, line: &str) {
        let line = self.redactor.mask(line.trim_end());
        if line.is_empty() {
            return;
        }
        let mut tail = self.tail.lock();
        if tail.lines.len() == KEPT_LINES {
            tail.lines.pop_front();
        }
        let kept = line[..line.floor_char_boundary(KEPT_LINE_BYTES)].to_owned();
        (tail.lines).push_back((NEXT_LINE.fetch_add(1, Ordering::Relaxed), kept));
        tail.lines_of_this_run += 1;
    }

    /// Adds a line of the router's own.
    pub(super) fn note(&self, message: &str) {
        self.push(&format!("[router] {message}"));
    }

    pub(super) fn last_words(&self) -> Option<String> {
        let tail = self.tail.lock();
        let count = tail.lines_of_this_run.min(LAST_WORDS_LINES);
        let lines: Vec<_> = tail
            .lines
            .range(tail.lines.len() - count..)
            .map(|(_, line)| line.as_str())
            .collect();
        (count > 0).then(|| lines.join("\n"))
    }

    pub(super) async fn collect(self: Arc<Self>, stream: impl AsyncRead + Unpin) {
        let mut stream = BufReader::new(stream);
        let (mut line, mut is_rest_of_a_line) = (Vec::new(), false);
        while let Ok(1..) = (&mut stream)
            .take(READ_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .await
        {
            if !is_rest_of_a_line {
                self.push(&String::from_utf8_lossy(&line));
            }
            is_rest_of_a_line = !line.ends_with(b"\n");
            line.clear();
        }
    }
}
