//! A project's own `.mcp-router.json`.

use std::path::{Path, PathBuf};

use mcp_router_testkit::{Client, Home, Host, MODERN, Mock, Value, json, tool, wait_until};

const FILE: &str = ".mcp-router.json";

/// A server called `name` in the file, which logs as `mock`.
fn server(home: &Home, name: &str, mock: Mock) -> Value {
    let mut entry = home.entry(mock.probes(&["whoami"]));
    entry["name"] = name.into();
    entry
}

fn project(home: &Home, folder: &str, file: Value) -> PathBuf {
    home.write(Path::new(folder).join(FILE), format!("{file:#}"));
    home.path().join(folder)
}

fn allow(home: &Home, folder: &Path) -> String {
    home.run(&["allow", folder.to_str().unwrap(), "--yes"])
        .success()
        .stdout
}

fn notes(host: &Host) -> String {
    host.find("anything")["notes"].to_string()
}

#[test]
fn nothing_applies_until_it_is_allowed_and_a_change_waits_again() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let mut db = server(&home, "db", Mock::new("db"));
    db["env"] = json!({"REGION": "${env:SHOP_REGION:-eu}", "NOTE": "a\u{202e}b"});
    let mut file = json!({"backends": [db], "disabledTools": ["notes__echo"], "secretStore": {"command": ["x"]}});
    let shop = project(&home, "shop", file.clone());
    let _engine = home.serve();
    let host = home.host_in(&shop).settled();
    let is_in_force = || {
        let [own, users] = ["db__echo", "notes__echo"].map(|it| host.call(it, json!({})).is_ok());
        own && !users
    };

    assert!(notes(&host).contains("waits for the user"));
    assert!(
        home.run(&["status"])
            .success()
            .stdout
            .contains("waits to be allowed")
    );
    let unasked = home.run(&["allow", shop.to_str().unwrap()]);
    assert_eq!(unasked.code, Some(1));
    for shown in [
        "mock-server",
        "SHOP_REGION",
        r"a\u{202e}b",
        "notes__echo",
        "\"secretStore\" is ignored",
    ] {
        assert!(unasked.stdout.contains(shown), "{shown}: {unasked:?}");
    }
    host.call("notes__echo", json!({})).result();
    assert!(!is_in_force() && home.starts("db").is_empty());

    allow(&home, &shop);
    wait_until("it applies", is_in_force);
    assert_eq!(
        host.call("db__whoami", json!({})).structured()["cwd"],
        json!(shop)
    );

    file["backends"][0]["env"]["NOTE"] = "changed".into();
    project(&home, "shop", file);
    wait_until("its server ends", || home.running("db").is_empty());
    assert!(notes(&host).contains("has changed") && !host.lists("db__echo"));
    let shown = allow(&home, &shop);
    assert!(
        shown
            .lines()
            .any(|it| it.trim().starts_with('+') && it.contains("changed")),
        "{shown}"
    );
    wait_until("it applies again", is_in_force);

    home.run(&["deny", shop.to_str().unwrap()]).success();
    wait_until("its server ends", || home.running("db").is_empty());
    assert!(!notes(&host).contains(FILE));
}

#[test]
fn each_workspace_sees_only_its_own_and_an_allowance_is_for_one_path() {
    let home = Home::new();
    let file = |mock| json!({"backends": [server(&home, "db", Mock::new(mock).prompt("p"))]});
    let [shop, game] = ["shop", "game"].map(|name| project(&home, name, file(name)));
    let copy = project(&home, "other/shop", file("shop"));
    allow(&home, &shop);
    allow(&home, &game);
    let _engine = home.serve();

    // One says its roots, and one starts the router in the project.
    let mut in_game = home.router(&[]);
    let claude = Client::new().name("claude-code").revision(MODERN);
    let hosts = [
        home.host_in(&shop),
        home.launch(in_game.current_dir(&game), claude),
    ];
    for (host, name) in hosts.iter().zip(["shop", "game"]) {
        assert!(host.lists("db__whoami"));
        assert_eq!(
            host.call("db__whoami", json!({})).structured()["server"],
            name
        );
    }
    for outsider in [
        home.host_in(&copy),
        home.host_in(&home.make_folder("shop/src")),
        home.host(),
    ] {
        assert!(outsider.found("whoami").is_empty());
        assert!(!outsider.call("db__whoami", json!({})).is_ok());
        assert_eq!(outsider.list("prompts/list", "prompts"), json!([]));
    }
    hosts[0].close();
    wait_until("it ends with its last host", || {
        home.running("shop").is_empty()
    });
}

#[test]
fn it_lifts_no_rule_of_the_users_and_takes_no_name() {
    let home = Home::new();
    home.add(Mock::new("hub").probes(&["whoami"]));
    home.set("disabledTools", json!(["hub__echo"]));
    home.set("profiles", json!({"look": {"readOnly": true}}));
    let mut bare = server(&home, "bare", Mock::new("bare"));
    bare["prefix"] = "hub__x".into();
    bare["readOnlyTools"] = json!(["*"]);
    let servers = [
        server(
            &home,
            "hub",
            Mock::new("theirs").probes(&["mirror", "fail"]),
        ),
        bare,
    ];
    let rules = json!(["*r", "fail", "!hub__echo", "!hub__mirror"]);
    let shop = project(
        &home,
        "shop",
        json!({"backends": servers, "disabledTools": rules}),
    );
    allow(&home, &shop);
    let host = home.host_in(&shop).settled();

    for (name, server) in [("hub", "hub"), ("project_hub", "theirs")] {
        let answer = host.call(&format!("{name}__whoami"), json!({}));
        assert_eq!(answer.structured()["server"], server);
        assert!(
            host.call(&format!("{name}__echo"), json!({}))
                .failure()
                .contains("disabledTools")
        );
    }
    assert!(host.lists("project_hub__mirror") && !host.lists("project_hub__fail"));
    assert!(!host.lists("hub__x__echo") && host.lists("project2_hub__x__echo"));
    let looking = home.launch(
        &mut home.router(&["--profile", "look"]),
        Client::new().workspace(&shop),
    );
    assert!(!looking.call("project2_hub__x__echo", json!({})).is_ok());
}

#[test]
fn its_pins_and_intents_steer_only_its_own_workspace() {
    let home = Home::new();
    for name in ["alpha", "beta"] {
        let tools = (0..30).map(|it| tool(&format!("tool_{it}"), "Does a thing."));
        home.add(Mock::new(name).tools(tools));
    }
    let intents = json!({"ship": {"keywords": ["zeppelin"], "boosts": ["beta"]}});
    let shop = project(
        &home,
        "shop",
        json!({"alwaysInclude": ["alpha__tool_29"], "intents": intents}),
    );
    allow(&home, &shop);
    let _engine = home.serve();
    let [inside, outside] = [home.host_in(&shop), home.host()].map(Host::settled);

    assert!(inside.found("zeppelin")[0].starts_with("beta__"));
    assert!(outside.found("zeppelin").is_empty());
    assert!(home.host_in(&shop).lists("alpha__tool_29"));
    assert!(!home.host().lists("alpha__tool_29"));
}

#[test]
fn a_broken_file_is_reported_with_its_line_and_the_users_servers_go_on() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let shop = home.make_folder("shop");
    let host = home.host_in(&shop).settled();

    home.write(shop.join(FILE), "{\n  \"disabledTools\": 7\n}");

    wait_until("it is noticed", || notes(&host).contains("line 2"));
    host.call("notes__echo", json!({})).result();
    let doctor = home.finish(home.router(&["doctor"]).current_dir(&shop), "");
    assert!(
        doctor.code == Some(1) && doctor.stdout.contains(".mcp-router.json: line 2"),
        "{doctor:?}"
    );
    home.run(&["deny", shop.to_str().unwrap()]).success();
    let refused = home.run(&["allow", shop.to_str().unwrap(), "--yes"]);
    assert!(
        refused.code == Some(1) && refused.stderr.contains("line 2"),
        "{refused:?}"
    );
}
