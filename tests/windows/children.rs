//! Starting servers, also through `.cmd` launchers, and ending them with all that they started.

use mcp_router_testkit::{Home, Mock, Quirk, Value, binary, json, procfs, wait_until};

use crate::whoami;

/// An entry that starts the mock through `npx`. As in Node.js's folder, that is a script for `sh`,
/// and `npx.cmd` lies beside it.
fn through_npx(home: &mut Home, mock: Mock) -> Value {
    let mut entry = home.entry(mock);
    let script = format!(
        "@ECHO OFF\r\n\"{}\" %*\r\n",
        binary("mock-server").display()
    );
    home.write(r"Program Files\nodejs\npx.cmd", script);
    let sh = home.write(r"Program Files\nodejs\npx", "#!/bin/sh\n");
    home.set_env("Path", sh.parent().unwrap().to_str().unwrap());
    entry["command"] = "npx".into();
    entry
}

fn clingy(name: &str) -> Mock {
    let mock = Mock::new(name).quirk(Quirk::Stubborn);
    mock.quirk(Quirk::LeavesChild)
}

fn home_with_clingy_servers() -> Home {
    let mut home = Home::new();
    home.add(clingy("direct"));
    let launched = through_npx(&mut home, clingy("launched"));
    home.add_entry(launched);
    home
}

fn nothing_is_left_after(home: &Home, end: impl FnOnce()) {
    let family = |server| {
        let event = home.wait_for_event(server, "child");
        ["pid", "data"].map(|key| u32::try_from(event[key].as_u64().unwrap()).unwrap())
    };
    let pids = ["direct", "launched"].map(family).concat();
    assert!(pids.iter().copied().all(procfs::is_alive));
    end();
    wait_until("every process has ended", || {
        !pids.iter().copied().any(procfs::is_alive)
    });
}

#[test]
fn they_end_when_the_host_closes_the_input() {
    let home = home_with_clingy_servers();
    let host = home.host().settled();
    nothing_is_left_after(&home, || host.close());
    assert_eq!(home.events("direct", "end").len(), 1);
}

#[test]
fn they_end_when_the_router_is_killed() {
    let home = home_with_clingy_servers();
    let mut host = home.host().settled();
    nothing_is_left_after(&home, || host.process.kill());
}

#[test]
fn they_end_when_they_leave_the_file() {
    let home = home_with_clingy_servers();
    let _engine = home.serve();
    let _host = home.host().settled();
    nothing_is_left_after(&home, || home.set("backends", json!([])));
}

#[test]
fn arguments_stay_text_directly_and_through_a_cmd_launcher() {
    // No `%`: Wine's cmd does not follow the way in which Rust escapes it.
    let args = json!([
        "two words",
        "",
        r#"{"say": "hi there"}"#,
        "https://example.com/?a=1&b=2",
        r#"" & echo ran > ran.txt & ""#,
        "a|b<c>d^e(f)!g!",
        r"C:\a folder\",
        "Zoë",
    ]);
    let mock = |name| {
        Mock::new(name)
            .probes(&["whoami"])
            .with("args", args.clone())
    };
    let mut home = Home::new();
    home.add(mock("direct"));
    let launched = through_npx(&mut home, mock("launched"));
    home.add_entry(launched);
    let host = home.host();
    for server in ["direct", "launched"] {
        assert_eq!(whoami(&host, server)["args"], args, "{server}");
    }
    assert!(!home.path().join("ran.txt").exists());
}

#[test]
fn a_server_gets_the_folders_of_windows_and_variables_in_any_case() {
    let mut home = Home::new();
    home.set_env("ProgramData", r"C:\ProgramData");
    home.set_env("Hub_Token", "planted-71c0de-token");
    let env = json!({"DATA": "${env:programdata}", "MINE": "${env:HUB_TOKEN}"});
    home.add(Mock::new("naming").probes(&["whoami"]).with("env", env));
    home.add(Mock::new("other").probes(&["whoami"]));
    let host = home.host();
    let [naming, other] = ["naming", "other"].map(|server| whoami(&host, server)["env"].take());
    assert_eq!(naming["MINE"], "planted-71c0de-token");
    assert_eq!(other["PROGRAMDATA"], naming["DATA"]);
    assert!(!other.to_string().contains("planted"), "{other}");
}

#[test]
fn a_server_with_a_sandbox_is_refused() {
    let home = Home::new();
    home.add(Mock::new("confined").with("sandbox", json!({})));
    let failure = home.host().call("confined__echo", json!({})).failure();
    assert!(failure.contains("sandbox"), "{failure}");
    assert!(home.starts("confined").is_empty());
}
