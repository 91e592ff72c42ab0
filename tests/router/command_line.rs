//! The subcommands that report, and the debug log.

use mcp_router_testkit::{Client, Home, Mock, Quirk, json, strings, wait_until};

use crate::catalogue::{TOOLS_EACH, fill_cache, home_with_servers};

#[test]
fn version_help_and_wrong_usage() {
    let home = Home::new();

    assert!(
        home.run(&["-v"])
            .success()
            .stdout
            .contains(env!("CARGO_PKG_VERSION"))
    );
    assert!(home.run(&["--help"]).success().stdout.contains("connect"));
    for usage in [&["--what"][..], &["frobnicate"], &["route"]] {
        let output = home.run(usage);
        assert_eq!(
            (output.code, output.stdout.as_str()),
            (Some(2), ""),
            "{output:?}"
        );
    }
}

#[test]
fn check_says_what_is_wrong_and_starts_nothing() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    home.run(&["check"]).success();

    home.add_entry(json!({"name": "absent", "command": "not-installed-anywhere"}));
    let output = home.run(&["check", "--json"]);
    assert_eq!(output.code, Some(1));
    assert!(output.json().to_string().contains("not-installed-anywhere"));
    assert!(home.starts("notes").is_empty());
}

#[test]
fn status_shows_the_shared_engines_backends_and_hosts() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    home.add(Mock::new("expired").quirk(Quirk::ExitsAtStart));
    home.add(Mock::new("off").with("enabled", json!(false)));
    let _engine = home.serve();
    let _host = home.host_as(Client::new().name("cursor-vscode")).settled();

    let status = || home.run(&["status", "--json"]).json();
    wait_until("the states show", || {
        strings(&status()["backends"], "state") == ["running", "failed", "disabled"]
    });
    assert_eq!(strings(&status()["hosts"], "host"), ["cursor"]);
    wait_until("the text gives the cause", || {
        home.run(&["status"])
            .stdout
            .contains("the licence has expired")
    });
}

#[test]
fn status_without_an_engine_starts_nothing() {
    let home = Home::new();
    home.add(Mock::new("notes"));

    assert!(home.run(&["status"]).stdout.contains("notes"));
    assert!(home.starts("notes").is_empty());
}

#[test]
fn tools_lists_the_whole_catalogue_with_or_without_an_engine() {
    let home = home_with_servers(3);
    let alone = home.run(&["tools", "--json"]).success().json();
    assert_eq!(strings(&alone, "name").len(), 3 * TOOLS_EACH);
    wait_until("its backends end with it", || home.processes().is_empty());

    let _engine = home.serve();
    assert_eq!(home.run(&["tools", "--json"]).success().json(), alone);
    assert!(
        home.run(&["tools"])
            .success()
            .stdout
            .contains("create_issue")
    );
}

#[test]
fn route_explains_a_ranking() {
    let home = home_with_servers(7);
    let query = "Deploy to Vercel and create Linear issue";

    let explained = home.run(&["route", query, "--json"]).success().json();
    let intents = explained["intents"].to_string();
    assert!(
        intents.contains("deploy") && intents.contains("issue"),
        "{intents}"
    );
    let servers = explained["decision"]["servers"].as_array().unwrap();
    assert!(
        servers.contains(&json!("vercel")) && servers.contains(&json!("linear")),
        "{servers:?}"
    );
    assert!(explained["tools"][0]["score"].as_f64().unwrap() > 0.0);

    let text = home.run(&["route", query]).success().stdout;
    for words in ["linear__create_issue", "intent:issue", " ms"] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn the_debug_log_is_written_only_on_request_and_holds_no_arguments() {
    for switch in ["none", "flag", "variable", "setting"] {
        let home = Home::new();
        home.add(Mock::new("notes"));
        home.set("debug", json!(switch == "setting"));
        let mut command = home.router(if switch == "flag" { &["-d"] } else { &[] });
        if switch == "variable" {
            command.env("MCP_ROUTER_DEBUG", "1");
        }

        let host = home.launch(&mut command, Client::new());
        assert_eq!(
            host.call("notes__echo", json!({"text": "wombat-7731"}))
                .text(),
            "wombat-7731"
        );
        assert_eq!(host.strays(), [""; 0]);
        host.quit();
        let logs = home
            .files_containing("notes")
            .into_iter()
            .filter(|file| file.extension() == Some("log".as_ref()));
        assert_eq!(logs.count(), usize::from(switch != "none"), "{switch}");
        assert!(home.files_containing("wombat-7731").is_empty());
    }
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let home = home_with_servers(7);
    fill_cache(&home);

    let (mut tools, _, output) = home.spawn_piped(&mut home.router(&["tools"]));
    drop(output);
    tools.wait();
    assert_eq!(tools.stderr(), "");
}

#[test]
fn a_router_that_is_its_own_server_says_so_and_spares_the_others() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    home.add_entry(json!({"name": "router", "command": mcp_router_testkit::binary("mcp-router")}));
    let host = home.host();

    let refusal = host.call("router__find_tools", json!({"query": "notes"}));
    assert!(
        refusal.failure().contains("the router itself"),
        "{refusal:?}"
    );
    host.call_until_ok("notes__echo", json!({}));
    assert_eq!(home.starts("notes").len(), 1);
}
