//! What is kept, for how long, and what happens when the file is in trouble.

use std::{fs, iter, thread};

use mcp_router_telemetry::{CallEvent, Door, RoutingEvent, Settings, Timestamp};
use rusqlite::Connection;

use crate::{DEADLINE, Scratch, call, days, decision, record, traffic, written_signal};

fn files(scratch: &Scratch) -> Vec<(String, Vec<u8>)> {
    let entries = fs::read_dir(scratch.folder.path()).unwrap().flatten();
    entries
        .filter_map(|entry| {
            let name = entry.file_name().into_string().unwrap();
            Some((name, fs::read(entry.path()).ok()?))
        })
        .collect()
}

fn is_on_disk(scratch: &Scratch, text: &str) -> bool {
    let holds = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(text);
    files(scratch).iter().any(|(_, bytes)| holds(bytes))
}

#[test]
fn every_field_comes_back_in_the_order_of_time() {
    let scratch = Scratch::new();
    let mut events = traffic::events(1, 600, days(2), Timestamp::now());
    scratch.record(events.iter().rev().cloned());

    let lines = scratch.lines();
    assert_eq!(lines.len(), events.len());
    for (line, event) in lines.iter().zip(&mut events) {
        let mut expected = serde_json::to_value(event).unwrap();
        if expected["door"] == "hook" {
            expected["query"] = ().into();
        }
        assert_eq!(line, &expected);
    }
}

#[test]
fn an_event_is_written_and_announced_without_a_flush() {
    let scratch = Scratch::new();
    let recorder = scratch.recorder(Settings::default());
    let written = written_signal(&recorder);
    for count in 1..=2 {
        recorder.record(call("github", "get_me"));
        written.recv_timeout(DEADLINE).unwrap();
        assert_eq!(scratch.lines().len(), count);
    }
}

#[test]
fn no_file_is_made_by_reading_or_while_recording_is_off() {
    let scratch = Scratch::new();
    let off = Settings {
        enabled: false,
        ..Settings::default()
    };
    record(&scratch.recorder(off), [decision("deploy")]);
    scratch.history().clear().unwrap();

    assert!(scratch.lines().is_empty());
    assert!(files(&scratch).is_empty());
}

#[test]
fn a_prompt_is_never_stored_and_a_query_only_while_the_switch_is_on() {
    let scratch = Scratch::new();
    let recorder = scratch.recorder(Settings::default());
    let prompt = RoutingEvent {
        door: Door::Hook,
        ..decision("private prompt")
    };
    record(&recorder, [prompt, decision(&"€".repeat(5000))]);
    recorder.configure(Settings {
        store_queries: false,
        ..Settings::default()
    });
    record(&recorder, [decision("private query")]);

    let lines = scratch.lines();
    let queries: Vec<_> = lines.iter().map(|line| line["query"].as_str()).collect();
    assert_eq!(queries, [None, Some("€".repeat(333).as_str()), None]);
    assert!(!is_on_disk(&scratch, "private"));
}

#[test]
fn engines_that_start_together_lose_nothing() {
    let scratch = Scratch::new();
    thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                let recorder = scratch.recorder(Settings::default());
                for _ in 0..5 {
                    record(&recorder, iter::repeat_n(call("github", "get_me"), 40));
                }
            });
        }
    });
    assert_eq!(scratch.lines().len(), 6 * 5 * 40);
}

#[test]
fn old_events_go_when_the_retention_says_so_even_with_recording_off() {
    let scratch = Scratch::new();
    let recorder = scratch.recorder(Settings::default());
    let aged = [31, 29, 1].map(|age| CallEvent {
        time: Timestamp::now() - days(age),
        ..call("github", &age.to_string())
    });
    let ages = || -> Vec<_> {
        scratch
            .lines()
            .iter()
            .map(|it| it["tool"].clone())
            .collect()
    };
    record(&recorder, aged);
    assert_eq!(ages(), ["29", "1"]);

    recorder.configure(Settings {
        enabled: false,
        retention_days: 7,
        ..Settings::default()
    });
    record(&recorder, [call("github", "0")]);
    assert_eq!(ages(), ["1"]);
}

#[test]
fn the_size_cap_drops_the_oldest_events_and_shrinks_the_file() {
    let scratch = Scratch::new();
    let events = traffic::events(2, 8000, days(10), Timestamp::now());
    let recorder = scratch.recorder(Settings::default());
    let size = || -> i64 {
        let sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        let connection = Connection::open(scratch.path()).unwrap();
        connection.query_row(sql, [], |row| row.get(0)).unwrap()
    };
    record(&recorder, events.clone());
    assert!(size() > 1 << 20);

    recorder.configure(Settings {
        max_megabytes: 1,
        ..Settings::default()
    });
    record(&recorder, iter::empty::<CallEvent>());

    assert!((1 << 19..=1 << 20).contains(&size()), "{}", size());
    let kept = scratch.lines();
    let oldest_kept = &events[events.len() - kept.len()];
    assert_eq!(kept[0]["time"], oldest_kept.time().to_string());
}

#[test]
fn clearing_leaves_no_text_behind_and_a_running_engine_goes_on() {
    let scratch = Scratch::new();
    let recorder = scratch.recorder(Settings::default());
    record(&recorder, [decision("forget this")]);
    scratch.history().clear().unwrap();
    assert!(!is_on_disk(&scratch, "forget this"));

    record(&recorder, [decision("after")]);
    assert_eq!(scratch.lines().len(), 1);
}

#[test]
fn a_file_that_is_no_database_is_set_aside_once() {
    let scratch = Scratch::new();
    let garbage = b"not a database ".repeat(500);
    fs::write(scratch.path(), &garbage).unwrap();
    let error = scratch.history().summary(Timestamp::MIN).unwrap_err();
    assert_eq!(error.code(), "telemetry_damaged");

    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| scratch.record([decision("after")]));
        }
    });

    assert_eq!(scratch.lines().len(), 4);
    let mut aside = files(&scratch);
    aside.retain(|(name, _)| name.contains(".damaged-"));
    assert_eq!(aside.len(), 1);
    assert_eq!(aside[0].1, garbage);
}

#[test]
fn damage_inside_the_file_is_set_aside_too() {
    let source = Scratch::new();
    source.record(traffic::events(3, 500, days(1), Timestamp::now()));
    let scratch = Scratch::new();
    let copy = Connection::open(source.path()).unwrap();
    copy.execute("VACUUM INTO ?", [scratch.path().to_str()])
        .unwrap();
    let mut bytes = fs::read(scratch.path()).unwrap();
    bytes[2 * 4096..].fill(0xff);
    fs::write(scratch.path(), &bytes).unwrap();

    scratch.record([decision("after")]);

    assert_eq!(scratch.lines().len(), 1);
    assert!(files(&scratch).iter().any(|(_, kept)| *kept == bytes));
}

#[test]
fn a_newer_schema_is_named_and_left_alone() {
    let scratch = Scratch::new();
    let newer = Connection::open(scratch.path()).unwrap();
    newer.pragma_update(None, "user_version", 99).unwrap();
    drop(newer);
    let before = fs::read(scratch.path()).unwrap();

    scratch.record([decision("lost")]);

    let error = scratch.history().clear().unwrap_err();
    assert_eq!(error.code(), "telemetry_newer_schema");
    assert_eq!(fs::read(scratch.path()).unwrap(), before);
}

#[test]
fn recording_resumes_once_the_place_can_be_written() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path()).unwrap();
    let recorder = scratch.recorder(Settings::default());
    record(&recorder, [decision("lost")]);
    fs::remove_dir(scratch.path()).unwrap();
    record(&recorder, [decision("kept")]);

    assert_eq!(scratch.lines()[0]["query"], "kept");
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_files() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    scratch.record([decision("deploy")]);
    let keeps_the_log_open = Connection::open(scratch.path()).unwrap();
    keeps_the_log_open
        .query_row("SELECT 1 FROM routings", [], |_| Ok(()))
        .unwrap();

    for part in ["", "-wal", "-shm"] {
        let file = fs::metadata(format!("{}{part}", scratch.path().display())).unwrap();
        assert_eq!(file.permissions().mode() & 0o777, 0o600, "{part}");
    }
}
