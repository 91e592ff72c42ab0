//! What one host does during the soak test, and the check of each answer.

use std::iter::Sum;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use fastrand::Rng;
use mcp_router_testkit::{Client, Home, Host, Pending, REVISIONS, json};

use crate::chaos::{GUEST, STEADY, VICTIMS};
use crate::engine::Restarts;

#[derive(Default)]
pub struct Tally {
    pub right: u64,
    pub errors: u64,
    /// In flight when the engine was killed.
    pub lost: u64,
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |all, one| Self {
            right: all.right + one.right,
            errors: all.errors + one.errors,
            lost: all.lost + one.lost,
        })
    }
}

struct Call {
    server: &'static str,
    expected: String,
    pending: Pending,
}

pub fn open(home: &Home, number: usize) -> Host {
    home.host_as(Client::new().revision(REVISIONS[number % REVISIONS.len()]))
}

pub fn run(
    home: &Home,
    mut host: Host,
    number: usize,
    mut rng: Rng,
    restarts: &Restarts,
    stop: &AtomicBool,
) -> Tally {
    let mut tally = Tally::default();
    while !stop.load(Ordering::Relaxed) {
        let sending = restarts.hold_off();
        let earlier_restarts = *sending;
        let calls: Vec<_> = (0..rng.u8(1..6))
            .map(|_| start_call(&host, &mut rng))
            .collect();
        match rng.u8(..20) {
            0 => assert_eq!(host.found("steady__echo")[0], "steady__echo"),
            1 => assert!(!host.tool_names().is_empty()),
            _ => {}
        }
        drop(sending);
        for Call {
            server,
            expected,
            pending,
        } in calls
        {
            let reply = pending.wait();
            if !reply.is_ok() && reply.failure().contains("engine stopped") {
                assert!(restarts.count() > earlier_restarts, "{reply}");
                tally.lost += 1;
            } else if reply.is_ok() || server == STEADY {
                assert_eq!(reply.text(), expected);
                tally.right += 1;
            } else {
                assert!(
                    reply.failure().contains(server),
                    "the error does not name {server}: {reply}"
                );
                tally.errors += 1;
            }
        }
        assert_eq!(
            host.strays(),
            [""; 0],
            "host {number} got an answer that it was not waiting for"
        );
        // Every second host reloads now and then. The others stay, so that their shims age.
        if number % 2 == 1 && rng.u16(..300) == 0 {
            let _sending = restarts.hold_off();
            host = open(home, number);
        }
        std::thread::sleep(Duration::from_millis(rng.u64(..40)));
    }
    host.close();
    host.process.wait();
    tally
}

fn start_call(host: &Host, rng: &mut Rng) -> Call {
    let server = match rng.u8(..10) {
        0 => GUEST,
        1..4 => STEADY,
        _ => rng.choice(VICTIMS).unwrap(),
    };
    let text = format!("{:016x}", rng.u64(..)).repeat(if rng.u8(..100) == 0 { 8_000 } else { 1 });
    let (tool, arguments, expected) = match rng.u8(..4) {
        0 => ("sleep", json!({"ms": rng.u8(..30), "text": text}), text),
        1 => ("report_3", json!({}), format!("called {server}/report_3")),
        _ => ("echo", json!({"text": text}), text),
    };
    let name = format!("{server}__{tool}");
    let pending = if rng.bool() {
        host.start_call(&name, arguments)
    } else {
        host.start_call("call_tool", json!({"name": name, "arguments": arguments}))
    };
    Call {
        server,
        expected,
        pending,
    }
}
