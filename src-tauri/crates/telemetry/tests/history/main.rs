//! Events go in through a `Recorder`, and come out through a `History`.

mod advice;
mod big_results;
mod export;
mod figures;
mod profiles;
mod store;
mod traffic;

use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use jiff::SignedDuration;
use mcp_router_telemetry::{
    CallEvent, Event, History, Recorder, RoutingEvent, Settings, Timestamp, database_in,
};
use serde_json::Value;
use tempfile::TempDir;

const DEADLINE: Duration = Duration::from_secs(120);

/// A history in a folder of its own.
struct Scratch {
    folder: TempDir,
}

impl Scratch {
    fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
        }
    }

    fn path(&self) -> PathBuf {
        database_in(self.folder.path())
    }

    fn history(&self) -> History {
        History::new(self.path())
    }

    fn recorder(&self, settings: Settings) -> Recorder {
        Recorder::new(self.path(), settings)
    }

    fn record(&self, events: impl IntoIterator<Item = impl Into<Event>>) {
        record(&self.recorder(Settings::default()), events);
    }

    fn lines(&self) -> Vec<Value> {
        let mut out = Vec::new();
        self.history().write_json(Timestamp::MIN, &mut out).unwrap();
        let text = String::from_utf8(out).unwrap();
        text.lines().map(|line| line.parse().unwrap()).collect()
    }
}

fn record(recorder: &Recorder, events: impl IntoIterator<Item = impl Into<Event>>) {
    for event in events {
        recorder.record(event);
    }
    assert!((0..40).any(|_| recorder.flush()), "the writes never ended");
}

fn written_signal(recorder: &Recorder) -> mpsc::Receiver<()> {
    let (sender, receiver) = mpsc::channel();
    recorder.on_written(move || {
        sender.send(()).ok();
    });
    receiver
}

fn days(count: i64) -> SignedDuration {
    SignedDuration::from_hours(24 * count)
}

fn decision(query: &str) -> RoutingEvent {
    RoutingEvent {
        time: Timestamp::now(),
        host: "cursor".into(),
        query: Some(query.into()),
        ..RoutingEvent::default()
    }
}

fn call(server: &str, tool: &str) -> CallEvent {
    CallEvent {
        time: Timestamp::now(),
        host: "cursor".into(),
        server: server.into(),
        tool: tool.into(),
        offered: true,
        ..CallEvent::default()
    }
}
