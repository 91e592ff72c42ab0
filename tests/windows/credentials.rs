//! The Credential Manager, whose entries hold 2,560 bytes. It is the user's own, whatever the home.

use mcp_router_testkit::{Home, Mock, json, wait_for};

use crate::authority::{Authority, TOKEN_MARK};
use crate::http::client;
use crate::whoami;

#[test]
fn a_long_sign_in_is_kept_renewed_and_forgotten() {
    let (authority, home) = (Authority::start(), Home::new());
    home.add_entry(json!({"name": "web", "url": authority.server.url()}));
    let mut login = home.spawn(&mut home.router(&["login", "web", "--no-browser"]));
    let url = wait_for("login prints the address", || {
        assert!(login.is_running(), "{}", login.stderr());
        login.stdout().strip_suffix('\n').map(str::to_owned)
    });
    assert!(client().get(url).send().unwrap().status().is_success());
    assert!(login.wait().success(), "{}", login.stderr());

    // Each call is made by a new process, which has only the Credential Manager to go by.
    let call = || home.host().call("web__work", json!({}));
    assert_eq!(call().text(), "done");
    let sent = authority.server.seen("tools/call");
    assert!(sent[0].header("authorization").unwrap().len() > 2560);
    authority.state().access_is_revoked = true;
    for _ in 0..2 {
        assert_eq!(call().text(), "done");
        assert_eq!(authority.refreshes(), 1);
    }
    assert!(home.files_containing(TOKEN_MARK).is_empty());

    home.run(&["login", "web", "--sign-out"]).success();
    assert!(call().failure().contains("mcp-router login"));
}

#[test]
fn a_password_manager_may_be_a_cmd_file() {
    let mut home = Home::new();
    let script = home.write(r"bin\vault.cmd", "@ECHO OFF\r\nECHO value-of-%1\r\n");
    home.set_env("Path", script.parent().unwrap().to_str().unwrap());
    home.set("secretStore", json!({"command": ["vault", "{name}"]}));
    let env = json!({"KEY": "${keyring:hub}"});
    home.add(Mock::new("hub").probes(&["whoami"]).with("env", env));
    assert_eq!(whoami(&home.host(), "hub")["env"]["KEY"], "value-of-hub");
}
