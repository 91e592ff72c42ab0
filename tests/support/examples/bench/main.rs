//! Measures what the router costs beside a direct connection, and prints a Markdown table.
//!
//! The client and the server do next to nothing, so the ratios are harsher than with real ones:
//! read them together with the time added. The encoder is off.

mod export;
mod fleet;
mod sandbox;
mod wire;

use std::thread::sleep;
use std::time::{Duration, Instant};

use clap::Parser;
use mcp_router_testkit::{median, procfs};

use crate::export::Export;
use crate::fleet::Fleet;
use crate::wire::{Connection, milliseconds_since};

const CALLS_A_ROUND: usize = 100;
const CALLS_A_BURST: usize = 2_000;
const ROUTES: [&str; 3] = ["direct", "private engine", "through the shim"];

#[derive(Parser)]
#[command(about = "Measures the router against a direct connection, in three setups")]
struct Options {
    /// Each round takes every route in turn, so that a drift in the machine's speed hits all alike
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Measure what a sandbox adds instead
    #[arg(long)]
    sandbox: bool,
}

/// The cells of one size of setup, each with the label of its row.
#[derive(Default)]
struct Column(Vec<(String, String)>);

impl Column {
    fn add(&mut self, label: impl Into<String>, cell: impl ToString) {
        self.0.push((label.into(), cell.to_string()));
    }
}

fn main() {
    if let Options {
        sandbox: true,
        rounds,
        ..
    } = Options::parse()
    {
        return sandbox::print_table(rounds.into());
    }
    let rounds = Options::parse().rounds.into();
    let setups = [
        Fleet::new(20),
        Fleet::new(20).with_projects(20, 50),
        Fleet::new(200),
    ];
    let hosts = [5, 20, 50];
    let columns: Vec<_> = (setups.into_iter().zip(hosts))
        .map(|(fleet, hosts)| measure(fleet, hosts, rounds))
        .collect();
    for (row, (label, _)) in columns[0].0.iter().enumerate() {
        let cells: Vec<_> = columns.iter().map(|column| &*column.0[row].1).collect();
        println!("| {label} | {} |", cells.join(" | "));
        if row == 0 {
            println!("|---|---|---|---|");
        }
    }
}

fn measure(fleet: Fleet, hosts: usize, rounds: usize) -> Column {
    let home = &fleet.home;
    let mut column = Column::default();
    column.add("", format!("{fleet}, {hosts} hosts"));
    let (at_once, took) = fleet.first_start();
    column.add("First start: servers launched at once", at_once);
    column.add(
        "First start: until every list is known",
        format!("{took:.0} ms"),
    );

    let starts = fleet.starts();
    let launch_in = |project| Connection::open(home, &mut fleet.host_in(project));
    let launch = || launch_in(0);
    column.add(
        "Launch to first list, cached, private engine",
        launch_time(launch, rounds),
    );
    // Launched before the shared engine, it stays private.
    let private = launch();
    let engine = home.serve();
    column.add(
        "Launch to first list, cached, through the shim",
        launch_time(launch, rounds),
    );
    column.add("Servers started by those launches", fleet.starts() - starts);

    let mut shims: Vec<_> = (0..hosts).rev().map(launch_in).collect();
    let mut routes = [
        Connection::open(home, &mut fleet.direct()),
        private,
        shims.pop().unwrap(),
    ];
    let pids = [
        routes[1].process.pid(),
        engine.pid(),
        routes[2].process.pid(),
    ];
    let memory = |column: &mut Column, when: &str| {
        sleep(Duration::from_secs(2));
        for (name, pid) in ["private engine", "shared engine", "shim"]
            .into_iter()
            .zip(pids)
        {
            column.add(
                format!("Memory {when}, {name}"),
                format!("{:.1} MiB", procfs::resident_mib(pid)),
            );
        }
    };
    memory(&mut column, "idle");
    calls(&mut column, &mut routes, rounds);
    for (name, route) in ROUTES.iter().zip(&mut routes).skip(1) {
        let p50 = median(fleet::searches().map(|search| route.time(&search)));
        column.add(format!("Search p50, {name}"), format!("{p50:.2} ms"));
    }
    memory(&mut column, "afterwards");
    let (export, exporting) = Export::start(&fleet);
    let [_, plain @ ..] = routes;
    for ((name, plain), exporting) in ROUTES[1..].iter().zip(plain).zip(exporting) {
        exported_calls(&mut column, name, &mut [plain, exporting], rounds);
    }
    export.confirm();
    column
}

fn launch_time(launch: impl Fn() -> Connection, rounds: usize) -> String {
    let p50 = median((0..rounds).map(|_| {
        let began = Instant::now();
        let _connection = launch();
        milliseconds_since(began)
    }));
    format!("{p50:.1} ms")
}

/// For each route, the median time of a call in µs, and of the calls in a second.
fn time_and_rate<const N: usize>(
    routes: &mut [Connection; N],
    prefixes: [&str; N],
    rounds: usize,
) -> ([f64; N], [f64; N]) {
    let echoes = prefixes.map(fleet::echo);
    let (mut times, mut rates) = ([const { Vec::new() }; N], [const { Vec::new() }; N]);
    for _ in 0..rounds {
        for (index, (route, echo)) in routes.iter_mut().zip(&echoes).enumerate() {
            times[index].extend((0..CALLS_A_ROUND).map(|_| route.time(echo) * 1000.0));
        }
    }
    for _ in 0..rounds {
        for (index, (route, echo)) in routes.iter_mut().zip(&echoes).enumerate() {
            rates[index].push(route.rate(echo, CALLS_A_BURST));
        }
    }
    (times.map(median), rates.map(median))
}

/// The second route exports, and is compared with the first.
fn exported_calls(column: &mut Column, name: &str, routes: &mut [Connection; 2], rounds: usize) {
    let ([off, on], [rate_off, rate_on]) = time_and_rate(routes, ["service0__"; 2], rounds);
    column.add(
        format!("With OTLP: call p50, {name}"),
        format!("{on:.0} µs ({:.2}× of without)", on / off),
    );
    column.add(
        format!("With OTLP: calls a second, {name}"),
        format!("{rate_on:.0} ({:.0}%)", 100.0 * rate_on / rate_off),
    );
}

fn calls(column: &mut Column, routes: &mut [Connection; 3], rounds: usize) {
    let (times, rates) = time_and_rate(routes, ["", "service0__", "service0__"], rounds);
    for (name, time) in ROUTES.iter().zip(times) {
        column.add(
            format!("Call p50, {name}"),
            format!("{time:.0} µs ({:.1}×)", time / times[0]),
        );
    }
    for (name, rate) in ROUTES.iter().zip(rates) {
        column.add(
            format!("Calls a second, {name}"),
            format!("{rate:.0} ({:.0}%)", 100.0 * rate / rates[0]),
        );
    }
}
