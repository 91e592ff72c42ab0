//! `mcp-router serve --http`, for hosts of both eras.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;

use mcp_router_testkit::{Client, Home, MODERN, Value, json, npm_server, wait_until};
use reqwest::Method;
use reqwest::blocking::RequestBuilder;

use crate::served::{call, field, hello, messages, modern, request, serve, serve_mock};

const TOKEN_FILE: &str = ".local/share/mcp-router/http-token";

#[test]
fn the_official_client_works_with_the_token_which_is_in_its_file_only() {
    let mut home = Home::new();
    home.set_env("MCP_ROUTER_DEBUG", "1");
    home.add_entry(npm_server("everything", &[]));
    let mut served = serve(&home, &[]);
    let (file, token) = (home.path().join(TOKEN_FILE), home.read(TOKEN_FILE));
    for wrong in [
        "",
        "Bearer ",
        "Bearer guess",
        &format!("Basic {}", token.trim()),
    ] {
        let response = served
            .post(&hello())
            .header("authorization", wrong)
            .send()
            .unwrap();
        assert_eq!(response.status(), 401, "{wrong}");
    }

    let sample =
        json!({"role": "assistant", "model": "m", "content": {"type": "text", "text": "a poem"}});
    let server = json!({"url": served.url, "headers": {"Authorization": format!("Bearer {}", token.trim())}});
    let sdk = home.sdk_to(
        server,
        Client::new().answers("sampling/createMessage", sample),
    );
    let sampled = sdk.call(
        "everything__trigger-sampling-request",
        json!({"prompt": "write"}),
    );
    assert!(sampled.text().contains("a poem"), "{sampled}");

    assert!(served.engine.stderr().contains(file.to_str().unwrap()));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(home.files_containing(token.trim()), [file]);
    assert!(served.engine.terminate().success());
    let restarted = serve(&home, &[]);
    let greeting = restarted.post(&hello()).bearer_auth(token.trim()).send();
    assert_eq!(greeting.unwrap().status(), 200);
}

#[test]
fn web_pages_are_refused() {
    let (_home, served) = serve_mock();
    for (header, value, status) in [
        ("origin", "http://localhost:6274", 200),
        ("host", "localhost", 200),
        ("origin", "https://site.example", 403),
        ("origin", "http://localhost.site.example", 403),
        ("origin", "null", 403),
        ("host", "site.example", 403),
    ] {
        let response = served.post(&hello()).header(header, value).send().unwrap();
        assert_eq!(response.status(), status, "{header}: {value}");
    }
    let form = served
        .client
        .post(&served.url)
        .header("content-type", "text/plain");
    assert_eq!(form.body(hello().to_string()).send().unwrap().status(), 415);
}

#[test]
fn a_port_in_use_is_named() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let output = Home::new().run(&["serve", "--http", &port]);
    assert!(
        output.code == Some(1) && output.stderr.contains(&port),
        "{output:?}"
    );
}

#[test]
fn bad_bodies_are_refused_and_a_huge_one_before_it_is_sent() {
    let (_home, served) = serve_mock();
    let broken: Value = served
        .post(&json!({}))
        .body("{nope")
        .send()
        .unwrap()
        .json()
        .unwrap();
    assert_eq!(broken["error"]["code"], -32700);
    assert_eq!(
        served
            .post(&request(1, "ping", json!({})))
            .send()
            .unwrap()
            .status(),
        400
    );

    let mut socket = TcpStream::connect(served.url.split('/').nth(2).unwrap()).unwrap();
    let head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 999999999\r\n\r\n";
    socket.write_all(head.as_bytes()).unwrap();
    let mut status = [0; 12];
    socket.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");
}

#[test]
fn progress_travels_with_its_call_and_changes_on_the_standing_stream() {
    let (_home, served) = serve_mock();
    let session = served.open_session();
    let standing = served.in_session(Method::GET, &session).send().unwrap();
    messages(served.send_in(&session, &request(1, "tools/list", json!({}))))
        .last()
        .unwrap();
    let mut slow = call(2, "a__sleep", json!({"ms": 100, "text": "awake"}));
    slow["params"]["_meta"] = json!({"progressToken": "p"});
    let stream: Vec<_> = messages(served.send_in(&session, &slow)).collect();
    assert_eq!(stream[0]["params"]["progressToken"], "p");
    assert_eq!(
        stream.last().unwrap()["result"]["content"][0]["text"],
        "awake"
    );

    let tool = json!({"name": "new", "inputSchema": {"type": "object"}});
    served.send_in(
        &session,
        &call(3, "a__add", json!({"list": "tools", "item": tool})),
    );
    assert!(
        messages(standing).any(|message| message["method"] == "notifications/tools/list_changed")
    );
}

#[test]
fn a_host_that_lost_its_connection_resumes_and_gets_the_answer() {
    let (home, served) = serve_mock();
    let session = served.open_session();
    let response = served.send_in(&session, &call(1, "a__hold", json!({"gate": "g"})));
    let last_event = field(response, "id").next().unwrap();
    let resume = served
        .in_session(Method::GET, &session)
        .header("last-event-id", last_event);
    let resumed = resume.send().unwrap();
    wait_until("the call has arrived", || {
        !home.events("a", "tools/call").is_empty()
    });
    home.release("g");
    assert_eq!(
        messages(resumed).last().unwrap()["result"]["content"][0]["text"],
        "g"
    );
    assert_eq!(home.events("a", "tools/call").len(), 1);
}

#[test]
fn a_batch_gets_all_its_answers() {
    let (_home, served) = serve_mock();
    let batch = json!([
        request(1, "ping", json!({})),
        call(2, "a__echo", json!({"text": "two"}))
    ]);
    let post = served.in_session(Method::POST, &served.open_session());
    let answers: Vec<Value> = post.json(&batch).send().unwrap().json().unwrap();
    let mut ids: Vec<_> = answers.iter().map(|answer| answer["id"].as_u64()).collect();
    ids.sort();
    assert_eq!(ids, [Some(1), Some(2)]);
}

#[test]
fn ending_a_session_or_hanging_up_without_one_cancels_the_call() {
    let (home, served) = serve_mock();
    let mut endless = call(1, "a__sleep", json!({"ms": 600_000}));
    endless["params"]["_meta"] = json!({"progressToken": 1});
    let session = served.open_session();
    let mut running = messages(served.send_in(&session, &endless));
    running.next().unwrap();
    assert_eq!(
        served
            .in_session(Method::DELETE, &session)
            .send()
            .unwrap()
            .status(),
        200
    );
    wait_until("the first is cancelled", || {
        home.events("a", "interrupted").len() == 1
    });
    assert_eq!(
        served
            .send_in(&session, &request(2, "ping", json!({})))
            .status(),
        404
    );

    messages(served.stateless(endless).send().unwrap())
        .next()
        .unwrap();
    wait_until("the second is cancelled", || {
        home.events("a", "interrupted").len() == 2
    });
}

#[test]
fn sessions_that_were_never_ended_make_room_for_new_ones() {
    let (_home, served) = serve_mock();
    let (listening, forgotten) = (served.open_session(), served.open_session());
    let _standing = served.in_session(Method::GET, &listening).send().unwrap();
    for _ in 0..256 {
        assert_eq!(served.post(&hello()).send().unwrap().status(), 200);
    }
    let ping = |session| {
        served
            .send_in(session, &request(1, "ping", json!({})))
            .status()
    };
    assert_eq!([ping(&listening), ping(&forgotten)], [200, 404]);
}

#[test]
fn a_stateless_request_must_agree_with_its_headers() {
    let (_home, served) = serve_mock();
    let outcome = |post: RequestBuilder| {
        let response = post.send().unwrap();
        let status = response.status().as_u16();
        (
            status,
            response.json::<Value>().unwrap()["error"]["code"].as_i64(),
        )
    };
    let echo = || call(1, "a__echo", json!({"text": "hi"}));
    let versioned =
        |message: &Value, version| served.post(message).header("mcp-protocol-version", version);
    let mut future = modern(echo());
    future["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] = json!("2099-01-01");
    let another_tool = modern(call(1, "a__hold", json!({}))).to_string();

    assert_eq!(outcome(served.stateless(echo())), (200, None));
    assert_eq!(
        outcome(served.stateless(echo()).body(another_tool)),
        (400, Some(-32020))
    );
    assert_eq!(
        outcome(versioned(&modern(echo()), MODERN)),
        (400, Some(-32020))
    );
    assert_eq!(outcome(versioned(&echo(), MODERN)), (400, Some(-32602)));
    assert_eq!(
        outcome(versioned(&future, "2099-01-01")),
        (400, Some(-32022))
    );
    for method in ["no/such", "initialize"] {
        assert_eq!(
            outcome(served.stateless(request(1, method, json!({})))),
            (404, Some(-32601))
        );
    }
}

#[test]
fn one_router_can_be_the_hosted_backend_of_another() {
    let (_far, served) = serve_mock();
    let near = Home::new();
    near.add_entry(json!({"name": "far", "url": served.url}));
    let host = near.host();
    let tool = json!({"name": "new", "inputSchema": {"type": "object"}});
    host.call_until_ok("far__a__add", json!({"list": "tools", "item": tool}));
    wait_until("the change has crossed both", || host.lists("far__a__new"));
}
