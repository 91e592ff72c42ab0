//! JSON Lines and CSV.

use std::collections::HashMap;

use mcp_router_telemetry::Timestamp;

use crate::{Scratch, call, days, decision, traffic};

fn sheet(scratch: &Scratch, since: Timestamp) -> Vec<HashMap<String, String>> {
    let mut out = Vec::new();
    scratch.history().write_csv(since, &mut out).unwrap();
    let rows = csv::Reader::from_reader(out.as_slice()).into_deserialize();
    rows.collect::<Result<_, _>>().unwrap()
}

#[test]
fn the_sheet_has_a_column_for_every_field() {
    let scratch = Scratch::new();
    scratch.record(traffic::events(4, 200, days(1), Timestamp::now()));

    let (rows, lines) = (sheet(&scratch, Timestamp::MIN), scratch.lines());
    assert_eq!(rows.len(), 200);
    for (row, line) in rows.iter().zip(lines) {
        let mut fields = line.as_object().unwrap().clone();
        if let Some(usage) = fields.remove("llmRouterUsage") {
            fields.extend(usage.as_object().unwrap().clone());
        }
        for (name, value) in fields {
            assert!(row.contains_key(&name), "{name}");
            if value.is_number() || value.is_boolean() {
                assert_eq!(row[&name], value.to_string(), "{name}");
            }
        }
    }
}

#[test]
fn text_never_becomes_a_formula() {
    let scratch = Scratch::new();
    let formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\t1", "\r1", "＝1"];
    let plain = ["a \"b\", c\n=d", "日本語"];
    scratch.record(formulas.iter().chain(&plain).map(|query| decision(query)));
    scratch.record([call("=server", "@tool")]);

    let mut rows = sheet(&scratch, Timestamp::MIN);
    let last = rows.pop().unwrap();
    assert_eq!([&last["server"], &last["tool"]], ["'=server", "'@tool"]);
    let queries: Vec<_> = rows.iter().map(|row| row["query"].as_str()).collect();
    assert_eq!(queries[..8], formulas.map(|text| format!("'{text}")));
    assert_eq!(queries[8..], plain);
}

#[test]
fn since_includes_its_own_moment() {
    let scratch = Scratch::new();
    let events = traffic::events(5, 50, days(1), Timestamp::now());
    scratch.record(events.clone());
    assert_eq!(sheet(&scratch, events[30].time()).len(), 20);
}
