//! The rules that the generated ones do not reach, and the words of the preview.

use mcp_router_config::Edit;
use serde_json::json;

use crate::*;

const CLAUDE: &str = ".claude.json";
const SETTINGS: &str = ".claude/settings.json";
const CODEX: &str = ".codex/config.toml";
const GEMINI: &str = ".gemini/settings.json";
const OPENCODE: &str = ".config/opencode/opencode.json";

fn two_servers() -> Value {
    json!({"mcpServers": {"db": {"command": "db"}, "web": {"command": "web"}}})
}

fn notes(home: &Home, host: &str) -> Vec<String> {
    home.hosts
        .plan_import(&from(&[host]))
        .unwrap()
        .servers
        .remove(0)
        .notes
}

#[test]
fn the_preview_says_each_rule_and_the_files_get_it() {
    let home = Home::new();
    let mut main = two_servers();
    main["projects"] = json!({"/shop": {"disabledMcpServers": ["db"]}});
    home.write(CLAUDE, main);
    let settings = "{\"permissions\": {\n  // careful\n  \"deny\": [\"mcp__db__drop*\"], \"ask\": [\"mcp__db__put\"], \"allow\": [\"mcp__db\"]\n}}";
    home.write(SETTINGS, settings);

    assert_eq!(
        notes(&home, "claude-code"),
        [
            "Denied for Claude Code: drop*.",
            "Asked about for Claude Code: put.",
            "Off for Claude Code in /shop.",
            "Approved for Claude Code: every tool, but none that it adds later.",
            "It starts in the project, once for each.",
        ]
    );
    home.import_with_tools(&from(&["claude-code"]), &["get", "put", "drop_all"]);

    assert_eq!(
        home.json("router.json")["profiles"],
        json!({
            "db in Claude Code": {"disabledTools": ["db::drop*"], "confirmTools": ["db::put"], "hosts": ["claude-code"]},
            "db in Claude Code, shop": {"backends": ["*", "!db"], "hosts": ["claude-code"], "workspaces": ["/shop"]},
        })
    );
    assert_eq!(
        home.json(SETTINGS)["permissions"]["allow"],
        json!(["mcp__db", "mcp__router__db__get"])
    );
    home.hosts.disconnect("claude-code", true).unwrap();
    assert_eq!(home.read(SETTINGS), settings);
}

#[test]
fn a_denial_reaches_a_tool_that_the_host_spells_otherwise() {
    let home = Home::new();
    home.write(CLAUDE, json!({"mcpServers": {"my db": {"command": "db"}}}));
    home.write(
        SETTINGS,
        json!({"permissions": {"deny": ["mcp__my_db__table_drop"]}}),
    );
    home.import_with_tools(&from(&["claude-code"]), &["table.drop", "get"]);
    let settings = home.settings();
    let denied = ["table.drop", "get"].map(|tool| {
        settings.profiles()[0]
            .disabled_tools
            .matches(&settings.backends[0], tool)
    });
    assert_eq!((denied, settings.profiles().len()), ([true, false], 1));
}

#[test]
fn a_server_stays_where_a_rule_cannot_follow_it() {
    let hook =
        |matcher| json!({"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": []}]}}).to_string();
    let by_arguments = "[[rule]]\nmcpName = 'db'\ntoolName = 'run'\nargsPattern = 'DROP'\ndecision = 'deny'\npriority = 1";
    let agent = json!({"agent": {"plan": {"tools": {"db*": false, "write": false}}}}).to_string();
    for (host, file, text, cause) in [
        ("claude-code", SETTINGS, hook("Bash|mcp__db__.*"), "a hook"),
        (
            "claude-code",
            SETTINGS,
            hook("^mcp__(git|d.*)__(put|drop)$"),
            "a hook",
        ),
        (
            "claude-code",
            SETTINGS,
            "{\"permissions\": {\"deny\": [\"mcp__db\"".into(),
            "an error",
        ),
        (
            "claude-code",
            ".claude/agents/a.md",
            "---\r\ndisallowedTools: Bash, mcp__db\r\n---\r\nmcp__web".into(),
            "one agent",
        ),
        (
            "gemini-cli",
            ".gemini/policies/a.toml",
            by_arguments.into(),
            "some calls",
        ),
        (
            "gemini-cli",
            "shop/.gemini/settings.json",
            json!({"mcp": {"allowed": ["db"]}}).to_string(),
            "not the router",
        ),
        (
            "codex",
            "shop/.codex/config.toml",
            "[mcp_servers.db]\nenabled = false".into(),
            "merged into",
        ),
        ("opencode", "shop/opencode.json", agent, "one agent"),
        (
            "opencode",
            "shop/.opencode/agent/a.md",
            "---\npermission:\n  db_drop: deny\n  bash:\n    web*: ask\n---".into(),
            "one agent",
        ),
    ] {
        let home = Home::new();
        home.write(CLAUDE, two_servers());
        home.write(GEMINI, two_servers());
        let local = |name| json!({"type": "local", "command": [name]});
        home.write(
            OPENCODE,
            json!({"mcp": {"db": local("db"), "web": local("web")}}),
        );
        let shop = home.path("shop");
        home.write(CODEX, format!("mcp_servers.db.command = 'db'\nmcp_servers.web.command = 'web'\nprojects.{shop:?}.trust_level = 'trusted'"));
        home.write(file, &text);

        let request = ImportRequest {
            project: Some(shop),
            ..from(&[host])
        };
        let report = home.import(&request, &[]);

        let reason = report[0].reason.clone().unwrap_or_default();
        assert!(
            reason.contains(file) && reason.contains(cause),
            "{text}: {reason}"
        );
        assert_eq!(home.config.entry_names().unwrap(), ["web"], "{text}");
    }
}

#[test]
fn a_switch_in_the_home_folder_does_not_reach_every_project() {
    let home = Home::new();
    let mut main = two_servers();
    main["projects"][home.folder.path().to_str().unwrap()] = json!({"disabledMcpServers": ["db"]});
    home.write(CLAUDE, main);
    let report = home.import(&from(&["claude-code"]), &[]);
    assert!(
        report[0]
            .reason
            .as_ref()
            .unwrap()
            .contains("must not reach the projects within")
    );
}

#[test]
fn a_projects_approved_namesake_goes_on_replacing_the_users_server() {
    let home = Home::new();
    let (mut main, shop) = (two_servers(), home.path("shop").display().to_string());
    main["projects"][&shop] = json!({"enabledMcpjsonServers": ["db"]});
    home.write(CLAUDE, main);
    home.write("shop/.mcp.json", two_servers());
    home.import(&from(&["claude-code"]), &[]);
    let profiles = home.json("router.json")["profiles"].take();
    assert_eq!(
        profiles,
        json!({"db in Claude Code, shop": {"backends": ["*", "!db"], "hosts": ["claude-code"], "workspaces": [shop]}})
    );
}

#[test]
fn a_list_of_allowed_servers_admits_the_router_and_nothing_else_through_it() {
    let home = Home::new();
    home.write(
        "router.json",
        json!({"mcpServers": {"other": {"command": "o"}}}),
    );
    let mut settings = two_servers();
    settings["mcp"] = json!({"allowed": ["db"]});
    home.write(GEMINI, &settings);
    let seen = || home.json("router.json")["profiles"]["Allowed in Gemini CLI"]["backends"].take();
    assert!(
        home.hosts
            .plan_import(&from(&["gemini-cli"]))
            .unwrap()
            .hosts[0]
            .gains
            .is_empty()
    );

    home.hosts.connect("gemini-cli").unwrap();
    assert_eq!(
        (home.json(GEMINI)["mcp"]["allowed"].take(), seen()),
        (json!(["db", "router"]), json!([]))
    );
    home.import(&from(&["gemini-cli"]), &[]);
    assert_eq!(seen(), json!(["db"]));
    home.hosts.disconnect("gemini-cli", true).unwrap();
    assert_eq!((home.json(GEMINI), seen()), (settings, Value::Null));
}

#[test]
fn one_backend_keeps_each_hosts_own_switch() {
    let home = Home::new();
    let off = json!({"mcpServers": {"db": {"command": "db", "disabled": true}}});
    home.write(CURSOR, &off);
    home.write(CLAUDE, two_servers());
    home.import(&from(&["cursor", "claude-code"]), &[]);

    assert_eq!(
        home.config.entry("db").unwrap(),
        json!({"command": "db", "inWorkspace": true})
    );
    assert!(!home.settings().profiles()["db in Cursor"].allows_backend("db"));
    home.hosts.disconnect("cursor", true).unwrap();
    assert_eq!(home.json(CURSOR), off);
}

#[test]
fn a_renamed_servers_profile_is_not_overwritten_by_a_namesakes() {
    let home = Home::new();
    for (command, tool) in [("one", "drop"), ("two", "put")] {
        home.write(
            CURSOR,
            json!({"mcpServers": {"db": {"command": command, "disabledTools": [tool]}}}),
        );
        home.import(&from(&["cursor"]), &[]);
        let (name, new_name) = ("db".into(), command.into());
        home.config
            .edit(&[Edit::RenameBackend { name, new_name }])
            .unwrap();
    }
    let settings = home.settings();
    let denied: Vec<_> = settings
        .profiles()
        .values()
        .flat_map(|it| it.disabled_tools.as_slice())
        .collect();
    assert_eq!(denied, ["one::drop", "two::put"]);
}

#[test]
fn what_the_routers_entry_was_given_survives_a_disconnect() {
    let home = Home::new();
    home.write(CODEX, "[mcp_servers.db]\ncommand = 'db'\nenv_vars = ['REGION']\ndefault_tools_approval_mode = 'writes'\ntools.put.approval_mode = 'approve'\n");
    home.import(&from(&["codex"]), &[]);
    for _ in 0..2 {
        let router = &home.value(CODEX)["mcp_servers"]["router"];
        assert_eq!(
            [
                &router["env_vars"],
                &router["default_tools_approval_mode"],
                &router["tools"]
            ],
            [
                &json!(["REGION"]),
                &json!("writes"),
                &json!({"db__put": {"approval_mode": "approve"}})
            ]
        );
        home.hosts.disconnect("codex", false).unwrap();
        home.hosts.connect("codex").unwrap();
    }
}

#[test]
fn approvals_follow_in_cursor_and_in_an_entrys_own_list() {
    let home = Home::new();
    home.write(CURSOR, two_servers());
    home.write(
        ".cursor/permissions.json",
        json!({"mcpAllowlist": ["DB:get*"]}),
    );
    let kiro = ".kiro/settings/mcp.json";
    home.write(kiro, json!({"mcpServers": {"db": {"command": "db", "autoApprove": ["*"], "disabledTools": ["put"]}}}));
    home.import_with_tools(&from(&["cursor", "kiro"]), &["getRow", "put"]);
    assert_eq!(
        home.json(".cursor/permissions.json")["mcpAllowlist"],
        json!(["DB:get*", "router:db__getRow"])
    );
    assert_eq!(
        home.json(kiro)["mcpServers"]["router"]["autoApprove"],
        json!(["db__getRow"])
    );
}

#[test]
fn an_import_of_the_first_release_is_mended() {
    let home = Home::new();
    home.write(
        "router.json",
        json!({"backends": [{"name": "db", "command": "db", "env": {"KEY": "${env:KEY}"}}]}),
    );
    home.write(
        GEMINI,
        json!({"mcp": {"allowed": ["db"]}, "tools": {"exclude": ["mcp_db_drop"]}}),
    );
    let origin = json!({"configFile": home.config.path(), "host": "gemini-cli", "project": null, "name": "db", "backend": "db", "fingerprint": "", "extras": {"trust": true}});
    home.write("data/imported.json", json!([origin]));
    let gaps = || home.hosts.rule_gaps("gemini-cli", None).unwrap();
    let profile = |name: &str| home.json("router.json")["profiles"][name].take();

    // Connecting alone must not let it in, since its denial is not there yet.
    home.hosts.connect("gemini-cli").unwrap();
    assert_eq!(profile("Allowed in Gemini CLI")["backends"], json!([]));
    assert_eq!(
        gaps(),
        [
            "db: Denied for Gemini CLI: drop.",
            "db: Approved for Gemini CLI: every tool, but none that it adds later.",
            "db: Started in the project, and not in the home folder.",
            "db: Given the variables KEY.",
            "Gemini CLI's list of allowed servers shuts them out.",
        ]
    );

    let staged = home.hosts.stage_mending("gemini-cli", None).unwrap();
    home.hosts
        .finish_import(staged, &[("db".to_owned(), Verdict::Answered)].into())
        .unwrap();

    assert_eq!(
        profile("db in Gemini CLI")["disabledTools"],
        json!(["db::drop"])
    );
    assert_eq!(profile("Allowed in Gemini CLI")["backends"], json!(["db"]));
    assert_eq!(
        home.json(GEMINI)["mcpServers"]["router"]["env"],
        json!({"KEY": "${KEY}"})
    );
    assert!(home.settings().entries()[0].in_workspace() && gaps().is_empty());
}

#[test]
fn a_server_is_checked_in_the_project_that_has_its_files() {
    let home = Home::new();
    home.write("shop/tools/shop.js", "");
    home.write("blog/index.html", "");
    let projects = ["blog", "shop"].map(|it| (home.path(it).display().to_string(), json!({})));
    let servers = json!({"shop": {"command": "node", "args": ["tools/shop.js"]}});
    home.write(
        CLAUDE,
        json!({"mcpServers": servers, "projects": Value::from_iter(projects)}),
    );
    let staged = home.hosts.stage_import(&from(&["claude-code"])).unwrap();
    assert_eq!(staged.checks()[0].folder, Some(home.path("shop")));
}
