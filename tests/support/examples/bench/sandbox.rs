//! What a sandbox adds to a server's start and to a call.

use mcp_router_testkit::{Home, Mock, json, median};

use crate::CALLS_A_ROUND;
use crate::fleet::echo;
use crate::wire::Connection;

/// Each with the latest version of Landlock that the router may use.
const WAYS: [(&str, Option<&str>); 3] = [
    ("No sandbox", None),
    ("Landlock, if the kernel has it", Some("99")),
    ("bubblewrap", Some("0")),
];

pub fn print_table(rounds: usize) {
    let homes = WAYS.map(|(_, landlock)| {
        let (mut home, mut mock) = (Home::new(), Mock::new("boxed").unlogged());
        if let Some(version) = landlock {
            home.set_env("MCP_ROUTER_MAX_LANDLOCK", version);
            mock = mock.with("sandbox", json!({"write": ["~/mocks"], "network": false}));
        }
        home.add(mock);
        // From now on its list is cached, so it starts with the first call.
        home.host().call_until_ok("boxed__echo", json!({}));
        home
    });
    let call = echo("boxed__");
    let (mut starts, mut calls) = <([Vec<f64>; 3], [Vec<f64>; 3])>::default();
    for _ in 0..rounds {
        for (index, home) in homes.iter().enumerate() {
            let mut connection = Connection::open(home, &mut home.router(&[]));
            starts[index].push(connection.time(&call));
            calls[index].extend((0..CALLS_A_ROUND).map(|_| connection.time(&call) * 1000.0));
        }
    }
    println!("| | Start and first call, p50 | Call p50 |\n|---|---|---|");
    for (((name, _), start), call) in WAYS.iter().zip(starts).zip(calls) {
        println!(
            "| {name} | {:.1} ms | {:.0} µs |",
            median(start),
            median(call)
        );
    }
}
