//! Calls from many hosts through one engine, while backends are killed and router.json is edited.
//!
//! It fails unless every request gets exactly one answer, and the right one; memory and open files
//! stay flat; every backend recovers; and no process is left at the end.

mod chaos;
mod footprint;
mod traffic;

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use clap::Parser;
use fastrand::Rng;
use mcp_router_testkit::{Home, json, wait_until};

use crate::chaos::{Chaos, VICTIMS};
use crate::footprint::Footprint;
use crate::traffic::Tally;

#[derive(Parser)]
#[command(about = "Calls from many hosts, with random backend kills and config edits")]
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

    let stop = AtomicBool::new(false);
    let tally: Tally = scope(|scope| {
        let stopper = StopOnDrop(&stop);
        let (home, stop) = (&home, &stop);
        let callers: Vec<_> = (windows.into_iter().enumerate())
            .map(|(number, host)| {
                let rng = rng.fork();
                scope.spawn(move || traffic::run(home, host, number, rng, stop))
            })
            .collect();
        let end = Instant::now() + Duration::from_secs(seconds);
        while Instant::now() < end && !callers.iter().any(|caller| caller.is_finished()) {
            assert!(engine.is_running(), "the engine ended");
            chaos.strike();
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
        "{seconds} s, {hosts} hosts, seed {seed}: {} kills, {} edits",
        chaos.kills, chaos.edits
    );
    println!(
        "{} right answers, and {} errors from backends under attack\n",
        tally.right, tally.errors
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
    assert_eq!(
        home.starts(chaos::STEADY).len(),
        1,
        "the untouched backend was restarted"
    );
    drop(host);
    engine.terminate();
    wait_until("no process is left", || home.processes().is_empty());
    println!("\nEvery backend recovered, and no process is left.");
}
