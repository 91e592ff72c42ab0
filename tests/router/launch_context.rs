//! A server behind the router starts in the folder, and with the variables, that its host would have given it.

use std::os::unix::fs::symlink;
use std::path::Path;

use mcp_router_engine::Engine;
use mcp_router_engine::config::{Paths, Settings};
use mcp_router_testkit::{Client, Home, Host, MODERN, Mock, Value, json, stays, wait_until};

const CLAUDE_CODE: &str = "claude-code";
const CODEX: &str = "codex-mcp-client";
const CLAUDE_DESKTOP: &str = "claude-ai";

fn probe(name: &str) -> Mock {
    Mock::new(name).probes(&["whoami", "ask"])
}

fn in_workspace(name: &str) -> Mock {
    probe(name).with("inWorkspace", json!(true))
}

fn launch(home: &Home, name: &str, folder: &Path, variables: &[(&str, &str)]) -> Host {
    let mut shim = home.router(&[]);
    shim.current_dir(folder).envs(variables.iter().copied());
    home.launch(&mut shim, Client::new().name(name).revision(MODERN))
}

fn launch_with(home: &Home, variables: &[(&str, &str)]) -> Host {
    launch(home, CLAUDE_DESKTOP, home.path(), variables)
}

#[track_caller]
fn whoami(host: &Host, server: &str) -> Value {
    host.call(&format!("{server}__whoami"), json!({}))
        .structured()
}

/// Runs `check` with private engines, and then with a shared one.
fn on_both_routes(home: &Home, check: impl Fn()) {
    check();
    let _engine = home.serve();
    check();
}

#[test]
fn a_workspace_is_the_roots_else_the_named_folder_else_where_the_shim_started() {
    let home = Home::new();
    home.add(in_workspace("notes"));
    let [rooted, named, started] = ["rooted", "a, named", "started"].map(|it| home.make_folder(it));
    let project = ("CLAUDE_PROJECT_DIR", named.to_str().unwrap());

    on_both_routes(&home, || {
        for (client, variables, expected) in [
            (CODEX, &[][..], started.as_path()),
            (CLAUDE_CODE, &[project], &named),
            (
                "cursor-vscode",
                &[("WORKSPACE_FOLDER_PATHS", project.1)],
                &named,
            ),
            (CLAUDE_DESKTOP, &[], home.path()),
        ] {
            let host = launch(&home, client, &started, variables);
            assert_eq!(whoami(&host, "notes")["cwd"], json!(expected), "{client}");
        }
        let client = Client::new().name(CLAUDE_CODE).workspace(&rooted);
        let mut shim = home.router(&[]);
        let host = home.launch(shim.current_dir(&started).envs([project]), client);
        let seen = whoami(&host, "notes");
        assert_eq!(seen["cwd"], json!(rooted));
    });
}

#[test]
fn a_host_that_is_never_asked_for_roots_has_its_projects_servers_and_roots() {
    let home = Home::new();
    let [project, other] = ["project", "other"].map(|it| home.make_folder(it));
    home.add(probe("own").with("workspaces", json!([project])));

    on_both_routes(&home, || {
        let host = launch(&home, CLAUDE_CODE, &project, &[]);
        wait_until("it is listed", || host.lists("own__ask"));
        let asked = host.call("own__ask", json!({"method": "roots/list"}));
        let uri = &asked.structured()["result"]["roots"][0]["uri"];
        assert_eq!(*uri, format!("file://{}", project.display()));
        assert!(!launch(&home, CLAUDE_CODE, &other, &[]).lists("own__ask"));
    });
}

#[test]
fn each_workspace_has_one_copy_and_a_new_one_is_listed_without_a_start() {
    let home = Home::new();
    home.add(in_workspace("notes"));
    let [first, second] = ["first", "second"].map(|it| home.make_folder(it));
    let _engine = home.serve();
    let [one, twin] = [CODEX, CLAUDE_CODE].map(|client| launch(&home, client, &first, &[]));
    assert_eq!(whoami(&one, "notes")["pid"], whoami(&twin, "notes")["pid"]);

    let other = launch(&home, CODEX, &second, &[]);
    assert!(other.lists("notes__whoami"));
    stays("nothing starts", || home.starts("notes").len() == 1);
    let seen = whoami(&other, "notes");
    assert_eq!(seen["cwd"], json!(second));
    assert_eq!(seen["env"]["CLAUDE_PROJECT_DIR"], json!(second));
    drop(other);
    wait_until("its copy ends", || home.running("notes").len() == 1);
}

#[tokio::test]
async fn an_entry_is_checked_as_its_host_runs_it_and_then_listed_without_a_start() {
    let home = Home::new();
    let project = home.make_folder("project");
    home.make_folder("project/data-south");
    let notes = in_workspace("notes").with("cwd", json!("data-${env:REGION}"));
    let written = home.entry(notes);
    home.add_entry(written.clone());
    let _engine = home.serve();

    let paths = Paths {
        config_file: home.config_path(),
        cache_dir: home.path().join(".cache/mcp-router"),
        ..Paths::rooted_in(home.path())
    };
    let builder = Engine::builder(paths).on_demand_only().without_encoder();
    let checker = builder.start().await.unwrap();
    let loaded = Settings::parse(&json!({"backends": [written]}).to_string()).unwrap();
    let check = |region: &str| {
        let variables = [("REGION".to_owned(), region.to_owned())];
        checker.check_entry(
            loaded.settings.entries()[0].clone(),
            Some(project.clone()),
            variables,
        )
    };
    assert!(check("north").await.is_err());
    assert!(
        check("south")
            .await
            .unwrap()
            .tools
            .contains(&"whoami".to_owned())
    );
    assert!(checker.tools().iter().any(|it| it.tool == "whoami"));
    checker.shutdown().await;

    let elsewhere = launch(&home, CODEX, &home.make_folder("other"), &[]);
    assert!(elsewhere.lists("notes__whoami"));
    assert_eq!(home.starts("notes").len(), 1);
}

#[test]
fn named_variables_are_the_hosts_and_other_values_mean_another_copy() {
    let home = Home::new();
    let named = json!({"ZONE": "${env:REGION}", "TIER": "${env:PLAN}"});
    home.add(probe("notes").with("env", named));
    home.add(probe("plain"));
    let engines = [("REGION", "north"), ("PLAN", "free")];
    let _engine = home.start_engine(home.router(&["serve"]).envs(engines));

    let south = [("REGION", "south"), ("UNNAMED", "private")];
    let hosts = [&south[..], &south[..1], &engines, &[]].map(|own| launch_with(&home, own));
    let seen = hosts.each_ref().map(|host| whoami(host, "notes"));
    assert_eq!(seen[0]["env"]["ZONE"], "south");
    assert_eq!(seen[0]["env"]["TIER"], "free");
    assert_eq!(seen[0]["env"].get("UNNAMED"), None);
    assert_eq!(seen[0]["pid"], seen[1]["pid"]);
    assert_eq!(seen[2]["env"]["ZONE"], "north");
    assert_eq!(seen[2]["pid"], seen[3]["pid"]);
    assert_eq!(
        whoami(&hosts[0], "plain")["pid"],
        whoami(&hosts[3], "plain")["pid"]
    );
}

#[test]
fn each_copy_lists_its_own_tools() {
    let home = Home::new();
    home.add(
        probe("notes")
            .probes(&["add"])
            .with("env", json!({"ZONE": "${env:REGION}"})),
    );
    let _engine = home.serve();
    let [south, west] = ["south", "west"].map(|it| launch_with(&home, &[("REGION", it)]));
    whoami(&west, "notes");

    let item = mcp_router_testkit::tool("southern", "Only there.");
    south
        .call("notes__add", json!({"list": "tools", "item": item}))
        .result();
    wait_until("it is listed", || south.lists("notes__southern"));
    assert!(!west.lists("notes__southern"));
}

#[test]
fn a_variable_reaches_a_later_entry_and_a_later_engine_and_no_file() {
    let (home, token) = (Home::new(), "made-up-value-7f3a9c");
    let serve = || home.start_engine(&mut home.router(&["serve", "-d"]));
    let mut engine = serve();
    let host = launch_with(&home, &[("DEPOT_API_TOKEN", token)]);

    let named = json!({"KEY": "${env:DEPOT_API_TOKEN}"});
    home.add(probe("depot").probes(&["crash"]).with("env", named));
    wait_until("it is listed", || host.lists("depot__whoami"));
    assert_eq!(whoami(&host, "depot")["env"]["KEY"], token);
    let failure = host.call("depot__crash", json!({"text": token})).failure();
    assert!(!failure.contains(token), "{failure}");
    home.run(&["status", "--json"]);
    engine.terminate();

    let mut engine = serve();
    let seen = host.call_until_ok("depot__whoami", json!({})).structured();
    assert_eq!(seen["env"]["KEY"], token);
    engine.terminate();
    assert!(home.files_containing(token).is_empty());
}

#[test]
fn a_server_cannot_ask_the_shim_for_variables() {
    let home = Home::new();
    home.add(probe("notes"));
    let _engine = home.serve();
    let host = home.launch(home.router(&[]).env("UNNAMED", "private"), Client::new());

    let request = json!({"method": "mcp-router/variables", "params": ["UNNAMED"]});
    let answer = host.call("notes__ask", request).structured();
    assert_eq!(answer["error"]["code"], -32601, "{answer}");
}

#[test]
fn a_server_in_the_workspace_is_found_on_the_hosts_path_or_else_the_engines() {
    let home = Home::new();
    let mut entry = home.entry(in_workspace("notes"));
    let [project, venv, global] = ["project", "venv", "global"].map(|it| home.make_folder(it));
    for folder in [&venv, &global] {
        symlink(
            entry["command"].as_str().unwrap(),
            folder.join("notes-server"),
        )
        .unwrap();
    }
    entry["command"] = json!("notes-server");
    home.add_entry(entry);
    let engines = format!("{}:/usr/bin:/bin", global.display());
    let _engine = home.start_engine(home.router(&["serve"]).env("PATH", &engines));

    let path_seen = |client, path: &str| {
        let host = launch(&home, client, &project, &[("PATH", path)]);
        whoami(&host, "notes")["env"]["PATH"].take()
    };
    let hosts = venv.to_str().unwrap();
    assert_eq!(path_seen(CODEX, hosts), hosts);
    assert_eq!(path_seen(CODEX, "/nowhere"), engines);
    assert_eq!(path_seen(CLAUDE_DESKTOP, hosts), engines);
}

#[test]
fn the_profile_that_a_shim_names_narrows_only_its_host() {
    let home = Home::new();
    home.add(probe("work"));
    home.add(probe("play"));
    home.set("profiles", json!({"office": {"backends": ["work"]}}));

    on_both_routes(&home, || {
        let narrowed = home.launch(&mut home.router(&["--profile", "office"]), Client::new());
        assert!(narrowed.call("work__echo", json!({})).is_ok());
        assert!(!narrowed.call("play__echo", json!({})).is_ok());
        assert!(home.host().call("play__echo", json!({})).is_ok());
        let mistyped = home.launch(&mut home.router(&["--profile", "ofice"]), Client::new());
        assert!(!mistyped.call("play__echo", json!({})).is_ok());
    });
    assert_eq!(home.run(&["--profile", "office", "tools"]).code, Some(1));
}
