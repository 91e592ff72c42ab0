//! Lines on their way to a thread that writes them, so that a slow disk or a full pipe holds up no call.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

const MAX_WAITING_LINES: usize = 4_096;
const FLUSH_WAIT: Duration = Duration::from_secs(1);

pub(super) struct Queue {
    jobs: SyncSender<Job>,
    dropped: AtomicUsize,
}

enum Job {
    Write(String),
    /// Dropped once all before it is written.
    Flush(#[expect(dead_code)] SyncSender<()>),
}

impl Queue {
    /// `open` is tried for each line until it succeeds.
    pub fn new<W: Write>(mut open: impl FnMut() -> io::Result<W> + Send + 'static) -> Self {
        let (jobs, waiting) = mpsc::sync_channel(MAX_WAITING_LINES);
        let write_all = move || {
            let mut output = None;
            for job in waiting {
                if let Job::Write(line) = job {
                    output = output.or_else(|| open().ok());
                    let _ = output.as_mut().map(|to| to.write_all(line.as_bytes()));
                }
            }
        };
        // There is nowhere to report that this failed.
        let _ = std::thread::Builder::new()
            .name("log".to_owned())
            .spawn(write_all);
        Self {
            jobs,
            dropped: AtomicUsize::new(0),
        }
    }

    /// Never waits. Lines that find the queue full are counted in the next that gets through.
    pub fn push(&self, mut line: String) {
        let dropped = self.dropped.swap(0, Ordering::Relaxed);
        if dropped > 0 {
            line = format!("({dropped} lines were dropped, as writing was too slow)\n{line}");
        }
        if self.jobs.try_send(Job::Write(line)).is_err() {
            self.dropped.fetch_add(dropped + 1, Ordering::Relaxed);
        }
    }

    pub fn flush(&self) {
        let (done, written) = mpsc::sync_channel(0);
        if self.jobs.try_send(Job::Flush(done)).is_ok() {
            let _ = written.recv_timeout(FLUSH_WAIT);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};

    use super::*;

    #[test]
    fn an_output_that_is_stuck_blocks_nobody_and_lost_lines_are_counted() {
        let (reader, writer) = io::pipe().unwrap();
        let queue = Queue::new(move || writer.try_clone());
        let pushed = 20 * MAX_WAITING_LINES;
        (0..pushed).for_each(|_| queue.push("a line of the log\n".to_owned()));

        let reading = std::thread::spawn(|| BufReader::new(reader).lines().collect::<Vec<_>>());
        let mut extra = 0;
        while queue.dropped.load(Ordering::Relaxed) > 0 {
            queue.push("a line of the log\n".to_owned());
            extra += 1;
            std::thread::yield_now();
        }
        drop(queue);
        let stands_for = |line: String| match line.strip_prefix('(') {
            Some(note) => note.split(' ').next().unwrap().parse().unwrap(),
            None => 1,
        };
        let lines = reading.join().unwrap();
        assert!(lines.len() < pushed);
        let counted: usize = lines.into_iter().flatten().map(stands_for).sum();
        assert_eq!(counted, pushed + extra);
    }
}
