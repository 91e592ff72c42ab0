//! A stdio MCP server that does what a [`Mock`] describes: `mock-server FILE [ARGUMENT...]`.

mod methods;
mod probes;
mod server;

use std::io::{BufRead, stdin};
use std::path::PathBuf;
use std::process::{Command, Stdio, exit};
use std::time::Duration;

use mcp_router_testkit::{Mock, Quirk, Value, json};

use crate::server::Server;

/// Whatever refuses to end does so after this long, in case its test was killed.
const LINGER: Duration = Duration::from_secs(300);
/// In place of the file, where there is no `sleep` program.
const ONLY_SLEEP: &str = "--sleep";
#[cfg(unix)]
const SIGTERM_IGNORED: &str = "MOCK_IGNORES_SIGTERM";

fn main() {
    let file = PathBuf::from(std::env::args_os().nth(1).expect("usage: mock-server FILE"));
    if file.as_os_str() == ONLY_SLEEP {
        return std::thread::sleep(LINGER);
    }
    let mock: Mock = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    #[cfg(unix)]
    if mock.quirks.contains(&Quirk::Stubborn) && std::env::var_os(SIGTERM_IGNORED).is_none() {
        restart_ignoring_sigterm();
    }
    let server: &'static Server = Box::leak(Box::new(Server::new(mock, file)));
    server.log("start", &Value::Null);
    if server.has(Quirk::ExitsAtStart) {
        eprintln!("the licence has expired");
        exit(3);
    }
    if server.has(Quirk::LeavesChild) {
        server.log("child", &json!(abandon_child()));
    }
    if server.has(Quirk::HeldAtStart) {
        server.pass_gate(&server.mock.name);
    }
    for line in stdin().lock().lines().map_while(Result::ok) {
        server.receive(line);
    }
    server.log("end", &Value::Null);
    if server.has(Quirk::Stubborn) {
        std::thread::sleep(LINGER);
    }
}

/// An ignored signal stays ignored across `exec`, which spares this crate an unsafe call.
#[cfg(unix)]
fn restart_ignoring_sigterm() -> ! {
    use std::os::unix::process::CommandExt;

    let mut shell = Command::new("sh");
    shell
        .args(["-c", r#"trap '' TERM; exec "$0" "$@""#])
        .args(std::env::args_os());
    panic!("{}", shell.env(SIGTERM_IGNORED, "1").exec());
}

fn abandon_child() -> u32 {
    let (program, argument) = match cfg!(windows) {
        true => (std::env::current_exe().unwrap(), ONLY_SLEEP.to_owned()),
        false => ("sleep".into(), LINGER.as_secs().to_string()),
    };
    let mut sleep = Command::new(program);
    sleep.arg(argument);
    sleep
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    sleep.spawn().map(|child| child.id()).unwrap()
}
