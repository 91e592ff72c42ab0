//! Calls from many hosts through one engine, while backends are killed and router.json is edited.
//! In the last third, the engine is killed too.
//!
//! It fails unless every request gets exactly one answer, and the right one; memory and open files
//! stay flat; every backend recovers; and no process is left at the end.

mod chaos;
mod engine;
mod footprint;
mod traffic;

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use clap::Parser;
use fastrand::Rng;
use mcp_router_testkit::{Home, json, wait_until};

use crate::chaos::{Chaos, VICTIMS};
use crate::engine::Restarts;
use crate::footprint::Footprint;
use crate::traffic::Tally;

#[derive(Parser)]
#[command(
    about = "Calls from many hosts, with random kills of backends and the engine, and config edits"
)]
struct Options {
    #[arg(long, default_value_t = 1800, value_parser = clap::value_parser!(u64).range(5..))]
    seconds: u64,
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    hosts: u16,
    /// Fixes the choice of calls, kills and edits; their timing still varies
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// Stops the hosts however the main thread leaves, so that a failure is reported at once.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

fn main() {
    let Options {
        seconds,
        hosts,
        seed,
    } = Options::parse();
    let mut rng = Rng::with_seed(seed);
    let home = Home::new();
    let mut chaos = Chaos::set_up(&home, rng.fork());
    let mut engine = home.serve();
    let windows: Vec<_> = (0..hosts.into())
        .map(|number| traffic::open(&home, number).settled())
        .collect();
    let mut footprints = [
        Footprint::of("engine", engine.pid()),
        Footprint::of("shim", windows[0].process.pid()),
    ];

    let (stop, restarts) = (AtomicBool::new(false), Restarts::default());
    let tally: Tally = scope(|scope| {
        let stopper = StopOnDrop(&stop);
        let (home, stop, restarts) = (&home, &stop, &restarts);
        let callers: Vec<_> = (windows.into_iter().enumerate())
            .map(|(number, host)| {
                let rng = rng.fork();
                scope.spawn(move || traffic::run(home, host, number, rng, restarts, stop))
            })
            .collect();
        let end = Instant::now() + Duration::from_secs(seconds);
        // One engine lives until then, long enough to show whether it grows.
        let mut next_kill = end - Duration::from_secs(seconds) / 3;
        while Instant::now() < end && !callers.iter().any(|caller| caller.is_finished()) {
            assert!(engine.is_running(), "the engine ended");
            chaos.strike();
            if Instant::now() >= next_kill {
                restarts.kill_and_start(home, &mut engine);
                next_kill = Instant::now() + Duration::from_millis(rng.u64(..3_000));
            }
            footprints.iter_mut().for_each(Footprint::sample);
            sleep(Duration::from_millis(rng.u64(100..900)));
        }
        drop(stopper);
        callers
            .into_iter()
            .map(|caller| caller.join().expect("a host saw a failure"))
            .sum()
    });

    println!(
        "{seconds} s, {hosts} hosts, seed {seed}: {} kills of backends, {} of the engine, {} edits",
        chaos.kills,
        restarts.count(),
        chaos.edits
    );
    println!(
        "{} right answers, {} errors from backends under attack, and {} calls lost with an engine\n",
        tally.right, tally.errors, tally.lost
    );
    println!("{}", Footprint::HEADER);
    footprints
        .iter()
        .for_each(|footprint| println!("{footprint}"));
    footprints.iter().for_each(Footprint::assert_flat);

    let host = home.host();
    for victim in VICTIMS {
        host.call_until_ok(&format!("{victim}__echo"), json!({}));
    }
    assert!(
        home.starts(chaos::STEADY).len() <= 1 + restarts.count(),
        "an engine restarted the untouched backend"
    );
    drop(host);
    engine.terminate();
    wait_until("no process is left", || home.processes().is_empty());
    println!("\nEvery backend recovered, and no process is left.");
}
