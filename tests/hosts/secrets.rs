//! Secrets in a real keyring, from `secret set` to a running server.

use mcp_router_testkit::wait_until;

use crate::*;

fn add_hub(home: &Home) {
    home.add(
        Mock::new("hub")
            .probes(&["whoami", "crash"])
            .with("env", json!({"VALUE": "${keyring:hub}"})),
    );
    home.add(Mock::new("plain"));
}

fn value_in_hub(host: &Host) -> Value {
    host.call_until_ok("hub__whoami", json!({})).structured()["env"]["VALUE"].clone()
}

#[test]
fn a_secret_is_set_listed_and_removed_and_never_shown() {
    let home = Home::new();
    let _keyring = home.keyring();
    add_hub(&home);
    set_secret(&home, "hub", TOKEN);
    set_secret(&home, "spare", TOKEN);
    assert_eq!(
        home.run(&["secret", "list"]).stdout,
        "hub\tused by hub\nspare\n"
    );

    home.run(&["secret", "rm", "hub"]).success();
    assert_says(
        &home.run(&["secret", "rm", "hub"]),
        1,
        &["no secret called hub"],
    );
    assert_says(&home.run(&["check"]), 1, &["mcp-router secret set hub"]);
    assert_says(
        &home.run(&["secret", "set", "hub", TOKEN]),
        2,
        &["standard input"],
    );
    assert_says(
        &home.run_with_input(&["secret", "set", "hub"], "\n"),
        1,
        &["must not be empty"],
    );
    assert_nowhere(&home, TOKEN);
}

#[test]
fn replacing_a_secret_restarts_only_its_servers() {
    let home = Home::new();
    let _keyring = home.keyring();
    add_hub(&home);
    set_secret(&home, "hub", TOKEN);
    let host = home.host().settled();
    assert_eq!(value_in_hub(&host), TOKEN);

    // Longer than one entry of the Windows keyring, and of several lines, as a private key is.
    let long = format!("first line\n{}", "é".repeat(3000));
    set_secret(&home, "hub", &long);

    wait_until("the server has the new value", || {
        value_in_hub(&host) == long
    });
    assert_eq!(home.starts("plain").len(), 1);
}

#[test]
fn a_locked_keyring_holds_up_only_its_servers_and_is_tried_again() {
    let home = Home::new();
    let mut keyring = home.keyring();
    add_hub(&home);
    set_secret(&home, "hub", TOKEN);
    keyring.lock();

    let host = home.host();
    assert_eq!(host.call("plain__echo", json!({"text": "hi"})).text(), "hi");
    let failure = host.call("hub__whoami", json!({})).failure();
    assert!(failure.contains("keyring is locked"), "{failure}");

    keyring.unlock();
    assert_eq!(value_in_hub(&host), TOKEN);
}

#[test]
fn an_absent_keyring_points_to_the_alternatives_and_stores_nothing() {
    let home = Home::new();
    let _bus = home.bus();
    assert_says(
        &home.run_with_input(&["secret", "set", "hub"], TOKEN),
        1,
        &["${env:NAME}", "envFile"],
    );
    assert_nowhere(&home, TOKEN);
}

#[test]
fn a_server_that_prints_its_token_has_it_masked() {
    let mut home = Home::new();
    home.set_env("MCP_ROUTER_DEBUG", "1");
    let _keyring = home.keyring();
    add_hub(&home);
    set_secret(&home, "hub", TOKEN);
    let _engine = home.serve();

    let failure = home
        .host()
        .call("hub__crash", json!({"text": format!("bad token {TOKEN}")}))
        .failure();

    assert!(failure.contains("bad token [secret]"), "{failure}");
    home.run(&["status", "--json"]).success();
    assert_nowhere(&home, TOKEN);
}

#[test]
fn a_variable_that_one_server_names_is_kept_from_the_others() {
    let mut home = Home::new();
    home.set_env("HUB_CODE", TOKEN);
    home.add(
        Mock::new("hub")
            .probes(&["whoami"])
            .with("env", json!({"VALUE": "${env:HUB_CODE}"})),
    );
    home.add(Mock::new("other").probes(&["whoami"]));
    let host = home.host();
    assert_eq!(value_in_hub(&host), TOKEN);
    assert!(
        !host
            .call("other__whoami", json!({}))
            .structured()
            .to_string()
            .contains(TOKEN)
    );
}
