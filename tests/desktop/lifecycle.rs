//! How the app starts, stays and ends.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixStream;

use mcp_router_testkit::{Client, Home, Mock, json, procfs, stays, wait_for, wait_until};

use crate::rig::Desktop;

#[test]
fn a_second_launch_opens_the_window_of_the_first() {
    let home = Home::new();
    let desktop = Desktop::new(&home);
    let first = desktop.start_hidden();

    home.finish(&mut desktop.app(&["--hidden"]), "").success();
    stays("there is no window", || !desktop.has_window());
    home.finish(&mut desktop.app(&[]), "").success();
    wait_until("the window opens", || desktop.has_window());
    assert!(first.is_running());
}

#[test]
fn closing_the_window_leaves_the_app_running() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let desktop = Desktop::new(&home);
    let (mut app, window) = desktop.open();
    window.sees("Running");

    window.close();
    stays("the app runs", || app.is_running());
    assert_eq!(
        home.host()
            .call("notes__echo", json!({"text": "hi"}))
            .text(),
        "hi"
    );
    assert_eq!(home.starts("notes").len(), 1);

    desktop.tray(app.pid()).click("Open");
    window.switch_to("MCP Router");
    window.sees("notes");
    assert!(app.terminate().success());
    assert!(home.running("notes").is_empty());
}

#[test]
fn servers_get_the_login_shells_path_and_variables() {
    let home = Home::new();
    let mut entry = home.entry(Mock::new("notes").probes(&["whoami"]));
    let only_in_profile = home.make_folder("tools").join("notes-server");
    symlink(entry["command"].as_str().unwrap(), only_in_profile).unwrap();
    home.write(
        ".profile",
        "echo hello\nexport PATH=$HOME/tools:$PATH TEAM=blue\n",
    );
    entry["command"] = json!("notes-server");
    entry["env"] = json!({"CREW": "${env:TEAM}"});
    home.add_entry(entry);
    let desktop = Desktop::new(&home);
    let _app = desktop.start_hidden();

    let seen = home.host().call("notes__whoami", json!({})).structured();
    assert_eq!(seen["env"]["CREW"], "blue");
}

#[test]
fn a_host_launches_the_app_hidden_and_the_app_outlives_it() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let desktop = Desktop::new(&home);
    let mut shim = home.router(&["--launch-app"]);
    let host = home.launch(shim.env("DISPLAY", &desktop.display), Client::new());
    assert!(host.call("notes__echo", json!({"text": "hi"})).is_ok());

    let app = wait_for("the app listens", || {
        home.processes().into_iter().find(|&pid| {
            procfs::command_line(pid).contains("mcp-router-tray")
                && procfs::listening_socket(pid).is_some()
        })
    });
    desktop.tray(app).sees("notes: R");
    drop(host);
    stays("the app runs, with no window", || {
        procfs::is_alive(app) && !desktop.has_window()
    });
}

#[test]
fn hosts_attach_while_the_app_still_waits_for_the_login_shell() {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["whoami"]));
    // It ends only once a host is attached, and is otherwise given up on.
    home.write(
        ".profile",
        "until [ -e $HOME/attached ]; do sleep 0.05; done\nexport TEAM=blue\n",
    );
    let desktop = Desktop::new(&home);
    let app = home.start_engine(&mut desktop.app(&["--hidden"]));

    let mut socket = UnixStream::connect(procfs::listening_socket(app.pid()).unwrap()).unwrap();
    let attach = json!({"jsonrpc": "2.0", "id": 0, "method": "mcp-router/1", "params": {"command": "attach"}});
    writeln!(socket, "{attach}").unwrap();
    let answer = BufReader::new(socket).lines().next().unwrap().unwrap();
    assert!(answer.contains("result"), "{answer}");
    home.write("attached", "");

    let seen = home.host().call("notes__whoami", json!({})).structured();
    assert_eq!(seen["env"]["TEAM"], "blue");
}

#[test]
fn without_a_panel_a_hidden_start_opens_the_window() {
    let home = Home::new();
    let desktop = Desktop::without_panel(&home);
    let _app = desktop.start_hidden();
    wait_until("the window opens", || desktop.has_window());
}

#[test]
fn what_keeps_it_from_starting_is_named() {
    let home = Home::new();
    let desktop = Desktop::new(&home);

    let headless = home.finish(desktop.app(&[]).env_remove("DISPLAY"), "");
    assert_eq!(headless.code, Some(1));
    assert!(headless.stderr.contains("mcp-router serve"));

    let _engine = home.serve();
    let second = home.finish(&mut desktop.app(&["--hidden"]), "");
    assert_eq!(second.code, Some(1));
    assert!(second.stderr.contains("router.json"), "{second:?}");
}
