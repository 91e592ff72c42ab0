//! Signing in over SSH: no keyring, and a browser that cannot reach this computer.

use std::io::{BufRead, BufReader, Write};

use mcp_router_testkit::{Home, json, wait_until};
use reqwest::redirect::Policy;

use crate::authority::{Authority, TOKEN_MARK};
use crate::oauth::assert_works;

#[test]
fn a_pasted_address_finishes_a_sign_in_that_goes_into_the_age_file() {
    let (authority, mut home) = (Authority::start(), Home::new());
    home.add_entry(json!({"name": "web", "url": authority.server.url()}));
    home.set("secretStore", json!({"command": ["echo", "{name}"]}));
    let refused = home.run(&["login", "web", "--no-browser"]);
    assert!(refused.code == Some(1) && refused.stderr.contains("read-only"));

    home.set_env("PHRASE", "correct horse");
    home.set(
        "secretStore",
        json!({"file": "~/s.age", "passphraseEnv": "PHRASE"}),
    );
    let state = || home.run(&["status", "--json"]).json()["backends"][0]["state"].clone();
    assert!(
        home.run(&["doctor"])
            .stdout
            .contains("Run: mcp-router login web")
    );
    assert_eq!(state(), "needsSignIn");

    let (mut login, mut input, output) =
        home.spawn_piped(&mut home.router(&["login", "web", "--no-browser"]));
    let url = BufReader::new(output).lines().next().unwrap().unwrap();
    drop(crate::http::client());
    let browser = reqwest::blocking::Client::builder().no_proxy();
    let browser = browser.redirect(Policy::none()).build().unwrap();
    let last_page = browser.get(url).send().unwrap();
    let address = last_page.headers()["location"].to_str().unwrap();
    writeln!(input, "{}", address.replace("state=", "state=x")).unwrap();
    wait_until("it is refused", || login.stderr().contains("That is not"));
    writeln!(input, " {address}\r").unwrap();
    assert!(login.wait().success(), "{}", login.stderr());

    assert_eq!(state(), "waitingForHost");
    assert_works(&home.host());
    assert!(home.files_containing(TOKEN_MARK).is_empty());
}
