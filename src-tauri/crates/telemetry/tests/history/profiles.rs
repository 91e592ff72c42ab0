//! The profiles that applied to events, also in a file that the release shares.

use mcp_router_telemetry::{Filter, Overview, Settings, Setup, Timestamp, ZonedDateTime};
use rusqlite::Connection;
use serde_json::json;

use crate::{Scratch, call, decision, record};

const RELEASED: &[u8] =
    include_bytes!("../../../../../tests/released/home/.local/share/mcp-router/telemetry.db");
/// As the release writes a call.
const RELEASED_INSERT: &str = "INSERT INTO calls (
    time, host, server, tool, name, duration_ms, outcome, result_bytes, rank, offered
) VALUES (?, 'cursor', 'old', 'echo', 'old__echo', 1.0, 'ok', 0, NULL, 1)";

fn overview(scratch: &Scratch, profile: Option<&str>) -> Overview {
    let history = scratch.history().with_profile(profile.map(String::from));
    let now = ZonedDateTime::now();
    (history.overview(&Filter::default(), &Setup::default(), &now)).unwrap()
}

#[test]
fn a_profile_keeps_the_events_to_which_it_applied() {
    let scratch = Scratch::new();
    scratch.record([call("notes", "read")]);
    assert!(overview(&scratch, None).known_profiles.is_empty());

    let recorder = scratch.recorder(Settings::default());
    let quoted = r#"a "b", c"#;
    recorder.record_under(["work".into(), quoted.into()].into(), call("db", "query"));
    recorder.record_under(["work".into()].into(), call("db", "query"));
    recorder.record_under(["review".into()].into(), decision("look"));
    record(&recorder, [decision("plain")]);

    let counts = [
        None,
        Some("work"),
        Some(quoted),
        Some("review"),
        Some("wor"),
    ]
    .map(|profile| {
        let summary = overview(&scratch, profile).dashboard.summary;
        (summary.calls.count, summary.decisions.count)
    });
    assert_eq!(counts, [(3, 2), (2, 0), (1, 0), (0, 1), (0, 0)]);
    let known = overview(&scratch, Some("work")).known_profiles;
    assert_eq!(known, [quoted, "review", "work"]);
    let lines = scratch.lines();
    assert_eq!(lines[0].get("profiles"), None);
    assert_eq!(lines[1]["profiles"], json!(["work", quoted]));

    scratch.history().clear().unwrap();
    assert!(overview(&scratch, None).known_profiles.is_empty());
}

#[test]
fn the_releases_file_opens_whole_and_its_engine_goes_on_writing() {
    let scratch = Scratch::new();
    std::fs::write(scratch.path(), RELEASED).unwrap();
    let released = Connection::open(scratch.path()).unwrap();
    let number = |sql| released.query_row(sql, [], |row| row.get::<_, u32>(0));
    let rows = number("SELECT (SELECT count(*) FROM calls) + count(*) FROM routings").unwrap();
    let mut insert = released.prepare(RELEASED_INSERT).unwrap();

    assert!(rows > 0);
    assert_eq!(scratch.lines().len(), rows as usize);
    let recorder = scratch.recorder(Settings {
        retention_days: 36_500,
        ..Settings::default()
    });
    recorder.record_under(["work".into()].into(), call("new", "echo"));
    record(&recorder, [call("new", "echo")]);

    // It refuses a file of any higher version.
    assert_eq!(number("PRAGMA user_version").unwrap(), 1);
    insert.execute([Timestamp::now().as_microsecond()]).unwrap();
    assert_eq!(scratch.lines().len(), rows as usize + 3);
    let under_work = overview(&scratch, Some("work")).dashboard.summary;
    assert_eq!(under_work.calls.count, 1);
}
