//! Hosts that send nonsense, stop reading, or vanish.

use std::io::Write;

use mcp_router_testkit::{CLASSIC, Home, Host, Mock, Value, json, procfs, stays, wait_until};

use crate::bystander::{assert_unharmed, home_with};

/// Runs `check` on a private engine's host, and then on a shim's.
fn on_both_routes(home: &Home, check: impl Fn(Host)) {
    check(home.host());
    let _engine = home.serve();
    check(home.host());
}

fn strays(host: &Host) -> Vec<Value> {
    host.strays()
        .iter()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_malformed_line_gets_an_error_and_the_connection_goes_on() {
    let lines: [(&[u8], i32); 6] = [
        (b"hello", -32700),
        (b"\xff\xfe\x00", -32700),
        (
            br#"{"jsonrpc":"2.0","id":"cut","method":"tools/call","params":{"#,
            -32700,
        ),
        (b"42", -32600),
        (b"[]", -32600),
        (br#"{"jsonrpc":"2.0","id":"odd","method":7}"#, -32600),
    ];
    on_both_routes(&home_with(Mock::new("notes")), |host| {
        for (index, (line, code)) in lines.into_iter().enumerate() {
            host.write_raw([b"\r\n", line, b"\r\n"].concat());
            wait_until("an error comes", || host.strays().len() > index);
            assert_eq!(strays(&host)[index]["error"]["code"], code);
        }
        assert!(host.call("healthy__echo", json!({})).is_ok());
        assert_eq!(host.strays().len(), lines.len());
    });
}

#[test]
fn a_wrong_request_gets_an_error_and_a_wrong_notice_is_ignored() {
    on_both_routes(&home_with(Mock::new("notes")), |host| {
        assert_eq!(
            host.request("tools/juggle", json!({})).0["error"]["code"],
            -32601
        );
        for method in [
            "tools/call",
            "prompts/get",
            "resources/read",
            "completion/complete",
            "logging/setLevel",
        ] {
            for params in [
                json!({}),
                json!(null),
                json!([1]),
                json!({"name": 7, "uri": 7, "ref": 7, "level": 7}),
            ] {
                assert!(
                    !host.request(method, params.clone()).is_ok(),
                    "{method} {params}"
                );
            }
        }
        host.notify("notifications/cancelled", json!({"requestId": [999]}));
        host.notify("notifications/unheard_of", json!(null));
        host.respond(&json!({"id": 999}), json!({}));
        assert_unharmed(&host);
    });
}

#[test]
fn a_host_that_vanishes_in_mid_call_has_its_call_cancelled() {
    let home = home_with(Mock::new("notes").probes(&["sleep"]));
    let _engine = home.serve();
    let (mut vanishing, staying) = (home.host(), home.host());
    let _call = vanishing.start_call("notes__sleep", json!({"ms": 600_000}));
    home.wait_for_event("notes", "tools/call");

    vanishing.write_raw(r#"{"jsonrpc":"2.0","id":"#);
    vanishing.process.kill();
    home.wait_for_event("notes", "interrupted");
    assert!(staying.call("notes__echo", json!({})).is_ok());
    assert_eq!(home.starts("notes").len(), 1);
}

#[test]
fn a_host_that_stops_reading_holds_up_nobody_and_fills_no_memory() {
    let home = home_with(Mock::new("notes").probes(&["big", "notify"]));
    let engine = home.serve();
    let attentive = home.host().settled();
    let (mut shim, mut input, _unread) = home.spawn_piped(&mut home.router(&[]));
    let before = procfs::resident_mib(engine.pid());

    // 400 MB of results, were they all fetched and kept.
    std::thread::spawn(move || {
        let hello = json!({"protocolVersion": CLASSIC, "capabilities": {}, "clientInfo": {"name": "deaf", "version": "1"}});
        let log = json!({"method": "notifications/message", "params": {"level": "error", "data": "x".repeat(1_000)}, "times": 2_000});
        let start = [
            ("initialize", hello),
            (
                "tools/call",
                json!({"name": "notes__notify", "arguments": log}),
            ),
        ];
        let big = (
            "tools/call",
            json!({"name": "notes__big", "arguments": {"bytes": 20_000}}),
        );
        let requests = start.into_iter().chain(std::iter::repeat_n(big, 20_000));
        requests.enumerate().try_for_each(|(id, (method, params))| {
            writeln!(
                input,
                "{}",
                json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
            )
        })
    });
    home.wait_for_event("notes", "tools/call");
    for _ in 0..3 {
        stays("the other host is served", || {
            attentive.call("notes__echo", json!({})).is_ok()
        });
        assert!(procfs::resident_mib(engine.pid()) < before + 100.0);
        assert!(procfs::resident_mib(shim.pid()) < 100.0);
    }

    shim.kill();
    assert_unharmed(&attentive);
}

#[test]
fn a_router_whose_output_is_closed_ends() {
    let home = home_with(Mock::new("notes"));
    let (mut router, mut input, output) = home.spawn_piped(&mut home.router(&[]));
    drop(output);

    wait_until("it ends", || {
        writeln!(input, r#"{{"jsonrpc":"2.0","id":1,"method":"ping"}}"#).is_err()
    });
    assert!(router.wait().code().is_some() && !router.stderr().contains("panicked"));
    wait_until("its backends end", || home.processes().is_empty());
}

#[test]
fn hosts_that_come_and_go_leave_nothing_open() {
    let home = home_with(Mock::new("own").with("shared", json!(false)));
    let engine = home.serve();
    let staying = home.host().settled();
    staying.call("own__echo", json!({})).result();
    let before = procfs::open_files(engine.pid()).len();

    for _ in 0..20 {
        home.host().call("own__echo", json!({})).result();
    }
    // The telemetry database may have been opened meanwhile.
    wait_until("the files are closed", || {
        procfs::open_files(engine.pid()).len() <= before + 5
    });
    wait_until("their servers end", || home.running("own").len() == 1);
}
