//! One engine for all hosts, and what hosts do without it.

use std::os::unix::fs::{PermissionsExt, symlink};

use mcp_router_testkit::{Client, Home, Host, Mock, Value, json, procfs, stays, wait_until};

fn home_with_notes() -> Home {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["whoami", "hold", "ask"]));
    home
}

fn backend_pid(host: &Host) -> Value {
    host.call("notes__whoami", json!({})).structured()["pid"].take()
}

#[test]
fn five_hosts_share_one_copy_of_a_server_which_outlives_them() {
    let home = home_with_notes();
    let _engine = home.serve();

    let hosts: Vec<_> = (0..5).map(|_| home.host()).collect();
    let pid = backend_pid(&hosts[0]);
    assert!(hosts.iter().all(|host| backend_pid(host) == pid));
    drop(hosts);
    assert_eq!(backend_pid(&home.host()), pid);
    assert_eq!(home.starts("notes").len(), 1);
}

#[test]
fn the_engine_is_found_by_the_files_real_path_whatever_the_environment() {
    let home = home_with_notes();
    let mut serve = home.router(&["serve"]);
    serve
        .env("XDG_RUNTIME_DIR", home.make_folder("run"))
        .env("TMPDIR", home.make_folder("tmp"));
    let _engine = home.start_engine(&mut serve);
    symlink(home.config_path(), home.path().join("link.json")).unwrap();

    let by_link = home.launch(&mut home.router(&["-c", "link.json"]), Client::new());
    assert_eq!(backend_pid(&by_link), backend_pid(&home.host()));
}

#[test]
fn another_file_gets_another_engine() {
    let home = home_with_notes();
    home.write("other.json", home.read(home.config_path()));
    let _engines = (
        home.serve(),
        home.start_engine(&mut home.router(&["serve", "-c", "other.json"])),
    );

    let other = home.launch(&mut home.router(&["-c", "other.json"]), Client::new());
    assert_ne!(backend_pid(&other), backend_pid(&home.host()));
}

#[test]
fn the_socket_admits_its_owner_only() {
    let home = Home::new();
    let engine = home.serve();
    let socket = procfs::listening_socket(engine.pid()).unwrap();

    let is_private =
        |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o077 == 0;
    assert!(is_private(&socket) || is_private(socket.parent().unwrap()));
}

#[test]
fn engines_that_start_together_end_as_one() {
    let home = home_with_notes();
    let mut engines: Vec<_> = (0..4)
        .map(|_| home.spawn(&mut home.router(&["serve"])))
        .collect();

    wait_until("one is left", || {
        engines.iter().filter(|engine| engine.is_running()).count() == 1
    });
    wait_until("it listens", || {
        engines
            .iter()
            .any(|engine| procfs::listening_socket(engine.pid()).is_some())
    });
    assert_eq!(backend_pid(&home.host()), backend_pid(&home.host()));
    assert_eq!(home.starts("notes").len(), 1);
    for loser in engines.iter_mut().filter(|engine| !engine.is_running()) {
        assert_eq!(loser.wait().code(), Some(1));
        assert!(loser.stderr().contains("already"), "{}", loser.stderr());
    }
}

#[test]
fn a_dead_engines_socket_is_no_obstacle() {
    let home = home_with_notes();
    let mut dead = home.serve();
    let socket = procfs::listening_socket(dead.pid()).unwrap();
    dead.kill();
    assert!(socket.exists());

    assert!(home.host().call("notes__echo", json!({})).is_ok());
    let _engine = home.serve();
    assert_eq!(backend_pid(&home.host()), backend_pid(&home.host()));
}

#[test]
fn when_the_engine_dies_a_call_in_flight_fails_and_the_next_one_works() {
    let home = home_with_notes();
    let mut engine = home.serve();
    let sampled =
        json!({"role": "assistant", "model": "m", "content": {"type": "text", "text": "hi"}});
    let host = home.host_as(Client::new().answers("sampling/createMessage", sampled.clone()));
    let held = host.start_call("notes__hold", json!({"gate": "never"}));
    home.wait_for_event("notes", "tools/call");

    engine.kill();
    assert!(!held.wait().is_ok());
    let asked = host.call("notes__ask", json!({"method": "sampling/createMessage"}));
    assert_eq!(
        asked.structured()["result"],
        sampled,
        "the new engine knows what the host can do"
    );
    assert_eq!(
        home.events("notes", "tools/call").len(),
        2,
        "the failed call is not replayed"
    );
    assert_eq!(host.strays(), [""; 0]);
}

#[test]
fn hosts_attach_to_the_engines_successor() {
    let home = home_with_notes();
    let mut engine = home.serve();
    let hosts = [home.host(), home.host()];
    let before = backend_pid(&hosts[0]);

    assert!(engine.terminate().success());
    let _successor = home.serve();
    assert_ne!(backend_pid(&hosts[0]), before);
    assert_eq!(backend_pid(&hosts[0]), backend_pid(&hosts[1]));
}

#[test]
fn a_private_engine_keeps_its_host_and_takes_no_other() {
    let home = home_with_notes();
    let early = home.host();
    let pid = backend_pid(&early);
    assert_ne!(backend_pid(&home.host()), pid);

    let _engine = home.serve();
    stays("its server is the same", || backend_pid(&early) == pid);
}
