//! A sandbox that is wrong, or cannot be enforced, keeps its server from starting.

use std::os::unix::fs::symlink;

use mcp_router_engine::Engine;
use mcp_router_engine::config::{Backend, Entry, Environment, Paths};
use mcp_router_testkit::{Home, Mock, Value, json, wait_until};

use super::{HINT, home_with_landlock, run, shell};

#[test]
fn check_names_each_mistake_and_no_such_server_starts() {
    let home = Home::new();
    let boxed = |sandbox| home.entry(Mock::new("boxed").with("sandbox", sandbox));
    let cases = [
        (boxed(json!({"netwrok": false})), "did you mean \"network\""),
        (boxed(json!({"network": "no"})), "true or false"),
        (boxed(json!(true)), "must be an object"),
        (boxed(json!([])), "must be an object"),
        (boxed(json!({"read": ["~"]})), "whole home folder"),
        (boxed(json!({"write": ["/"]})), "whole home folder"),
        (boxed(json!({"write": ["~/none"]})), "does not exist"),
        (boxed(json!({"read": ["${env:UNSET?}"]})), "does not exist"),
        (boxed(json!({"read": ["${keyring:a}"]})), "from the keyring"),
        (
            home.entry(Mock::new("boxed").with("sandbx", json!({}))),
            "did you mean \"sandbox\"",
        ),
        (
            json!({"name": "boxed", "url": "http://127.0.0.1:9", "sandbox": {}}),
            "hosted server",
        ),
        (
            json!({"name": "boxed", "command": "docker run x", "sandbox": {}}),
            "what docker runs",
        ),
    ];
    for (entry, reason) in cases {
        home.add_entry(entry);
        let checked = home.run(&["check"]);
        assert!(
            checked.code != Some(0) && checked.text().contains(reason),
            "{reason}: {}",
            checked.text()
        );
        assert!(!home.host().call("boxed__echo", json!({})).is_ok());
    }
    assert!(home.starts("boxed").is_empty());

    home.write_config(r#"{"mcpServers": {"a": {"command": "sh", "sandbox": {"network": false, "network": true}}}}"#);
    let checked = home.run(&["check"]);
    assert!(checked.code != Some(0) && checked.text().contains("more than once"));
}

#[test]
fn a_running_server_is_confined_as_soon_as_its_entry_says_so() {
    let home = Home::new();
    home.write("diary.txt", "made up");
    home.add(Mock::new("boxed").probes(&["run"]));
    let host = home.host();
    assert_eq!(run(&host, "boxed", "cat ~/diary.txt").text(), "made up");
    home.add(shell("boxed", json!({})));
    wait_until("it is confined", || {
        run(&host, "boxed", "cat ~/diary.txt")
            .to_string()
            .contains(HINT)
    });
    home.add(shell("boxed", json!({"netwrok": false})));
    wait_until("it has stopped", || !run(&host, "boxed", "true").is_ok());
}

#[test]
fn the_home_folder_is_no_workspace_for_it() {
    let home = Home::new();
    home.add(shell("boxed", json!({"write": ["${workspaceFolder}"]})));
    let host = home.host_in(home.path());
    let failure = run(&host, "boxed", "true").failure();
    assert!(failure.contains("whole home folder"), "{failure}");
    assert!(home.starts("boxed").is_empty());
}

/// Why a program that embeds the engine cannot start the entry.
fn refusal(home: &Home, variables: &[(&str, &str)], entry: Value) -> String {
    let variables = variables
        .iter()
        .map(|&(name, value)| (name.to_owned(), value.to_owned()));
    let builder = Engine::builder(Paths::rooted_in(home.make_folder("embedded")))
        .environment(Environment::new(home.path(), variables));
    home.write("embedded/router.json", r#"{"semanticThreshold": 0}"#);
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let engine = builder.start().await.unwrap();
        let tested = engine
            .test_entry(Entry::from_json("boxed", &entry).unwrap())
            .await;
        engine.shutdown().await;
        tested.unwrap_err().message
    })
}

#[test]
fn a_program_that_embeds_the_engine_enforces_it_or_refuses() {
    let home = home_with_landlock("99");
    let boxed = |sandbox| home.entry(shell("boxed", sandbox));
    assert!(Backend::from_entry("boxed", &boxed(json!({}))).is_err());

    let diary = home.write("diary.txt", "made up");
    let reader = json!({"command": "/bin/cat", "args": [diary], "sandbox": {}});
    let message = refusal(&home, &[], reader);
    assert!(
        message.contains(HINT) && !message.contains("made up"),
        "{message}"
    );

    let old_kernel = [("MCP_ROUTER_MAX_LANDLOCK", "8"), ("PATH", "/nowhere")];
    let message = refusal(&home, &old_kernel, boxed(json!({})));
    assert!(
        message.contains("install the package bubblewrap"),
        "{message}"
    );

    let bus = format!("unix:path={}/bus", home.make_folder("run").display());
    symlink(
        home.make_folder(".ssh"),
        home.make_folder("shop").join("out"),
    )
    .unwrap();
    for (sandbox, reason) in [
        (json!({"read": ["~/embedded"]}), "the router's own files"),
        (
            json!({"read": ["~/embedded/router.json"]}),
            "the router's configuration",
        ),
        (json!({"read": ["~/run"]}), "the keyring"),
        (
            json!({"write": ["~/shop"], "read": ["~/shop/out"]}),
            "a link that leads out of",
        ),
    ] {
        let message = refusal(&home, &[("DBUS_SESSION_BUS_ADDRESS", &bus)], boxed(sandbox));
        assert!(message.contains(reason), "{message}");
    }
    assert!(home.starts("boxed").is_empty());
}
