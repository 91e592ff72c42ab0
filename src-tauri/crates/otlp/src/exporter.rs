//! The switch for the export, and the life of its thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::queue::Record;
use crate::worker::{self, Connect, Shared};
use crate::{Collector, Peer, Request, Span, TraceParent};

/// How long the last export may hold up an exit.
const FINISH_WITHIN: Duration = Duration::from_secs(1);

/// Off at first, and then it has no thread. Clones share it.
#[derive(Clone)]
pub struct Exporter(Arc<Switch>);

struct Switch {
    /// Spares requests the lock while it is off.
    is_on: AtomicBool,
    running: Mutex<Option<Running>>,
    changes: watch::Sender<()>,
}

/// Dropping it ends the thread.
struct Running {
    shared: Arc<Shared>,
    connect: watch::Sender<Connect>,
    ended: Receiver<()>,
    _stop: DropGuard,
}

impl Exporter {
    /// `changes` fires when [`trouble`](Self::trouble) does.
    pub fn new(changes: watch::Sender<()>) -> Self {
        Self(Arc::new(Switch {
            is_on: AtomicBool::new(false),
            running: Mutex::default(),
            changes,
        }))
    }

    /// Switches it on, or sends what is waiting to another collector.
    ///
    /// `connect` may block. It is called when there is something to send, until it succeeds.
    pub fn send_to(&self, connect: impl Fn() -> Result<Collector, String> + Send + Sync + 'static) {
        let (connect, mut running): (Connect, _) = (Arc::new(connect), self.0.running.lock());
        match &*running {
            Some(running) => drop(running.connect.send_replace(connect)),
            None => *running = Some(Running::start(connect, self.0.changes.clone())),
        }
        self.0.is_on.store(true, Ordering::Relaxed);
    }

    /// Switches it off, and forgets what was not yet sent.
    pub fn stop(&self) {
        self.take_running();
    }

    /// Sends what is waiting, and switches it off. Blocks for a second at most.
    pub fn finish(&self) {
        if let Some(running) = self.take_running() {
            running.shared.finishing.cancel();
            let _ = running.ended.recv_timeout(FINISH_WITHIN);
        }
    }

    fn take_running(&self) -> Option<Running> {
        let mut running = self.0.running.lock();
        self.0.is_on.store(false, Ordering::Relaxed);
        running.take()
    }

    /// Why the latest export failed.
    pub fn trouble(&self) -> Option<String> {
        self.0
            .running
            .lock()
            .as_ref()?
            .shared
            .trouble
            .lock()
            .clone()
    }

    /// `None` while it is off, and `describe` is then not called. Without a parent, a new trace begins.
    #[inline]
    pub fn begin(&self, describe: impl FnOnce() -> (Request, Option<TraceParent>)) -> Option<Span> {
        if !self.0.is_on.load(Ordering::Relaxed) {
            return None;
        }
        let queue = self.0.running.lock().as_ref()?.shared.queue.clone();
        let (request, parent) = describe();
        Some(Span::begin(queue, request, parent))
    }

    /// Times a session, which counts if the export is on when it ends.
    pub fn session(&self, peer: Peer) -> Session {
        Session {
            exporter: self.clone(),
            peer,
            began: Instant::now(),
        }
    }
}

impl Running {
    fn start(connect: Connect, changes: watch::Sender<()>) -> Self {
        let (shared, stop) = (Arc::new(Shared::new(changes)), CancellationToken::new());
        let ((connect, connects), (has_ended, ended)) = (watch::channel(connect), mpsc::channel());
        let (workers, stopped) = (shared.clone(), stop.clone());
        let started = std::thread::Builder::new()
            .name("otlp".into())
            .spawn(move || {
                let _ends_with_the_thread = has_ended;
                match tokio::runtime::Builder::new_current_thread()
                    .enable_all()
                    .build()
                {
                    Ok(runtime) => {
                        runtime
                            .block_on(stopped.run_until_cancelled(worker::run(&workers, connects)));
                        // A keyring or a name server may be keeping one of its threads.
                        runtime.shutdown_background();
                    }
                    Err(error) => workers.report(Some(format!("it cannot start: {error}"))),
                }
            });
        if let Err(error) = started {
            shared.report(Some(format!("it cannot start: {error}")));
        }
        Self {
            shared,
            connect,
            ended,
            _stop: stop.drop_guard(),
        }
    }
}

/// A session that is open. Dropping it records how long it lasted.
pub struct Session {
    exporter: Exporter,
    peer: Peer,
    began: Instant,
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some(running) = &*self.exporter.0.running.lock() {
            running
                .shared
                .queue
                .push(Record::Session(self.peer.clone(), self.began.elapsed()));
        }
    }
}
