//! A private engine on stdio, the shared one on its named pipe, and a changing router.json.

use std::os::windows::fs::OpenOptionsExt;

use mcp_router_testkit::{Client, MODERN, Mock, files_under, json, procfs, wait_until};

use crate::{home_with_notes, whoami};

#[test]
fn text_crosses_stdio_and_the_pipe_unchanged() {
    let home = home_with_notes();
    for _engine in [false, true].into_iter().map(|it| it.then(|| home.serve())) {
        for client in [Client::new(), Client::new().revision(MODERN)] {
            let mut host = home.host_as(client);
            let text = "Zoë 日本語 🦀\r\n\u{1a}";
            assert_eq!(host.call("notes__echo", json!({"text": text})).text(), text);
            let big = host.call("notes__big", json!({"bytes": 1_000_000}));
            assert_eq!(big.text().len(), 1_000_000);
            host.close();
            assert!(host.process.wait().success());
            assert_eq!(host.strays(), [""; 0]);
        }
    }
}

#[test]
fn hosts_share_one_copy_of_a_server_and_outlive_the_engine() {
    let home = home_with_notes();
    let mut engine = home.serve();
    let hosts = [(); 3].map(|()| home.host());
    for host in &hosts {
        assert_eq!(whoami(host, "notes")["pid"], home.starts("notes")[0]);
    }
    assert_eq!(home.run(&["status", "--json"]).json()["running"], true);
    let second = home.run(&["serve"]);
    assert!(second.stderr.contains("already"), "{second:?}");

    engine.kill();
    assert_eq!(procfs::pipe_address(home.path()), None);
    let _next = home.serve();
    for host in &hosts {
        let seen = host.call_until_ok("notes__whoami", json!({})).structured();
        assert_eq!(seen["pid"], home.starts("notes")[1]);
    }
}

#[test]
fn a_changed_file_is_put_into_force() {
    let home = home_with_notes();
    let _engine = home.serve();
    let host = home.host();
    let notes = whoami(&host, "notes")["pid"].take();

    // Only a host that has listed is told of a change.
    assert!(!host.lists("later__echo"));
    home.add(Mock::new("later"));
    host.wait_for("notifications/tools/list_changed");
    wait_until("the new server is listed", || host.lists("later__echo"));
    host.call("later__echo", json!({})).result();

    // As Notepad saves it: in place, with a byte order mark and CR LF.
    let mut config = home.config();
    config["backends"].as_array_mut().unwrap().pop();
    let text = format!("\u{feff}{config:#}\n").replace('\n', "\r\n");
    home.write(home.config_path(), text);
    wait_until("the server has ended", || {
        !procfs::is_alive(home.starts("later")[0])
    });
    assert_eq!(whoami(&host, "notes")["pid"], notes);
}

#[test]
fn an_edit_waits_for_a_program_that_has_the_file_open() {
    const FILE_SHARE_READ: u32 = 1;
    let home = home_with_notes();
    let path = home.config_path();
    let mut options = std::fs::File::options();
    let reader = options.read(true).share_mode(FILE_SHARE_READ).open(&path);

    let mut edit = home.spawn(&mut home.router(&["remove", "notes"]));
    wait_until("the new text is ready", || {
        assert!(edit.is_running(), "{}", edit.stderr());
        let mut files = files_under(path.parent().unwrap()).into_iter();
        files.any(|file| file.to_string_lossy().contains("-draft-"))
    });
    drop(reader.unwrap());
    assert!(edit.wait().success(), "{}", edit.stderr());
    assert_eq!(home.config()["backends"], json!([]));
}
