//! A host asks for more than fits in memory, and stops reading.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout};

use mcp_router_engine::limits::{MAX_REQUEST_BYTES_IN_FLIGHT, MAX_UNREAD_BYTES};
use mcp_router_testkit::{CLASSIC, Home, Mock, Process, Value, json, procfs, stays, wait_until};

use crate::bystander::{assert_unharmed, home_with};

const RESULT_BYTES: usize = 10_000_000;
/// Held all at once, they would pass the cap.
const RESULTS: usize = 26;
const CAP_MIB: f64 = 250.0;

/// A host that reads only when it is told to.
struct Reluctant {
    shim: Process,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Reluctant {
    fn attach(home: &Home) -> Self {
        let (shim, input, output) = home.spawn_piped(&mut home.router(&[]));
        let output = BufReader::with_capacity(1 << 20, output);
        let mut host = Self {
            shim,
            input,
            output,
        };
        let info = json!({"name": "reluctant", "version": "1"});
        host.send(
            0,
            "initialize",
            json!({"protocolVersion": CLASSIC, "capabilities": {}, "clientInfo": info}),
        );
        host.read();
        host.send(
            0,
            "tools/call",
            json!({"name": "notes__big", "arguments": {"bytes": 1}}),
        );
        host.read();
        host
    }

    fn send(&mut self, id: usize, method: &str, params: Value) {
        let request = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        self.input
            .write_all(format!("{request}\n").as_bytes())
            .unwrap();
    }

    fn ask_for_all(&mut self, arguments: Value) {
        for id in 1..=RESULTS {
            self.send(
                id,
                "tools/call",
                json!({"name": "notes__big", "arguments": arguments}),
            );
        }
    }

    fn read(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        line
    }

    /// Checks that each request has one answer, and returns those that are not the result.
    fn read_all(&mut self) -> Vec<String> {
        let (mut ids, mut failures) = (Vec::new(), Vec::new());
        for _ in 0..RESULTS {
            let line = self.read();
            let id = line.split([':', ',']).nth(3).unwrap();
            ids.push(id.parse::<usize>().unwrap());
            failures.extend((line.len() < RESULT_BYTES).then_some(line));
        }
        ids.sort();
        assert_eq!(ids, Vec::from_iter(1..=RESULTS));
        failures
    }
}

#[track_caller]
fn assert_within_cap(process: &Process) {
    let peak = procfs::peak_mib(process.pid());
    assert!(peak < CAP_MIB, "it took {peak} MiB");
}

/// Results that come late and all at once, so that no pacing can learn their size.
fn flood(home: &Home, host: &mut Reluctant, engine: u32) {
    host.ask_for_all(json!({"bytes": RESULT_BYTES, "gate": "flood"}));
    wait_until("all are sent", || {
        home.events("notes", "tools/call").len() > RESULTS
    });
    home.release("flood");
    wait_until("the backlog is full", || {
        procfs::resident_mib(engine) > (MAX_UNREAD_BYTES >> 20) as f64
    });
}

#[test]
fn large_results_are_not_asked_for_until_the_host_reads_and_others_are_served() {
    let home = home_with(Mock::new("notes").probes(&["big"]));
    let engine = home.serve();
    let (attentive, mut host) = (home.host(), Reluctant::attach(&home));

    host.ask_for_all(json!({"bytes": RESULT_BYTES}));
    wait_until("the burst has begun", || {
        home.events("notes", "tools/call").len() > 2
    });
    for _ in 0..3 {
        stays("the same server serves others", || {
            attentive.call("notes__echo", json!({})).is_ok()
        });
    }
    assert_eq!(host.read_all(), [""; 0]);
    assert_within_cap(&engine);
    assert_within_cap(&host.shim);
}

#[test]
fn results_that_surprise_wait_in_their_server() {
    let home = home_with(Mock::new("notes").probes(&["big"]));
    let mut host = Reluctant::attach(&home);

    let engine = host.shim.pid();
    flood(&home, &mut host, engine);
    let mut written = 0;
    wait_until("the server is held up", || {
        std::thread::sleep(std::time::Duration::from_secs(1));
        std::mem::replace(&mut written, home.events("notes", "big").len()) == written
    });
    assert!(written < RESULTS);
    assert_eq!(host.read_all(), [""; 0]);
    assert_within_cap(&host.shim);
}

#[test]
fn a_stuck_host_loses_results_before_it_takes_a_server_from_others() {
    let home = home_with(Mock::new("notes").probes(&["big"]));
    let engine = home.serve();
    let (attentive, mut host) = (home.host(), Reluctant::attach(&home));

    flood(&home, &mut host, engine.pid());
    assert_unharmed(&attentive);
    wait_until("the server has written them all", || {
        attentive.call("notes__echo", json!({})).result();
        home.events("notes", "big").len() > RESULTS
    });
    let failures = host.read_all();
    assert!(!failures.is_empty() && failures.len() < RESULTS);
    assert!(
        failures.iter().all(|it| it.contains("was not reading")),
        "{failures:?}"
    );
    assert_within_cap(&engine);
}

#[test]
fn large_requests_for_a_server_that_takes_none_are_refused_past_the_limit() {
    let home = home_with(Mock::new("notes").probes(&["big", "deafen"]));
    let mut host = Reluctant::attach(&home);
    host.send(0, "tools/call", json!({"name": "notes__deafen"}));
    host.read();

    let text = "x".repeat(RESULT_BYTES);
    for id in 1..=MAX_REQUEST_BYTES_IN_FLIGHT / RESULT_BYTES + 1 {
        let call = format!(r#"{{"name":"notes__echo","arguments":{{"text":"{text}"}}}}"#);
        writeln!(
            host.input,
            r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{call}}}"#
        )
        .unwrap();
    }
    let refusal = host.read();
    assert!(
        refusal.contains(&format!("{} MiB", MAX_REQUEST_BYTES_IN_FLIGHT >> 20)),
        "{refusal}"
    );
    host.send(
        0,
        "tools/call",
        json!({"name": "healthy__echo", "arguments": {"text": "fine"}}),
    );
    assert!(host.read().contains("fine"));
}

#[test]
fn a_thousand_slow_calls_still_run_side_by_side() {
    let home = home_with(Mock::new("notes").probes(&["ignore"]));
    let host = home.host();

    let calls: Vec<_> = (0..1_000)
        .map(|_| host.start_call("notes__ignore", json!({})))
        .collect();
    wait_until("the server has them all", || {
        home.events("notes", "tools/call").len() == calls.len()
    });
    assert!(host.call("notes__echo", json!({})).is_ok());
}
