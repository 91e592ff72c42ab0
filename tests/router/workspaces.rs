//! Backends that run once for each folder or connection, or that only some hosts may see.

use std::path::PathBuf;

use mcp_router_testkit::{
    Client, Home, Host, Mock, Quirk, Value, json, roots, strings, wait_until,
};

fn folders(home: &Home) -> [PathBuf; 2] {
    ["work/shop front", "play/game"].map(|name| home.make_folder(name))
}

fn whoami(host: &Host) -> Value {
    host.call("files__whoami", json!({})).structured()
}

fn files() -> Mock {
    Mock::new("files")
        .probes(&["whoami", "ask"])
        .prompt("review")
        .resource("note://1")
}

#[track_caller]
fn assert_hidden(host: &Host) {
    assert!(
        !host.tools().to_string().contains("files"),
        "not even in the description of find_tools"
    );
    assert_eq!(host.found("files__whoami"), [""; 0]);
    assert_eq!(
        strings(&host.list("prompts/list", "prompts"), "name"),
        [""; 0]
    );
    assert_eq!(
        strings(&host.list("resources/list", "resources"), "uri"),
        [""; 0]
    );
    for reply in [
        host.call("files__whoami", json!({})),
        host.call("call_tool", json!({"name": "files__whoami"})),
        host.request("prompts/get", json!({"name": "files__review"})),
        host.request("resources/read", json!({"uri": "note://1"})),
    ] {
        assert!(!reply.is_ok(), "{reply}");
    }
}

#[test]
fn a_backend_that_names_the_folder_runs_once_for_each_and_ends_with_its_last_window() {
    let home = Home::new();
    home.add(files().with("args", json!(["${workspaceFolder}"])));
    let [shop, game] = folders(&home);
    let _engine = home.serve();
    let (first, second, elsewhere) = (
        home.host_in(&shop),
        home.host_in(&shop),
        home.host_in(&game),
    );

    assert_eq!(whoami(&first)["args"], json!([shop]));
    assert_eq!(whoami(&elsewhere)["args"], json!([game]));
    let pid = whoami(&first)["pid"].take();
    assert_eq!(whoami(&second)["pid"], pid);

    drop((first, elsewhere));
    wait_until("one is left", || {
        json!(home.running("files")) == json!([pid])
    });
    drop(second);
    wait_until("none is left", || home.running("files").is_empty());
}

#[test]
fn a_host_without_roots_gives_its_folder_in_the_environment() {
    let home = Home::new();
    home.add(files().with("args", json!(["${workspaceFolder}"])));
    let [shop, _] = folders(&home);
    let _engine = home.serve();

    let host = home.launch(
        home.router(&[]).env("WORKSPACE_FOLDER_PATHS", &shop),
        Client::new(),
    );
    assert_eq!(whoami(&host)["args"], json!([shop]));
}

#[test]
fn a_window_with_no_folder_is_not_given_anothers() {
    let home = Home::new();
    home.add(files().with("args", json!(["${workspaceFolder}"])));
    let [shop, _] = folders(&home);
    let _engine = home.serve();
    let with_folder = home.host_in(&shop);
    whoami(&with_folder);

    let failure = home.host().call("files__whoami", json!({})).failure();
    assert!(
        failure.contains("folder") && !failure.contains("shop"),
        "{failure}"
    );
    let status = home.run(&["status", "--json"]).json();
    assert_eq!(status["backends"][0]["state"], "running");
}

#[test]
fn a_window_that_opens_another_folder_moves_to_it() {
    let home = Home::new();
    home.add(files().with("args", json!(["${workspaceFolder}"])));
    let [shop, game] = folders(&home);
    let host = home.host_in(&shop);
    assert_eq!(whoami(&host)["args"], json!([shop]));

    host.set_answer("roots/list", roots(&game));
    host.notify("notifications/roots/list_changed", json!({}));
    wait_until("it has moved", || {
        host.call_until_ok("files__whoami", json!({})).structured()["args"] == json!([game])
    });
    wait_until("the old one ends", || home.running("files").len() == 1);
}

#[test]
fn a_backend_that_asks_for_roots_gets_those_of_one_workspace_only() {
    let home = Home::new();
    home.add(files().quirk(Quirk::AsksForRoots));
    let _engine = home.serve();
    let windows = folders(&home).map(|folder| (home.host_in(&folder), folder));

    for (host, folder) in &windows {
        wait_until("its own process has been given its roots", || {
            let pid = whoami(host)["pid"].take();
            home.events("files", "roots")
                .iter()
                .any(|told| told["pid"] == pid && told["data"]["result"] == roots(folder))
        });
        assert_eq!(
            host.call("files__ask", json!({"method": "roots/list"}))
                .structured()["result"],
            roots(folder)
        );
    }
    assert_ne!(whoami(&windows[0].0)["pid"], whoami(&windows[1].0)["pid"]);
    drop(windows);
    wait_until("they end with their windows", || {
        home.running("files").is_empty()
    });
}

#[test]
fn an_unshared_backend_runs_once_for_each_connection() {
    let home = Home::new();
    home.add(files().with("shared", json!(false)));
    let _engine = home.serve();
    let (leaving, staying) = (home.host(), home.host());
    let pid = whoami(&staying)["pid"].take();
    assert_ne!(whoami(&leaving)["pid"], pid);

    drop(leaving);
    wait_until("only the other's is left", || {
        json!(home.running("files")) == json!([pid])
    });
    assert_eq!(whoami(&staying)["pid"], pid);
}

#[test]
fn hosts_limits_who_sees_a_backend() {
    let home = Home::new();
    home.add(
        files()
            .instructions("Mind the files.")
            .with("hosts", json!(["cursor"])),
    );
    let _engine = home.serve();

    let cursor = home.host_as(Client::new().name("cursor-vscode")).settled();
    assert!(cursor.lists("files__whoami") && whoami(&cursor).is_object());
    let other = home.host_as(Client::new().name("claude-code"));
    assert_hidden(&other);
    assert!(!other.greeting.to_string().contains("Mind the files"));
}

#[test]
fn workspaces_limits_where_a_backend_is_seen() {
    let home = Home::new();
    home.add(files().with("workspaces", json!(["${userHome}/work"])));
    let [shop, game] = folders(&home);
    let _engine = home.serve();

    let at_work = home.host_in(&shop).settled();
    assert!(at_work.lists("files__whoami") && whoami(&at_work).is_object());
    assert_hidden(&home.host_in(&game));
    assert_hidden(&home.host_in(&home.make_folder("workshop")));
    assert_hidden(&home.host());
}

#[test]
fn roots_first_asked_for_within_a_call_are_those_of_the_caller() {
    let home = Home::new();
    home.add(files());
    let _engine = home.serve();
    let [shop, game] = folders(&home);
    let (earlier, caller) = (home.host_in(&shop), home.host_in(&game));
    whoami(&earlier);

    let asked = caller.call("files__ask", json!({"method": "roots/list"}));
    assert_eq!(asked.structured()["result"], roots(&game));
    assert_ne!(whoami(&earlier)["pid"], whoami(&caller)["pid"]);
}
