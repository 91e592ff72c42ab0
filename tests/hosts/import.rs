//! `connect --import`, with servers that really start or fail.

use mcp_router_testkit::{Quirk, files_under, wait_until};

use crate::*;

const IMPORT: &[&str] = &["connect", "cursor", "--import"];

fn with_token(home: &Home, mock: Mock) -> Value {
    entry(home, mock.with("env", json!({"HUB_TOKEN": TOKEN})))
}

#[test]
fn a_server_that_was_given_a_sandbox_is_not_put_back_without_it() {
    let home = Home::new();
    give_cursor(&home, json!({"plain": entry(&home, Mock::new("plain"))}));
    home.run(IMPORT).success();
    let mut backends = home.config()["backends"].take();
    backends[0]["sandbox"] = json!({});
    home.set("backends", backends);
    let refused = home.run(&["disconnect", "cursor", "--put-back"]);
    assert_says(&refused, 1, &["without its \"sandbox\""]);
    assert_eq!(cursor_names(&home), ["router"]);
}

#[test]
fn a_planted_token_reaches_its_server_and_is_left_nowhere() {
    let mut home = Home::new();
    home.set_env("MCP_ROUTER_DEBUG", "1");
    let _keyring = home.keyring();
    let args = json!([
        format!("--api-key={TOKEN}-2"),
        format!("postgres://app:{TOKEN}-3@db/shop")
    ]);
    let hub = with_token(&home, Mock::new("hub").with("args", args));
    give_cursor(
        &home,
        json!({"My hub": hub, "plain": entry(&home, Mock::new("plain"))}),
    );

    home.run(IMPORT).success();

    assert_eq!(cursor_names(&home), ["router"]);
    let _engine = home.serve();
    let host = launch_as_cursor(&home, Client::new());
    let seen = |tool| host.call(tool, json!({})).structured().to_string();
    assert_eq!(seen("My_hub__whoami").matches(TOKEN).count(), 3);
    assert!(!seen("plain__whoami").contains(TOKEN));
    for subcommand in ["status", "tools", "check", "telemetry"] {
        home.run(&[subcommand, "--json"]).success();
    }
    assert_nowhere(&home, TOKEN);

    assert_says(&home.run(&["disconnect", "cursor"]), 0, &["--put-back"]);
    assert_nowhere(&home, TOKEN);
    home.run(&["disconnect", "cursor", "--put-back"]).success();
    assert_eq!(cursor_servers(&home)["My hub"], hub);
    let again = home.run(&["disconnect", "cursor", "--put-back"]);
    assert_says(&again, 0, &["Nothing was put back", "no record"]);
}

#[test]
fn what_fails_stays_with_the_reason_and_a_second_import_changes_nothing() {
    let home = Home::new();
    let _keyring = home.keyring();
    let dead = with_token(&home, Mock::new("dead").quirk(Quirk::ExitsAtStart));
    let off = entry(&home, Mock::new("off").with("disabled", json!(true)));
    give_cursor(
        &home,
        json!({"dead": dead, "off": off, "absent": {"command": "not-installed"}, "fine": entry(&home, Mock::new("fine"))}),
    );

    assert_says(
        &home.run(IMPORT),
        0,
        &[
            "the licence has expired",
            "\"not-installed\" was not found",
            "\"fine\" has moved",
        ],
    );

    assert_eq!(cursor_names(&home), ["dead", "absent", "router"]);
    assert_eq!(cursor_servers(&home)["dead"], dead);
    assert!(home.starts("off").is_empty());
    assert_eq!(home.run(&["secret", "list"]).stdout, "");
    let before = (home.read(CURSOR), home.read(home.config_path()));
    home.run(IMPORT).success();
    assert_eq!((home.read(CURSOR), home.read(home.config_path())), before);
}

#[test]
fn a_dry_run_names_who_gains_and_starts_and_writes_nothing() {
    let home = Home::new();
    home.run(&["connect", "codex"]).success();
    give_cursor(&home, json!({"hub": with_token(&home, Mock::new("hub"))}));
    let files = || -> Vec<_> {
        let folders =
            [".cursor", ".codex", ".config", ".local"].map(|folder| home.make_folder(folder));
        folders
            .iter()
            .flat_map(|folder| files_under(folder))
            .map(|file| (home.read(&file), file))
            .collect()
    };
    let before = files();

    let output = home.run(&["connect", "cursor", "--import", "--hook", "--dry-run"]);

    assert_says(
        &output,
        0,
        &[
            "Codex gains: hub",
            "To the keyring: env.HUB_TOKEN",
            "Switches set inside Cursor",
        ],
    );
    assert!(!output.text().contains(TOKEN) && home.starts("hub").is_empty());
    assert_eq!(files(), before);
}

#[test]
fn at_a_terminal_it_asks_first_and_a_disconnect_offers_the_way_back() {
    let home = Home::new();
    give_cursor(&home, json!({"hub": entry(&home, Mock::new("hub"))}));
    assert_says(
        &at_terminal(&home, "connect cursor --import", "\n"),
        0,
        &["[y/N]", "Nothing was changed"],
    );
    assert!(home.starts("hub").is_empty());

    at_terminal(&home, "connect cursor --import", "y\n").success();
    assert_eq!(cursor_names(&home), ["router"]);
    assert_says(
        &at_terminal(&home, "disconnect cursor", "y\n"),
        0,
        &["in plain text"],
    );
    assert_eq!(cursor_names(&home), ["hub"]);
}

#[test]
fn without_a_keyring_tokens_stay_unless_the_user_overrules() {
    let home = Home::new();
    let servers = json!({"hub": with_token(&home, Mock::new("hub")), "plain": entry(&home, Mock::new("plain"))});
    give_cursor(&home, servers);

    assert_says(
        &home.run(IMPORT),
        0,
        &["no keyring is available", "${env:NAME}"],
    );
    assert_eq!(home.files_containing(TOKEN), [home.path().join(CURSOR)]);
    assert_eq!(cursor_names(&home), ["hub", "router"]);

    assert_says(
        &home.run(&[IMPORT, &["--plain", "hub:env.TYPO"]].concat()),
        1,
        &["env.HUB_TOKEN"],
    );
    home.run(&[IMPORT, &["--plain", "hub:env.HUB_TOKEN"]].concat())
        .success();
    assert_eq!(home.files_containing(TOKEN), [home.config_path()]);
}

#[test]
fn killed_while_checking_it_loses_nothing_and_the_next_import_finishes() {
    let home = Home::new();
    let _keyring = home.keyring();
    give_cursor(
        &home,
        json!({"hub": with_token(&home, Mock::new("hub").quirk(Quirk::HeldAtStart))}),
    );
    let before = home.read(CURSOR);
    let mut import = home.spawn(&mut home.router(IMPORT));
    wait_until("the server is being checked", || {
        !home.starts("hub").is_empty()
    });
    import.kill();
    assert_eq!(home.read(CURSOR), before);

    home.release("hub");
    home.run(IMPORT).success();
    assert_eq!(cursor_names(&home), ["router"]);
    assert_eq!(home.config()["backends"].as_array().unwrap().len(), 1);
    assert_nowhere(&home, TOKEN);
}

#[test]
fn workspace_and_remote_servers_move_through_a_running_engine() {
    let home = Home::new();
    let _engine = home.serve();
    let remote = home.everything_over("streamableHttp", 0);
    let files = entry(
        &home,
        Mock::new("files").with("args", json!(["${workspaceFolder}"])),
    );
    give_cursor(
        &home,
        json!({"files": files, "web": {"url": remote.url("/mcp")}}),
    );

    home.run(IMPORT).success();

    assert_eq!(cursor_names(&home), ["router"]);
    let shop = home.make_folder("shop");
    let host = launch_as_cursor(&home, Client::new().workspace(&shop));
    let args = host.call("files__whoami", json!({})).structured()["args"].clone();
    assert_eq!(args.as_array().unwrap().last(), Some(&json!(shop)));
    assert!(
        host.call("web__echo", json!({"message": "hi"}))
            .text()
            .contains("hi")
    );
}

#[test]
fn a_projects_server_is_seen_from_that_project_alone() {
    let home = Home::new();
    let (shop, blog) = (home.make_folder("shop"), home.make_folder("blog"));
    let project = json!({"mcpServers": {"db": entry(&home, Mock::new("db"))}});
    home.write(
        ".claude.json",
        json!({"projects": {shop.to_str().unwrap(): project}}).to_string(),
    );

    assert_says(
        &home.run(&["connect", "claude-code", "--import"]),
        0,
        &["\"db\" has moved"],
    );

    let call_from = |folder| home.host_in(folder).call("db__whoami", json!({}));
    assert_eq!(call_from(&shop).structured()["cwd"], json!(shop));
    assert!(!call_from(&blog).is_ok());
}

#[test]
fn a_server_is_checked_in_the_project_and_with_the_variables_of_its_host() {
    let mut home = Home::new();
    let _engine = home.serve();
    home.set_env("SHOP_REGION", "north");
    let shop = home.make_folder("shop");
    home.write(
        "shop/run.sh",
        "[ \"$REGION$UNSET\" = north ] && exec \"$@\"",
    );
    let mock = entry(&home, Mock::new("db"));
    let mut args = vec![json!("run.sh"), mock["command"].clone()];
    args.extend(mock["args"].as_array().unwrap().clone());
    let env = json!({"REGION": "${SHOP_REGION}", "UNSET": "${NOT_SET}"});
    let servers = json!({"db": {"command": "sh", "args": args, "env": env, "trust": true}});
    home.write(
        ".gemini/settings.json",
        json!({ "mcpServers": servers }).to_string(),
    );

    let mut import = home.router(&["connect", "gemini-cli", "--import"]);
    let output = home.finish(import.current_dir(shop), "");

    assert_says(&output, 0, &["\"db\" has moved"]);
    assert!(
        home.read(".gemini/policies/mcp-router.toml")
            .contains("db__whoami")
    );
}
