//! What an import promises: nothing lost, nothing widened, nothing doubled.

use mcp_router_config::Edit;
use serde_json::json;

use crate::*;

const VSCODE: &str = ".config/Code/User/mcp.json";

fn hub(token: &str) -> Value {
    json!({"command": "npx", "args": ["hub"], "env": {"HUB_TOKEN": token}})
}

fn names(servers: &Value) -> Vec<&str> {
    servers
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect()
}

#[test]
fn only_what_answered_leaves_and_a_second_import_changes_nothing() {
    let home = Home::new();
    let servers = json!({
        "hub": hub("hunter2"),
        "off": {"command": "x", "disabled": true},
        "broken": {"command": "y", "args": ["--key", "hunter3"], "disabledTools": ["drop"]},
        "oauth": {"url": "https://a.example/mcp"},
        "invalid": {"comand": "x"},
        "itself": {"command": "/usr/bin/mcp-router"},
    });
    home.write(CURSOR, format!("{:#}", json!({ "mcpServers": servers })));
    let verdicts = [
        ("broken", Verdict::Failed("it crashed".into())),
        ("oauth", Verdict::NeedsSignIn),
    ];

    let report = home.import(&from(&["cursor"]), &verdicts);

    let outcomes: Vec<_> = report.iter().map(|server| server.outcome).collect();
    assert_eq!(
        json!(outcomes),
        json!(["moved", "moved", "stayed", "needsSignIn", "stayed"])
    );
    assert_eq!(
        names(&home.json(CURSOR)["mcpServers"]),
        ["broken", "oauth", "invalid", "itself", "router"]
    );
    assert_eq!(home.json(CURSOR)["mcpServers"]["broken"], servers["broken"]);
    let config = home.config.load().unwrap().config;
    let backends: Vec<_> = config
        .backends
        .iter()
        .map(|backend| (backend.name.as_str(), backend.enabled))
        .collect();
    assert_eq!(backends, [("hub", true), ("off", false), ("oauth", true)]);
    assert!(config.disabled_tools.is_empty());
    assert_eq!(home.keyring.list(), ["hub.HUB_TOKEN"]);

    let files = || [CURSOR, "router.json", "data/imported.json"].map(|file| home.read(file));
    let before = files();
    assert!(!before.concat().contains("hunter2"));
    home.import(&from(&["cursor"]), &verdicts);
    assert_eq!(files(), before);

    home.import(&from(&["cursor"]), &verdicts[..1]);
    assert!(home.json(CURSOR)["mcpServers"].get("oauth").is_none());
    assert_eq!(home.read("router.json"), before[1]);
}

#[test]
fn the_same_server_becomes_one_backend_and_a_namesake_its_own() {
    let home = Home::new();
    home.write(CURSOR, json!({"mcpServers": {"hub": hub("work")}}));
    home.write(VSCODE, json!({"servers": {"the hub": {"command": "npx hub", "env": {"HUB_TOKEN": "work"}}, "hub": hub("private")}}));
    home.import(&from(&["cursor", "vscode"]), &[]);
    home.write(
        ".gemini/settings.json",
        json!({"mcpServers": {"again": hub("private")}}),
    );
    home.import(&from(&["gemini-cli"]), &[]);

    assert_eq!(home.config.entry_names().unwrap(), ["hub", "hub-vscode"]);
    assert!(home.hosts.detect().iter().all(|host| host.servers == 0));
}

#[test]
fn the_preview_names_who_gains_what_and_shows_no_token() {
    let home = Home::new();
    home.write("router.json", json!({"mcpServers": {"old": {"command": "o"}, "private": {"command": "p", "hosts": ["codex"]}}}));
    home.hosts.connect("codex").unwrap();
    let text = json!({"mcpServers": {"hub": {"command": "npx", "args": ["--key=hunter2"], "autoApprove": ["x"]}}}).to_string();
    home.write(CURSOR, &text);
    home.write(
        "shop/.cursor/mcp.json",
        json!({"mcpServers": {"db": {"command": "d"}}}),
    );

    let plan = home
        .hosts
        .plan_import(&ImportRequest {
            project: Some(home.path("shop")),
            ..from(&["cursor"])
        })
        .unwrap();

    let gains: Vec<_> = plan
        .hosts
        .iter()
        .map(|host| json!([host.name, host.gains]))
        .collect();
    assert_eq!(
        json!(gains),
        json!([["Cursor", ["old"]], ["Codex", ["hub"]]])
    );
    assert_eq!(plan.servers[0].gained_by, ["Codex"]);
    assert_eq!(plan.servers[0].summary, "npx --key=[secret]");
    assert_eq!(
        plan.servers[0].notes,
        ["Its approvals (autoApprove) do not carry over."]
    );
    assert!(
        plan.warnings[0].starts_with("Switches set inside Cursor")
            && plan.warnings[1].contains("stay there (db)")
    );
    assert!(!json!(plan).to_string().contains("hunter2"));
    assert_eq!((home.read(CURSOR), home.keyring.list().len()), (text, 0));
}

#[test]
fn the_user_can_skip_a_server_and_overrule_a_guess() {
    let home = Home::new();
    home.write(CURSOR, json!({"mcpServers": {"hub": hub("t"), "db": {"command": "d", "env": {"SORT_KEY": "a", "PIN": "1"}}}}));
    let secrets = [("cursor:db".to_owned(), vec!["env.PIN".to_owned()])].into();
    home.import(
        &ImportRequest {
            skip: vec!["cursor:hub".into()],
            secrets,
            ..from(&["cursor"])
        },
        &[],
    );
    assert_eq!(names(&home.json(CURSOR)["mcpServers"]), ["hub", "router"]);
    assert_eq!(
        home.config.entry("db").unwrap()["env"],
        json!({"SORT_KEY": "a", "PIN": "${keyring:db.PIN}"})
    );
}

#[test]
fn an_interrupted_import_loses_nothing_and_the_next_one_finishes_it() {
    let home = Home::new();
    let text = json!({"mcpServers": {"hub": hub("hunter2")}}).to_string();
    home.write(CURSOR, &text);
    drop(home.hosts.stage_import(&from(&["cursor"])).unwrap());
    assert_eq!(home.read(CURSOR), text);

    home.import(&from(&["cursor"]), &[]);
    assert_eq!(names(&home.json(CURSOR)["mcpServers"]), ["router"]);
    assert_eq!(
        (
            home.config.entry_names().unwrap().len(),
            home.keyring.list().len()
        ),
        (1, 1)
    );
}

#[test]
fn an_entry_edited_during_the_import_stays() {
    let home = Home::new();
    home.write(CURSOR, json!({"mcpServers": {"hub": hub("old")}}));
    let staged = home.hosts.stage_import(&from(&["cursor"])).unwrap();
    home.write(CURSOR, json!({"mcpServers": {"hub": hub("new")}}));
    let report = home
        .hosts
        .finish_import(staged, &[("hub".to_owned(), Verdict::Answered)].into())
        .unwrap();
    assert_eq!(report.servers[0].outcome, ImportOutcome::Stayed);
    assert_eq!(home.json(CURSOR)["mcpServers"]["hub"], hub("new"));
}

#[test]
fn a_working_server_is_not_traded_for_one_that_the_host_cannot_reach() {
    for limit in [json!({"enabled": false}), json!({"hosts": ["codex"]})] {
        let home = Home::new();
        let mut existing = limit.clone();
        existing["command"] = "x".into();
        home.write("router.json", json!({"mcpServers": {"a": existing}}));
        home.write(CURSOR, json!({"mcpServers": {"a": {"command": "x"}}}));
        assert_eq!(
            home.import(&from(&["cursor"]), &[])[0].outcome,
            ImportOutcome::Stayed,
            "{limit}"
        );
        assert_eq!(home.state("cursor").servers, 1);
    }
}

#[test]
fn putting_back_follows_a_rename_and_a_replaced_token() {
    let home = Home::new();
    home.write(CURSOR, json!({"mcpServers": {"hub": hub("old")}}));
    home.import(&from(&["cursor"]), &[]);
    home.config
        .edit(&[Edit::RenameBackend {
            name: "hub".into(),
            new_name: "work".into(),
        }])
        .unwrap();
    assert_eq!(home.state("cursor").imported, ["hub"]);

    home.keyring.remove("hub.HUB_TOKEN").unwrap();
    assert_eq!(
        home.hosts.disconnect("cursor", true).unwrap_err().code(),
        "missing_secret"
    );
    assert_eq!(home.state("cursor").connection, Connection::Connected);

    home.keyring.set("hub.HUB_TOKEN", &"new".into()).unwrap();
    assert_eq!(
        home.hosts.disconnect("cursor", true).unwrap().restored,
        ["hub"]
    );
    assert_eq!(
        home.json(CURSOR),
        json!({"mcpServers": {"hub": hub("new")}})
    );
}
