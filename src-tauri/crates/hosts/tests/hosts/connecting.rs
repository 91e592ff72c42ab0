//! Adding, repairing and removing the router's entry.

use serde_json::json;

use crate::*;

#[test]
fn every_host_connects_and_disconnects_from_nothing() {
    assert_eq!(
        HOSTS.each_ref().map(|host| host.id),
        mcp_router_config::HOST_IDS
    );
    let ids: Vec<_> = Host::all().map(|host| host.id).collect();
    assert_eq!(ids, mcp_router_config::ALL_HOST_IDS);
    let home = Home::new();
    for host in Host::all() {
        assert_eq!(Host::for_client(host.id), Some(host));
        assert_eq!(Host::for_client(host.name), Some(host));
        assert!(!home.state(host.id).installed, "{}", host.id);
        assert!(home.hosts.connect(host.id).unwrap());
        assert!(!home.hosts.connect(host.id).unwrap());
        let state = home.state(host.id);
        assert_eq!(
            (state.installed, state.connection, state.servers),
            (true, Connection::Connected, 0)
        );
        assert!(home.hosts.disconnect(host.id, false).unwrap().was_connected);
        assert_eq!(home.state(host.id).connection, Connection::None);
    }
    assert!(home.config.path().exists());
}

#[test]
fn a_round_trip_leaves_every_byte() {
    let json = "\u{feff}{\r\n\t\"mcpServers\": { // mine\r\n\t\t\"é\": {\"command\":\"x\"} // last\r\n\t}, \"n\": 1.50\r\n}";
    let toml = "\u{feff}# mine\r\nmodel  = 'm'\n\r\n[mcp_servers.a] # first\r\ncommand = \"x\"\r\n\r\n[other]\r\nn = 1_0";
    let inline = "mcp_servers = { a = { command = \"x\" } }\n";
    for (id, file, text) in [
        ("cursor", CURSOR, json),
        ("codex", ".codex/config.toml", toml),
        ("codex", ".codex/config.toml", inline),
    ] {
        let home = Home::new();
        home.write(file, text);
        home.hosts.connect(id).unwrap();
        assert_eq!(
            (home.state(id).connection, home.state(id).servers),
            (Connection::Connected, 1)
        );
        home.hosts.disconnect(id, false).unwrap();
        assert_eq!(home.read(file), text);
    }
}

#[test]
fn a_file_that_cannot_take_the_entry_is_left_alone() {
    for (id, file, text, code) in [
        (
            "cursor",
            CURSOR,
            r#"{"mcpServers": {"a": hunter2"#,
            "host_file_invalid",
        ),
        (
            "cursor",
            CURSOR,
            r#"{"mcpServers": ["hunter2"]}"#,
            "host_file_invalid",
        ),
        (
            "cursor",
            CURSOR,
            r#"{"mcpServers": {"router": {"command": "wifi"}}}"#,
            "host_entry_taken",
        ),
        (
            "codex",
            ".codex/config.toml",
            "key = \"hunter2",
            "host_file_invalid",
        ),
    ] {
        let home = Home::new();
        home.write(file, text);
        let error = home.hosts.connect(id).unwrap_err();
        assert_eq!(error.code(), code);
        assert!(
            error.to_string().contains(file) && !error.to_string().contains("hunter2"),
            "{error}"
        );
        home.hosts.disconnect(id, false).ok();
        assert_eq!(home.read(file), text);
    }
}

#[test]
fn a_moved_program_is_noticed_and_repaired_with_its_hook() {
    let mut home = Home::new();
    let old = home.path("my apps/mcp-router");
    home.write(
        CURSOR,
        json!({"mcpServers": {"router": {"command": old, "env": {"A": "1"}, "disabled": true}}}),
    );
    home.hosts.set_hook("cursor", true).unwrap();
    std::fs::remove_file(old).unwrap();
    home.hosts = installed_at(
        &Paths::rooted_in(&home.folder),
        &home.keyring,
        "new/mcp-router",
    );
    assert_eq!(home.state("cursor").connection, Connection::Moved);

    home.hosts.connect("cursor").unwrap();

    let args = json!(["-c", home.config.path(), "--launch-app"]);
    assert_eq!(
        home.json(CURSOR)["mcpServers"]["router"],
        json!({"command": home.path("new/mcp-router"), "env": {"A": "1"}, "args": args})
    );
    assert!(!home.read(".cursor/hooks.json").contains("my apps"));
}

#[test]
fn a_repair_keeps_the_entrys_profile() {
    let home = Home::new();
    let gone = home.path("gone/mcp-router");
    for (entry, kept) in [
        (
            json!({"command": gone, "args": ["--profile", "work", "-d"]}),
            json!(["--profile", "work"]),
        ),
        (
            json!({"command": gone, "args": ["--profile=work"]}),
            json!(["--profile=work"]),
        ),
        (
            json!({"command": "mcp-router --profile 'my work'"}),
            json!(["--profile", "my work"]),
        ),
    ] {
        home.write(CURSOR, json!({"mcpServers": {"router": entry}}));
        home.hosts.connect("cursor").unwrap();
        let args = home.json(CURSOR)["mcpServers"]["router"]["args"].take();
        assert_eq!(json!(args.as_array().unwrap()[3..]), kept);
    }
}

#[test]
fn an_entry_for_another_config_does_not_count_as_connected() {
    let home = Home::new();
    home.write(
        CURSOR,
        json!({"mcpServers": {"router": {"command": "mcp-router -c /elsewhere.json"}}}),
    );
    assert_eq!(home.state("cursor").connection, Connection::OtherConfig);
}
