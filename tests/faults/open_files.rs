//! A low soft limit on open files, as macOS sets.

use std::process::Command;

use mcp_router_testkit::{Client, Home, Host, Mock, binary, json};

const SOFT_LIMIT: &str = "64";
/// They take six descriptors each.
const SERVERS: usize = 16;

fn limited(home: &Home, args: &[&str]) -> Command {
    let mut command = home.command("sh");
    let script = format!(r#"ulimit -S -n {SOFT_LIMIT} && exec "$0" "$@""#);
    command.args(["-c", &script]).arg(binary("mcp-router"));
    command.args(args);
    command
}

fn assert_all_run_under_the_old_limit(host: &Host) {
    for number in 0..SERVERS {
        let server = host.call(&format!("server{number}__whoami"), json!({}));
        let limits = format!("/proc/{}/limits", server.structured()["pid"]);
        let limits = std::fs::read_to_string(limits).unwrap();
        let files = limits.split("Max open files").nth(1).unwrap();
        assert_eq!(files.split_whitespace().next(), Some(SOFT_LIMIT));
    }
}

#[test]
fn more_servers_start_than_the_limit_allows_and_each_gets_that_limit() {
    let home = Home::new();
    (0..SERVERS)
        .for_each(|number| home.add(Mock::new(&format!("server{number}")).probes(&["whoami"])));

    assert_all_run_under_the_old_limit(&home.launch(&mut limited(&home, &[]), Client::new()));
    let _engine = home.start_engine(&mut limited(&home, &["serve"]));
    assert_all_run_under_the_old_limit(&home.host());
}
