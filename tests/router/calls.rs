//! What passes between a host and a backend during a call.

use std::io::{BufRead, BufReader, Write};

use mcp_router_testkit::{CLASSIC, Home, Host, Mock, Value, json, tool};

fn host_of(probes: &[&str]) -> (Home, Host) {
    let home = Home::new();
    home.add(Mock::new("notes").probes(probes));
    let host = home.host().settled();
    (home, host)
}

/// The two ways to call a tool, as the `params` of `tools/call`.
fn both_ways(name: &str, arguments: Value) -> [Value; 2] {
    let direct = json!({"name": name, "arguments": arguments});
    [json!({"name": "call_tool", "arguments": direct}), direct]
}

#[test]
fn calls_to_one_backend_run_side_by_side() {
    let (home, host) = host_of(&["hold"]);
    let gates: Vec<_> = (0..20).map(|number| format!("gate{number}")).collect();
    let held: Vec<_> = gates
        .iter()
        .map(|gate| host.start_call("notes__hold", json!({"gate": gate})))
        .collect();

    for (gate, call) in gates.iter().zip(held).rev() {
        home.release(gate);
        assert_eq!(call.wait().text(), *gate);
    }
}

#[test]
fn a_definition_changes_in_nothing_but_its_name() {
    let home = Home::new();
    let mut definition = tool("odd", "Has <b>markup</b>,\nand two lines.");
    definition["inputSchema"]["$defs"] = json!({"id": {"maximum": u64::MAX}});
    definition["outputSchema"] = json!({"type": "object"});
    definition["annotations"] = json!({"title": "Odd", "vendorHint": [1, null]});
    definition["_meta"] = json!({"example.com/tag": 1});
    definition["fromTheFuture"] = json!(true);
    home.add(Mock::new("notes").only_tools([definition.clone()]));

    definition["name"] = json!("notes__odd");
    assert!(
        home.host()
            .settled()
            .tools()
            .as_array()
            .unwrap()
            .contains(&definition)
    );
}

#[test]
fn results_and_errors_arrive_untouched() {
    let (_home, host) = host_of(&["reply"]);
    let result = json!({
        "content": [{"type": "text", "text": "naïve 🦀\u{2028}", "extra": 1}, {"type": "hologram", "depth": 3}],
        "structuredContent": {"id": u64::MAX},
        "isError": true,
        "_meta": {"example.com/trace": "abc"},
        "fromTheFuture": [],
    });
    let error = json!({"code": -32042, "message": "Sign in first", "data": {"hint": [1, 2]}});

    for (member, value) in [("result", result), ("error", error)] {
        for params in both_ways("notes__reply", json!({member: value})) {
            assert_eq!(host.request("tools/call", params).0[member], value);
        }
    }
}

#[test]
fn numbers_and_ids_keep_their_spelling() {
    const NUMBERS: &str = r#"{"z":123456789012345678901234567890,"a":1.10,"e":1E400}"#;
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["reply"]));
    let result = json!(format!(r#"{{"content":[],"structuredContent":{NUMBERS}}}"#));
    let hello = json!({"protocolVersion": CLASSIC, "capabilities": {}, "clientInfo": {"name": "raw", "version": "1"}});
    let call = json!({"name": "notes__reply", "arguments": {"result": result}});

    let (_router, mut input, output) = home.spawn_piped(&mut home.router(&[]));
    writeln!(
        input,
        r#"{{"jsonrpc":"2.0","id":0,"method":"initialize","params":{hello}}}"#
    )
    .unwrap();
    writeln!(
        input,
        r#"{{"jsonrpc":"2.0","id":"007","method":"tools/call","params":{call}}}"#
    )
    .unwrap();
    let answer = BufReader::new(output)
        .lines()
        .map(Result::unwrap)
        .find(|line| line.contains(r#""007""#));
    assert!(answer.as_ref().unwrap().contains(NUMBERS), "{answer:?}");
}

#[test]
fn arguments_and_meta_arrive_untouched() {
    let (_home, host) = host_of(&["mirror"]);
    let arguments = json!({"z": u64::MAX, "a": [null, {"name": "call_tool"}], "": "line\nbreak"});

    for mut params in both_ways("notes__mirror", arguments.clone()) {
        params["_meta"] = json!({"traceparent": "00-abc"});
        let line = host.request("tools/call", params).text();
        assert!(line.contains(&arguments.to_string()), "{line}");
        assert!(
            line.contains(r#""traceparent":"00-abc""#) && line.contains(r#""name":"mirror""#),
            "{line}"
        );
    }
}

#[test]
fn progress_goes_to_its_own_host_under_its_own_token() {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["sleep"]));
    let _engine = home.serve();
    let (hosts, bystander) = ([home.host(), home.host()], home.host());

    let ways = both_ways("notes__sleep", json!({"ms": 300}));
    let calls: Vec<_> = (hosts.iter().zip(ways))
        .map(|(host, mut params)| {
            params["_meta"] = json!({"progressToken": "same"});
            host.send("tools/call", params)
        })
        .collect();
    for (host, call) in hosts.iter().zip(calls) {
        call.wait().result();
        let progress = host.received("notifications/progress");
        assert!(!progress.is_empty());
        for (index, notice) in progress.iter().enumerate() {
            assert_eq!(
                notice["params"],
                json!({"progressToken": "same", "progress": index + 1})
            );
        }
    }
    assert!(bystander.received("notifications/progress").is_empty());
}

#[test]
fn cancellation_reaches_the_backend_and_spares_another_hosts_call_of_the_same_id() {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["sleep", "hold"]));
    let _engine = home.serve();
    let (impatient, patient) = (home.host(), home.host());
    let cancelled = impatient.start_call("notes__sleep", json!({"ms": 600_000}));
    home.wait_for_event("notes", "tools/call");
    let held = patient.start_call("notes__hold", json!({"gate": "done"}));
    assert_eq!(cancelled.id, held.id);

    impatient.notify(
        "notifications/cancelled",
        json!({"requestId": cancelled.id}),
    );
    home.wait_for_event("notes", "interrupted");
    home.release("done");
    assert_eq!(held.wait().text(), "done");
    impatient.call("notes__echo", json!({})).result();
    assert_eq!(cancelled.poll(), None);
}

#[test]
fn a_silent_call_times_out_and_is_cancelled() {
    let home = Home::new();
    home.add(
        Mock::new("notes")
            .probes(&["hold"])
            .with("timeout", json!(500)),
    );
    let host = home.host().settled();

    let failure = host.call("notes__hold", json!({"gate": "late"})).failure();
    assert!(
        failure.contains("notes") && failure.contains("timeout"),
        "{failure}"
    );
    home.wait_for_event("notes", "notifications/cancelled");
    home.release("late");
    host.call_until_ok("notes__echo", json!({}));
    assert_eq!(host.strays(), [""; 0]);
    assert_eq!(home.starts("notes").len(), 1);
}

#[test]
fn progress_renews_the_timeout() {
    let home = Home::new();
    home.add(
        Mock::new("notes")
            .probes(&["sleep"])
            .with("timeout", json!(2_000)),
    );

    let params = json!({"name": "notes__sleep", "arguments": {"ms": 3_000, "text": "done"}, "_meta": {"progressToken": 1}});
    assert_eq!(
        home.host().settled().request("tools/call", params).text(),
        "done"
    );
}
