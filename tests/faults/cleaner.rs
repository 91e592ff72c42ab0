//! A cleaner of the temporary folder deletes the shared engine's lock and socket.

use std::fs::{self, File, TryLockError};
use std::os::unix::net::UnixStream;
use std::path::Path;

use mcp_router_testkit::{Home, Mock, Signal, json, procfs, wait_until};

fn home_with_notes() -> Home {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["whoami"]));
    home
}

fn clean(socket: &Path) {
    fs::remove_file(socket).unwrap();
    fs::remove_file(socket.with_extension("lock")).unwrap();
}

/// As 386bcd4 sees it, which knows only the temporary folder.
fn is_served(socket: &Path) -> bool {
    let is_held = |lock: File| matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
    UnixStream::connect(socket).is_ok()
        && File::open(socket.with_extension("lock")).is_ok_and(is_held)
}

#[track_caller]
fn assert_one_shared_engine(home: &Home) {
    let second = home.run(&["serve"]);
    assert_eq!(second.code, Some(1));
    assert!(second.stderr.contains("already"), "{second:?}");
    for host in [home.host(), home.host()] {
        host.call("notes__echo", json!({})).result();
    }
    assert_eq!(home.starts("notes").len(), 1);
}

#[test]
fn the_lock_and_the_socket_come_back_each_time() {
    let home = home_with_notes();
    let mut engine = home.serve();
    let socket = procfs::listening_socket(engine.pid()).unwrap();
    let attached = home.host();

    for deleted in [
        &["sock", "lock"][..],
        &["sock"],
        &["lock"],
        &["lock", "sock"],
    ] {
        fs::remove_dir_all(home.path().join(".cache/mcp-router/engines")).unwrap();
        for extension in deleted {
            fs::remove_file(socket.with_extension(extension)).unwrap();
        }
        wait_until("they are back", || {
            let spares = fs::read_dir(home.path().join(".cache/mcp-router/engines"));
            spares.is_ok_and(|spares| spares.count() == 1)
                && socket.with_extension("lock").exists()
                && UnixStream::connect(&socket).is_ok()
        });
        assert_one_shared_engine(&home);
        assert!(is_served(&socket));
    }
    attached.call("notes__echo", json!({})).result();
    engine.terminate();
    assert!(!socket.exists());
}

#[test]
fn no_second_engine_starts_before_they_are_back() {
    let home = home_with_notes();
    let engine = home.serve();
    let socket = procfs::listening_socket(engine.pid()).unwrap();

    engine.signal(Signal::STOP);
    wait_until("it has stopped", || procfs::is_stopped(engine.pid()));
    clean(&socket);
    assert_eq!(home.run(&["serve"]).code, Some(1));
    engine.signal(Signal::CONT);
    assert_one_shared_engine(&home);
}

#[test]
fn a_home_too_deep_for_a_socket_still_gets_them_back() {
    let home = home_with_notes();
    let config = home.config_path();
    let mut serve = home.router(&["serve", "-c", config.to_str().unwrap()]);
    let mut engine = home.start_engine(serve.env("HOME", home.make_folder("deep".repeat(30))));
    let socket = procfs::listening_socket(engine.pid()).unwrap();

    clean(&socket);
    wait_until("they are back", || socket.exists());
    assert_one_shared_engine(&home);
    engine.terminate();
}

#[test]
fn an_engine_whose_place_was_taken_leaves_it_alone_and_returns_when_it_is_free() {
    let home = home_with_notes();
    let first = home.serve();
    let socket = procfs::listening_socket(first.pid()).unwrap();
    let server_of_new_host =
        || home.host().call("notes__whoami", json!({})).structured()["pid"].take();
    let first_server = server_of_new_host();
    first.signal(Signal::STOP);
    wait_until("it has stopped", || procfs::is_stopped(first.pid()));
    clean(&socket);
    fs::remove_dir_all(home.path().join(".cache/mcp-router/engines")).unwrap();
    let mut second = home.serve();

    first.signal(Signal::CONT);
    wait_until("the first says so", || first.stderr().contains("its place"));
    assert_ne!(server_of_new_host(), first_server);
    second.terminate();
    wait_until("the first is shared again", || socket.exists());
    assert_eq!(server_of_new_host(), first_server);
}
