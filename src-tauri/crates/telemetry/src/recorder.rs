//! Takes events from the call path, and writes them in batches on a thread of its own.

use std::mem;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::event::Recorded;
use crate::store::Writer;
use crate::{CallEvent, Door, Event, RoutingEvent, Settings};

/// How long events gather before they are written together.
const BATCH_DELAY: Duration = Duration::from_millis(200);
/// How long a shutdown waits for a database that is slow or locked.
const FLUSH_LIMIT: Duration = Duration::from_secs(3);
/// Events past this many are dropped, so that a stuck disk cannot use up memory.
const QUEUE_LIMIT: usize = 32_768;
const QUERY_LIMIT_BYTES: usize = 1000;

type Listener = Arc<dyn Fn() + Send + Sync>;

/// Records events without ever blocking or failing its caller.
///
/// A thread and an open database exist only while events arrive.
pub struct Recorder {
    shared: Arc<Shared>,
}

struct Shared {
    path: PathBuf,
    state: Mutex<State>,
    flush_asked: Condvar,
    batch_ended: Condvar,
}

#[derive(Default)]
struct State {
    settings: Settings,
    servers: Arc<[String]>,
    listener: Option<Listener>,
    queue: Vec<Recorded>,
    dropped: usize,
    /// Retention has been applied under these settings. It is due even while recording is off.
    trimmed: bool,
    thread_running: bool,
    flush_asked: bool,
    batches_started: u64,
    batches_ended: u64,
    /// The last write failed and was logged, so the next failure is not.
    failing: bool,
}

impl Recorder {
    /// Touches nothing on disk until there is an event.
    pub fn new(database: impl Into<PathBuf>, settings: Settings) -> Self {
        let state = State {
            settings,
            ..State::default()
        };
        Self {
            shared: Arc::new(Shared {
                path: database.into(),
                state: Mutex::new(state),
                flush_asked: Condvar::new(),
                batch_ended: Condvar::new(),
            }),
        }
    }

    pub fn configure(&self, settings: Settings) {
        let mut state = self.shared.state.lock();
        if state.settings != settings {
            state.settings = settings;
            state.trimmed = false;
            self.start_thread(&mut state);
        }
    }

    /// Names the enabled servers, so that one just added is not taken for one that is never used.
    pub fn set_servers(&self, names: impl IntoIterator<Item = String>) {
        self.shared.state.lock().servers = names.into_iter().collect();
    }

    /// Calls `listener` on the recorder's thread after each batch that was written.
    pub fn on_written(&self, listener: impl Fn() + Send + Sync + 'static) {
        self.shared.state.lock().listener = Some(Arc::new(listener));
    }

    pub fn record(&self, event: impl Into<Event>) {
        self.record_under(Arc::default(), event);
    }

    /// Records an event with the names of the profiles that applied to it.
    pub fn record_under(&self, profiles: Arc<[String]>, event: impl Into<Event>) {
        self.queue(event.into(), profiles, false);
    }

    /// The same for a call, with whether its tool was offered only because of what routing had `learned`.
    pub fn record_call(&self, profiles: Arc<[String]>, call: CallEvent, learned: bool) {
        self.queue(call.into(), profiles, learned);
    }

    fn queue(&self, mut event: Event, profiles: Arc<[String]>, learned: bool) {
        let mut state = self.shared.state.lock();
        if state.settings.enabled {
            if let Event::Routing(routing) = &mut event {
                keep_what_may_be_stored(routing, state.settings);
            }
            if state.queue.len() < QUEUE_LIMIT {
                state.queue.push(Recorded {
                    event,
                    profiles,
                    learned,
                });
            } else {
                state.dropped += 1;
            }
        }
        if state.has_work() {
            self.start_thread(&mut state);
        }
    }

    /// Blocks until everything recorded so far is written, or for three seconds.
    /// Returns whether the writing ended in that time.
    pub fn flush(&self) -> bool {
        let mut state = self.shared.state.lock();
        let last = state.batches_started + u64::from(state.thread_running && state.has_work());
        state.flush_asked = last > state.batches_started;
        self.shared.flush_asked.notify_one();
        self.shared.batch_ended.wait_while_for(
            &mut state,
            |state| state.batches_ended < last,
            FLUSH_LIMIT,
        );
        state.batches_ended >= last
    }

    fn start_thread(&self, state: &mut State) {
        if !state.thread_running {
            let shared = Arc::clone(&self.shared);
            state.thread_running = thread::Builder::new()
                .name("telemetry".into())
                .spawn(move || shared.write_until_idle())
                .is_ok();
        }
    }
}

impl State {
    fn has_work(&self) -> bool {
        !self.queue.is_empty() || !self.trimmed
    }
}

impl Shared {
    fn write_until_idle(&self) {
        let mut writer = Writer::new(&self.path);
        let mut state = self.state.lock();
        loop {
            self.flush_asked
                .wait_while_for(&mut state, |state| !state.flush_asked, BATCH_DELAY);
            state.flush_asked = false;
            if !state.has_work() {
                state.thread_running = false;
                // Closing the database may wait for the disk, so `record` must not be locked out.
                drop(state);
                return;
            }
            self.write_batch(&mut writer, &mut state);
        }
    }

    fn write_batch(&self, writer: &mut Writer<'_>, state: &mut MutexGuard<'_, State>) {
        let events = mem::take(&mut state.queue);
        let dropped = mem::take(&mut state.dropped);
        let (settings, servers) = (state.settings, Arc::clone(&state.servers));
        let (listener, was_failing) = (state.listener.clone(), state.failing);
        state.trimmed = true;
        state.batches_started += 1;

        state.failing = MutexGuard::unlocked(state, move || {
            if dropped > 0 {
                tracing::warn!("{dropped} events came faster than they could be written");
            }
            let written = writer.write(&events, &servers, settings);
            match (&written, listener) {
                (Ok(()), Some(listener)) => listener(),
                (Err(error), _) if !was_failing => tracing::warn!("events were lost: {error}"),
                _ => {}
            }
            written.is_err()
        });
        state.batches_ended += 1;
        self.batch_ended.notify_all();
    }
}

fn keep_what_may_be_stored(event: &mut RoutingEvent, settings: Settings) {
    if event.door == Door::Hook || !settings.store_queries {
        event.query = None;
    }
    if let Some(query) = &mut event.query {
        query.truncate(query.floor_char_boundary(QUERY_LIMIT_BYTES));
        query.shrink_to_fit();
    }
    event.top_tools.truncate(RoutingEvent::TOP_TOOLS);
}
