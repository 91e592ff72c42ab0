//! An upgrade that leaves an engine or a shim of another version running.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};

use mcp_router_testkit::{
    Home, Mock, PATIENCE, Quirk, Signal, Value, binary, json, procfs, wait_until,
};

use crate::bystander::{assert_unharmed, home_with};

/// Takes the place of this home's engine, and meets the first line of each connection with `answer`.
fn impersonate_engine(home: &Home, answer: &'static str) {
    let mut engine = home.serve();
    let socket = procfs::listening_socket(engine.pid()).unwrap();
    engine.terminate();
    let listener = UnixListener::bind(socket).unwrap();
    std::thread::spawn(move || {
        for mut connection in listener.incoming().flatten() {
            let _ = BufReader::new(&connection).read_line(&mut String::new());
            let _ = connection.write_all(answer.as_bytes());
        }
    });
}

#[test]
fn a_shim_that_an_engine_does_not_understand_runs_its_own_and_says_why() {
    let refusal = "{\"jsonrpc\":\"2.0\",\"id\":0,\"error\":{\"code\":-32602,\"message\":\"version 0.0.1\"}}\n";
    for (answer, cause) in [
        (refusal, "another version"),
        ("HELLO 7\n", "does not answer"),
        ("", "does not answer"),
    ] {
        let home = home_with(Mock::new("notes"));
        impersonate_engine(&home, answer);

        let host = home.host();
        assert_unharmed(&host);
        assert!(host.process.stderr().contains(cause), "{answer}");
        assert!(home.run(&["status"]).text().contains(cause), "{answer}");
    }
}

#[test]
fn a_frozen_engine_does_not_keep_a_new_host_waiting_for_ever() {
    let home = home_with(Mock::new("notes"));
    let engine = home.serve();
    engine.signal(Signal::STOP);

    assert_unharmed(&home.host());
}

#[test]
fn a_shim_of_another_version_is_refused_and_the_engine_serves_on() {
    let home = home_with(Mock::new("notes"));
    let engine = home.serve();
    let host = home.host();

    for (method, command) in [
        ("mcp-router/0", "attach"),
        ("mcp-router/1", "teleport"),
        ("mcp-router/2", "guard"),
    ] {
        let mut socket =
            UnixStream::connect(procfs::listening_socket(engine.pid()).unwrap()).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        writeln!(
            socket,
            "{}",
            json!({"jsonrpc": "2.0", "id": 0, "method": method, "params": {"command": command}})
        )
        .unwrap();
        let answer: Value = serde_json::from_reader(socket).unwrap();
        assert!(
            answer["error"]["message"]
                .as_str()
                .unwrap()
                .contains(env!("CARGO_PKG_VERSION"))
        );
    }
    assert_unharmed(&host);
}

#[test]
fn a_shim_of_the_first_release_is_served_in_its_workspace() {
    let notes = Mock::new("notes").probes(&["whoami"]);
    let home = home_with(notes.with("inWorkspace", json!(true)));
    let (engine, folder) = (home.serve(), home.make_folder("project"));
    let mut socket = UnixStream::connect(procfs::listening_socket(engine.pid()).unwrap()).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut lines = BufReader::new(socket.try_clone().unwrap()).lines();
    let mut ask = |method: &str, params: Value| {
        let request = json!({"jsonrpc": "2.0", "id": 0, "method": method, "params": params});
        writeln!(socket, "{request}").unwrap();
        serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap()["result"].take()
    };

    ask(
        "mcp-router/1",
        json!({"command": "attach", "workspaceFolders": [folder]}),
    );
    ask("initialize", json!({"capabilities": {}}));
    let seen = ask("tools/call", json!({"name": "notes__whoami"}));
    assert_eq!(seen["structuredContent"]["cwd"], json!(folder));
}

#[test]
fn an_engine_whose_binary_is_gone_still_starts_and_ends_backends() {
    let home = Home::new();
    let installed = home.path().join("mcp-router");
    // Copied by another process: a file that this one had open for writing might be busy to `exec`.
    home.finish(
        home.command("cp").arg(binary("mcp-router")).arg(&installed),
        "",
    )
    .success();
    let mut engine = home.start_engine(home.command(&installed).arg("serve"));
    std::fs::remove_file(installed).unwrap();

    home.add(Mock::new("notes").quirk(Quirk::Stubborn));
    home.host().call_until_ok("notes__echo", json!({}));
    engine.kill();
    wait_until("no process is left", || home.processes().is_empty());
}
