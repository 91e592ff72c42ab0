//! JSON as JavaScript and Python really write it costs nothing but itself, on every transport.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use mcp_router_testkit::{CLASSIC, Home, Host, Value, json, strings, wait_until};

use crate::scripted::{Scripted, Seen, events, open_events, over_sse};

/// Puts a stdio server in front of a URL.
const STDIO_FRONT: &str = r#"
import { createInterface } from "node:readline";
for await (const body of createInterface({ input: process.stdin })) {
  const answer = await (await fetch(process.argv[2], { method: "POST", body })).text();
  if (answer) console.log(answer);
}
"#;

/// Its tool `say` answers with the raw members that it is given.
fn answer(seen: &Seen) -> Option<String> {
    let (id, params) = (seen.message.get("id")?, &seen.message["params"]);
    let members = match seen.message["method"].as_str()? {
        "initialize" => &format!(
            r#","result":{{"protocolVersion":"{CLASSIC}","instructions":"Be kind \ud83d",
            "capabilities":{{"tools":{{}},"resources":{{}},"experimental":{{"\udc00":{{}}}}}},"serverInfo":{{"name":"\ud83d"}}}}"#
        ),
        "tools/list" => {
            r#","result":{"tools":[{"name":"say","description":"Cut \ud83d",
            "inputSchema":{"type":"object","properties":{"n":{"default":NaN}}}}]}"#
        }
        "resources/list" => r#","result":{"resources":[{"uri":"note://1","name":"\ude00 cut"}]}"#,
        "tools/call" => params["arguments"]["members"].as_str()?,
        _ => r#","error":{"code":-32601,"message":"Method not found"}"#,
    };
    Some(format!(r#"{{"jsonrpc":"2.0","id":{id}{members}}}"#).replace('\n', ""))
}

fn in_body(seen: &Seen, wrap: fn(String) -> Response) -> Response {
    answer(seen).map_or(StatusCode::ACCEPTED.into_response(), wrap)
}

fn as_json(seen: &Seen) -> Response {
    in_body(seen, |text| {
        ([("content-type", "application/json")], text).into_response()
    })
}

fn nothing_else_is_lost(home: &Home) {
    let host = home.host().settled();
    let say = |members: &str| host.call("web__say", json!({ "members": members }));
    let tools = host.tools();
    let tool = tools
        .as_array()
        .unwrap()
        .iter()
        .find(|tool| tool["name"] == "web__say");
    assert_eq!(tool.unwrap()["description"], "Cut \u{fffd}");
    wait_until("the resource is listed", || {
        strings(&host.list("resources/list", "resources"), "name") == ["\u{fffd} cut"]
    });
    let instructions = home.host().greeting["instructions"].to_string();
    assert!(instructions.contains("Be kind \u{fffd}"), "{instructions}");

    for (error, message) in [
        (
            r#"{"code":"ENOENT","message":"No such file"}"#,
            "ENOENT: No such file",
        ),
        (
            r#"{"code":-32603,"message":"Cut \ud83d","data":NaN}"#,
            "Cut \u{fffd}",
        ),
        (r#""Just words""#, "Just words"),
    ] {
        let reply = say(&format!(r#","error":{error}"#));
        assert_eq!(
            reply.0["error"],
            json!({"code": -32603, "message": message})
        );
    }
    let deep = format!(r#","result":{}{}"#, "[".repeat(600), "]".repeat(600));
    for members in [
        r#","result":{"n":NaN}"#,
        r#","result":{"n":-Infinity}"#,
        r#","result":{"cut"#,
        "",
        &deep,
    ] {
        let reply = say(members);
        let failure = reply.failure();
        assert_eq!(reply.0["result"]["isError"], true, "{reply}");
        assert!(
            failure.contains("\"web\"") && failure.contains("may have run"),
            "{failure}"
        );
    }
    assert_relayed_as_it_is(
        &host,
        r#"{"content":[{"type":"text","text":"\ud83d"}], "n":1.10}"#,
    );
}

/// The tests' host cannot parse such a line either, and so keeps it.
fn assert_relayed_as_it_is(host: &Host, result: &str) {
    let arguments = json!({"members": format!(r#","result":{result}"#)});
    let _unparsed = host.start_call("web__say", arguments);
    wait_until("the result arrives", || !host.strays().is_empty());
    assert!(host.strays()[0].contains(result), "{:?}", host.strays());
}

fn home_with(server: &Scripted) -> Home {
    let home = Home::new();
    home.add_entry(json!({"name": "web", "url": server.url()}));
    home
}

#[test]
fn over_stdio() {
    let (server, home) = (Scripted::start(as_json), Home::new());
    let front = home.write("front.mjs", STDIO_FRONT);
    home.add_entry(json!({"name": "web", "command": "node", "args": [front, server.url()]}));
    nothing_else_is_lost(&home);
}

#[test]
fn over_streamable_http_as_json() {
    let server = Scripted::start(as_json);
    nothing_else_is_lost(&home_with(&server));
}

#[test]
fn over_streamable_http_as_events() {
    let server = Scripted::start(|seen| in_body(seen, |text| events(format!("data: {text}\n\n"))));
    nothing_else_is_lost(&home_with(&server));
}

#[test]
fn over_http_with_sse() {
    let server = Scripted::start(over_sse(answer));
    nothing_else_is_lost(&home_with(&server));
    assert_eq!(server.seen("GET").len(), 1, "the session is kept");
}

#[test]
fn a_request_of_the_servers_that_cannot_be_read_is_refused() {
    let mut call = None;
    let server = Scripted::start(move |seen| match seen.method() {
        "tools/call" => {
            let (stream, response) = open_events();
            let question = r#"{"jsonrpc":"2.0","id":"q","method":"sampling/createMessage","params":{"temperature":NaN}}"#;
            stream
                .unbounded_send(format!("data: {question}\n\n"))
                .unwrap();
            call = Some((seen.clone(), stream));
            response
        }
        "POST" => {
            let (call, stream) = call.take().unwrap();
            let answer = call.answer(json!({"content": [], "refusal": seen.message}));
            stream
                .unbounded_send(format!("data: {answer}\n\n"))
                .unwrap();
            StatusCode::ACCEPTED.into_response()
        }
        _ => as_json(seen),
    });
    let (_home, host) = server.behind_router();
    let refusal: Value = host.call("web__say", json!({})).result()["refusal"].take();
    assert_eq!(
        (&refusal["id"], &refusal["error"]["code"]),
        (&json!("q"), &json!(-32700))
    );
}
