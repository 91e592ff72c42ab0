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
    let config = home.settings();
    let backends: Vec<_> = config
        .backends
        .iter()
        .map(|backend| (backend.name.as_str(), backend.enabled))
        .collect();
    assert_eq!(backends, [("hub", true), ("off", false), ("oauth", true)]);
    assert!(config.profiles().is_empty());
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

#[test]
fn twins_in_one_host_stay_two_servers() {
    let home = Home::new();
    let twins = json!({"left": {"command": "browser"}, "right": {"command": "browser"}});
    home.write(CURSOR, json!({ "mcpServers": twins }));
    home.write(VSCODE, json!({ "servers": twins }));
    drop(
        home.hosts
            .stage_import(&from(&["cursor", "vscode"]))
            .unwrap(),
    );

    let report = home.import(&from(&["cursor", "vscode"]), &[]);

    let backends: Vec<_> = report.iter().map(|server| &server.backend).collect();
    assert_eq!(backends, ["left", "right"]);
    assert_eq!(home.config.entry_names().unwrap(), ["left", "right"]);
}

#[test]
fn entries_that_share_a_name_stay() {
    let home = Home::new();
    let (first, second) = (hub("hunter1"), hub("hunter2"));
    let entries = format!(r#""hub": {first}, "hub": {second}"#);
    home.write(CURSOR, format!(r#"{{"mcpServers": {{{entries}}}}}"#));
    let report = home.import(&from(&["cursor"]), &[]);
    assert_eq!(report[0].outcome, ImportOutcome::Stayed);
    assert!(home.read(CURSOR).contains(&entries));
}

#[test]
fn the_comments_within_a_moved_entry_stay_in_the_file() {
    let json = "{\"mcpServers\": {\"a\": { // one\r\n\"command\": /* two */ \"x\", // three\r\n\"args\": [\"//no\"] // four\r\n}}}";
    let toml = "[mcp_servers.a]\n# one\ncommand = 'x' # two\nargs = [\n'#no', # three\n]\n# four\n[mcp_servers.a.env]\nA = 'b'\n";
    for (host, file, text) in [
        ("cursor", CURSOR, json),
        ("codex", ".codex/config.toml", toml),
    ] {
        let home = Home::new();
        home.write(file, text);
        home.import(&from(&[host]), &[]);
        let (text, state) = (home.read(file), home.state(host));
        assert_eq!(
            (state.connection, state.servers),
            (Connection::Connected, 0)
        );
        let counts = [" one", " two", " three", " four", "//no", "#no"]
            .map(|words| text.matches(words).count());
        assert_eq!(counts, [1, 1, 1, 1, 0, 0], "{text}");
    }
}

#[test]
fn the_router_is_recognised_however_it_is_started() {
    let home = Home::new();
    std::os::unix::fs::symlink(home.path("my apps/mcp-router"), home.path("alias")).unwrap();
    let servers = json!({
        "link": {"command": home.path("alias")},
        "env": {"command": "env A=1 mcp-router"},
        "variable": {"command": "A=1 mcp-router -d"},
        "shell": {"command": "sh", "args": ["-c", "exec \"$HOME/bin/mcp-router\" -d"]},
        "files": {"command": "npx", "args": ["files", "/code/mcp-router"]},
    });
    home.write(CURSOR, json!({ "mcpServers": servers }));
    home.import(&from(&["cursor"]), &[]);
    assert_eq!(home.config.entry_names().unwrap(), ["files"]);
}

#[test]
fn the_preview_says_when_the_routers_own_copy_reaches_further() {
    let home = Home::new();
    let wiki = json!({"url": "https://wiki.example/mcp"});
    home.write(
        "router.json",
        json!({"mcpServers": {"wiki": wiki, "x": {"command": "x"}}}),
    );
    home.write(
        ".claude.json",
        json!({
            "mcpServers": {"x": {"command": "x", "disabled": true}},
            "projects": {"/shop": {"mcpServers": {"wiki": wiki}}},
        }),
    );
    let plan = home.hosts.plan_import(&from(&["claude-code"])).unwrap();
    assert_eq!(plan.hosts[0].gains, ["wiki"]);
    assert_eq!(
        plan.servers[0].notes,
        [
            "Off for Claude Code.",
            "The router's copy will start in the project too, once for each."
        ]
    );
    assert_eq!(plan.servers[1].workspace, None);
}

#[test]
fn a_later_namesake_from_another_host_is_not_put_back() {
    let home = Home::new();
    home.write(CURSOR, json!({"mcpServers": {"hub": hub("work")}}));
    home.import(&from(&["cursor"]), &[]);
    let rename = Edit::RenameBackend {
        name: "hub".into(),
        new_name: "work".into(),
    };
    home.config.edit(&[rename]).unwrap();
    home.write(VSCODE, json!({"servers": {"hub": hub("private")}}));
    home.import(&from(&["vscode"]), &[]);

    home.hosts.disconnect("cursor", true).unwrap();
    assert_eq!(
        home.json(CURSOR),
        json!({"mcpServers": {"hub": hub("work")}})
    );
}
