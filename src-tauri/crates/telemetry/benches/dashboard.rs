//! What the charts window waits for with 300,000 events, and what recording costs.

#[path = "../tests/history/traffic.rs"]
mod traffic;

use criterion::{BatchSize, Criterion, SamplingMode, criterion_group, criterion_main};
use jiff::SignedDuration;
use mcp_router_telemetry::{
    Event, Filter, History, Range, Recorder, Settings, Setup, Timestamp, ZonedDateTime, database_in,
};

const MONTH: SignedDuration = SignedDuration::from_hours(29 * 24);

fn write(recorder: &Recorder, events: Vec<Event>) {
    events.into_iter().for_each(|event| recorder.record(event));
    while !recorder.flush() {}
}

fn dashboard(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let database = database_in(folder.path());
    let recorder = Recorder::new(&database, Settings::default());
    for batch in traffic::events(1, 300_000, MONTH, Timestamp::now()).chunks(10_000) {
        write(&recorder, batch.to_vec());
    }
    let history = History::new(database);
    let stored = history.summary(Timestamp::MIN).unwrap();
    assert_eq!(stored.decisions.count + stored.calls.count, 300_000);

    let mut group = criterion.benchmark_group("300,000 events");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (name, range, server) in [
        ("30 days", Range::Month, None),
        ("30 days of one server", Range::Month, Some("github")),
        ("24 hours", Range::Day, None),
    ] {
        let filter = Filter {
            range,
            host: None,
            server: server.map(String::from),
        };
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let dashboard = history.overview(&filter, &Setup::default(), &ZonedDateTime::now());
                serde_json::to_string(&dashboard.unwrap()).unwrap()
            });
        });
    }
    group.finish();
}

fn recording(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let recorder = Recorder::new(database_in(folder.path()), Settings::default());
    let second = SignedDuration::from_secs(1);
    criterion.bench_function("record and write 1,000 events", |bencher| {
        bencher.iter_batched(
            || traffic::events(2, 1000, second, Timestamp::now()),
            |events| write(&recorder, events),
            BatchSize::PerIteration,
        );
    });
}

criterion_group!(benches, dashboard, recording);
criterion_main!(benches);
