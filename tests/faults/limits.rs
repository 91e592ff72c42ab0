//! Input past a stated limit is refused clearly, within a cap on memory.

use mcp_router_engine::limits::{
    MAX_BATCH_LENGTH, MAX_LIST_ITEMS, MAX_MESSAGE_BYTES, MAX_NESTING, MAX_QUERY_CHARS,
    MAX_REQUESTS_IN_FLIGHT,
};
use mcp_router_testkit::{
    Client, Home, Host, Mock, Quirk, binary, json, stays, tool, wait_for, wait_until,
};

use crate::bystander::{assert_unharmed, home_with};

/// Room for a few copies of the largest message, and less than the endless lines below.
const CAP_MIB: usize = 512;

fn capped_host(home: &Home) -> Host {
    let mut command = home.command("sh");
    command
        .arg("-c")
        .arg(format!(r#"ulimit -d {} && exec "$0""#, CAP_MIB << 10))
        .arg(binary("mcp-router"));
    home.launch(&mut command, Client::new())
}

fn size_limit() -> String {
    format!("{} MiB", MAX_MESSAGE_BYTES >> 20)
}

fn nested(depth: usize) -> String {
    format!("{}{}", "[".repeat(depth), "]".repeat(depth))
}

fn last_stray(host: &Host) -> String {
    wait_for("the refusal comes", || host.strays().pop())
}

#[test]
fn a_result_just_under_the_size_limit_passes_and_one_over_it_fails_its_call() {
    let home = home_with(Mock::new("faulty").probes(&["big"]));
    let host = capped_host(&home);

    let bytes = MAX_MESSAGE_BYTES - 1_000;
    assert_eq!(
        host.call("faulty__big", json!({"bytes": bytes}))
            .text()
            .len(),
        bytes
    );
    let failure = host
        .call("faulty__big", json!({"bytes": MAX_MESSAGE_BYTES}))
        .failure();
    assert!(failure.contains(&size_limit()), "{failure}");
    assert!(host.call("faulty__echo", json!({})).is_ok());
    assert_unharmed(&host);
}

#[test]
fn a_request_larger_than_all_memory_is_refused_under_its_id() {
    let home = home_with(Mock::new("notes"));
    let private = capped_host(&home);
    let _engine = home.serve();
    let mebibyte = vec![b'x'; 1 << 20];

    for host in [private, capped_host(&home)] {
        host.write_raw(r#"{"jsonrpc":"2.0","id":"huge","method":"tools/call","params":{"name":"notes__echo","arguments":{"text":""#);
        (0..=CAP_MIB).for_each(|_| host.write_raw(&mebibyte));
        host.write_raw("\"}}}\n");

        let refusal = last_stray(&host);
        assert!(
            refusal.contains(r#""id":"huge""#) && refusal.contains(&size_limit()),
            "{refusal}"
        );
        assert!(host.call("notes__echo", json!({})).is_ok());
    }
}

#[test]
fn nesting_past_the_limit_is_refused_in_either_direction() {
    let home = home_with(Mock::new("faulty").probes(&["reply"]));
    let host = capped_host(&home);
    let limit = MAX_NESTING.to_string();

    for depth in [MAX_NESTING, 1_000_000] {
        let result = format!(r#"{{"content":[],"structuredContent":{}}}"#, nested(depth));
        assert!(
            host.call("faulty__reply", json!({"result": result}))
                .failure()
                .contains(&limit)
        );
    }
    assert_unharmed(&host);

    host.write_raw(
        format!(
            r#"{{"jsonrpc":"2.0","id":"deep","method":"ping","params":{}}}"#,
            nested(1_000_000)
        ) + "\n",
    );
    let refusal = last_stray(&host);
    assert!(
        refusal.contains(r#""id":"deep""#) && refusal.contains(&limit),
        "{refusal}"
    );
}

#[test]
fn a_message_of_very_many_small_parts_takes_neither_all_memory_nor_for_ever() {
    let home = home_with(Mock::new("notes"));
    let host = capped_host(&home).settled();
    let members: String = (0..200_000).map(|key| format!(r#""{key}":0,"#)).collect();
    let zeros = "0,".repeat(8_000_000);

    for (id, params) in [
        (
            "keys",
            format!(
                r#"{{{members}"name":"call_tool","arguments":{{{members}"name":"absent"}},"_meta":{{{members}"x":0}}}}"#
            ),
        ),
        (
            "items",
            format!(r#"{{"name":"find_tools","arguments":{{"query":"echo","limit":[{zeros}0]}}}}"#),
        ),
    ] {
        host.write_raw(
            format!(r#"{{"jsonrpc":"2.0","id":"{id}","method":"tools/call","params":{params}}}"#)
                + "\n",
        );
        wait_until("it is answered", || {
            host.strays()
                .iter()
                .any(|line| line.contains(&format!(r#""id":"{id}""#)))
        });
    }
    host.write_raw(format!("[{}0]\n", r#"{"jsonrpc":2},"#.repeat(4_000_000)));
    wait_until("the batch is refused", || host.strays().len() == 3);
    assert!(last_stray(&host).contains(&MAX_BATCH_LENGTH.to_string()));
    assert!(host.call("notes__echo", json!({})).is_ok());
}

#[test]
fn a_server_with_too_many_tools_is_refused_by_name() {
    let tools = |count| (0..count).map(|number| tool(&format!("t{number}"), "One of many."));
    let home = home_with(
        Mock::new("faulty")
            .only_tools(tools(MAX_LIST_ITEMS + 1))
            .page_size(1_000),
    );
    home.add(
        Mock::new("large")
            .only_tools(tools(MAX_LIST_ITEMS))
            .page_size(1_000),
    );
    let host = capped_host(&home).settled();

    assert!(
        host.call(&format!("large__t{}", MAX_LIST_ITEMS - 1), json!({}))
            .is_ok()
    );
    let failure = host
        .call(&format!("faulty__t{MAX_LIST_ITEMS}"), json!({}))
        .failure();
    assert!(
        failure.contains("faulty") && failure.contains(&MAX_LIST_ITEMS.to_string()),
        "{failure}"
    );
    assert_unharmed(&host);
}

#[test]
fn an_overlong_query_is_cut_not_refused() {
    let home = home_with(Mock::new("notes").tools([tool("publish_draft", "Publish a draft.")]));
    let host = capped_host(&home).settled();

    for filler in ["é ", "🦀", "x"] {
        let query = format!("publish my draft {}", filler.repeat(100 * MAX_QUERY_CHARS));
        assert_eq!(host.found(&query)[0], "notes__publish_draft");
    }
}

#[test]
fn requests_past_the_limit_in_flight_are_refused_and_the_others_answered() {
    let home = home_with(Mock::new("slow").quirk(Quirk::HeldAtStart));
    let host = capped_host(&home);
    let mut calls: Vec<_> = (0..MAX_REQUESTS_IN_FLIGHT + 50)
        .map(|_| host.start_call("slow__echo", json!({})))
        .collect();

    let refusal = calls.pop().unwrap().wait().failure();
    assert!(
        refusal.contains(&MAX_REQUESTS_IN_FLIGHT.to_string()),
        "{refusal}"
    );
    home.release("slow");
    let answered = calls
        .into_iter()
        .map(|call| call.wait())
        .filter(|reply| reply.is_ok())
        .count();
    assert_eq!(answered, MAX_REQUESTS_IN_FLIGHT);
    assert_unharmed(&host);
}

#[test]
fn a_first_start_does_not_launch_every_server_at_once() {
    let home = Home::new();
    let names: Vec<_> = (0..60).map(|number| format!("server{number}")).collect();
    home.set(
        "backends",
        names
            .iter()
            .map(|name| home.entry(Mock::new(name).quirk(Quirk::HeldAtStart)))
            .collect(),
    );
    let started = || {
        names
            .iter()
            .filter(|name| !home.starts(name).is_empty())
            .count()
    };

    let host = home.host();
    wait_until("several have started", || started() > 1);
    stays("most are still waiting", || started() <= names.len() / 2);
    names.iter().for_each(|name| home.release(name));
    assert!(host.settled().call("server59__echo", json!({})).is_ok());
    assert_eq!(started(), names.len());
}
