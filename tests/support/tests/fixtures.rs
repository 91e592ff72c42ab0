//! The fixtures that depend on outside programs work without the router, so a failure elsewhere is the router's.

use mcp_router_testkit::{Client, Home, json};

#[test]
fn the_keyring_keeps_a_secret_while_it_is_locked() {
    let home = Home::new();
    let mut keyring = home.keyring();
    let secret_tool =
        |args: &[&str], input| home.finish(home.command("secret-tool").args(args), input);
    secret_tool(&["store", "--label=test", "name", "token"], "value").success();

    keyring.lock();
    assert_eq!(secret_tool(&["lookup", "name", "token"], "").stdout, "");
    keyring.unlock();
    assert_eq!(
        secret_tool(&["lookup", "name", "token"], "").stdout,
        "value"
    );
}

#[test]
fn the_official_client_reaches_a_real_server_on_loopback() {
    let home = Home::new();
    let server = home.everything_over("streamableHttp", 0);
    let listening = format!("0100007F:{:04X} 00000000:0000 0A", server.port);
    assert!(
        std::fs::read_to_string("/proc/net/tcp")
            .unwrap()
            .contains(&listening)
    );

    let client = home.sdk_to(json!({"url": server.url("/mcp")}), Client::new());
    assert_eq!(
        client.call("echo", json!({"message": "hi"})).text(),
        "Echo: hi"
    );
}
