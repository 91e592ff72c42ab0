//! The tools that return the most.

use mcp_router_telemetry::{CallEvent, Filter, Setup, ZonedDateTime};

use crate::{Scratch, call};

#[test]
fn the_biggest_come_first_and_small_ones_are_left_out() {
    let scratch = Scratch::new();
    let sized = [
        ("db", "query", 30_000),
        ("db", "query", 100),
        ("db", "count", 4_000),
        ("db", "count", 4_000),
        ("web", "fetch", 2_000_000),
    ];
    scratch.record(sized.map(|(server, tool, result_bytes)| CallEvent {
        result_bytes,
        ..call(server, tool)
    }));
    let biggest = |server: Option<&str>| {
        let filter = Filter {
            server: server.map(String::from),
            ..Filter::default()
        };
        let overview =
            (scratch.history()).overview(&filter, &Setup::default(), &ZonedDateTime::now());
        let tools = overview.unwrap().big_results.into_iter();
        Vec::from_iter(tools.map(|it| (it.tool, it.calls, it.largest_bytes, it.total_bytes)))
    };

    let query = ("query".to_owned(), 2, 30_000, 30_100);
    let fetch = ("fetch".to_owned(), 1, 2_000_000, 2_000_000);
    assert_eq!(biggest(None), [fetch, query.clone()]);
    assert_eq!(biggest(Some("db")), [query]);
}
