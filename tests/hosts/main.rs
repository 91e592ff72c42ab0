//! Setting up from a terminal, with the real binary, servers and stores of secrets.
#![cfg(target_os = "linux")]

mod add;
mod call;
mod check;
mod connect;
mod disconnect_all;
mod doctor;
mod failed_writes;
mod import;
mod logs;
mod secret_command;
mod secret_file;
mod secrets;
mod switches;

use mcp_router_config::jsonc::Document;
use mcp_router_testkit::{Client, Home, Host, Mock, Output, Value, binary, json};

const CURSOR: &str = ".cursor/mcp.json";
const TOKEN: &str = "planted-71c0de-token";

/// A mock server that tells what it was started with, as an entry of a host's file.
fn entry(home: &Home, mock: Mock) -> Value {
    let mut entry = home.entry(mock.probes(&["whoami"]));
    entry.as_object_mut().unwrap().shift_remove("name");
    entry
}

fn give_cursor(home: &Home, servers: Value) {
    home.write(CURSOR, format!("{:#}\n", json!({ "mcpServers": servers })));
}

fn cursor_servers(home: &Home) -> Value {
    let document = Document::parse(&home.read(CURSOR)).unwrap();
    document.get(&["mcpServers"]).unwrap().clone()
}

fn cursor_names(home: &Home) -> Vec<String> {
    cursor_servers(home)
        .as_object()
        .unwrap()
        .keys()
        .cloned()
        .collect()
}

/// Starts the entry that `connect` wrote, with an engine there so that it launches no app.
fn launch_as_cursor(home: &Home, client: Client) -> Host {
    let entry = &cursor_servers(home)["router"];
    let args = entry["args"]
        .as_array()
        .unwrap()
        .iter()
        .map(|arg| arg.as_str().unwrap());
    home.launch(
        home.command(entry["command"].as_str().unwrap()).args(args),
        client.name("cursor-vscode"),
    )
}

/// Runs `mcp-router` on a pseudo-terminal, at which the user types `typed`.
fn at_terminal(home: &Home, args: &str, typed: &str) -> Output {
    let mut script = home.command("script");
    script.env("ROUTER", binary("mcp-router")).args([
        "-qec",
        &format!("\"$ROUTER\" {args}"),
        "/dev/null",
    ]);
    home.finish(&mut script, typed)
}

fn set_secret(home: &Home, name: &str, value: &str) {
    home.run_with_input(&["secret", "set", name], format!("{value}\r\n"))
        .success();
}

#[track_caller]
fn assert_says(output: &Output, code: i32, phrases: &[&str]) {
    assert_eq!(output.code, Some(code), "{output:?}");
    for phrase in phrases {
        assert!(
            output.text().contains(phrase),
            "no {phrase:?} in {output:?}"
        );
    }
}

#[track_caller]
fn assert_nowhere(home: &Home, token: &str) {
    assert_eq!(home.files_containing(token), [] as [std::path::PathBuf; 0]);
}
