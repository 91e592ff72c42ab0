//! The rules of a server that is renamed or removed.

use mcp_router_config::*;
use serde_json::{Value, json};

use crate::Scratch;

const LONG: &str = "delete_every_branch_of_the_repository_and_all_its_forks";

fn rename(name: &str) -> [Edit; 1] {
    [Edit::RenameBackend {
        name: name.into(),
        new_name: "vcs".into(),
    }]
}

fn with_rules(name: &str, rules: Value) -> Scratch {
    let servers = json!({name: {"command": "x"}});
    Scratch::with(
        &json!({"mcpServers": servers, "disabledTools": rules, "confirmTools": rules}).to_string(),
    )
}

fn listed(name: &str, tool: &str) -> String {
    Backend::from_entry(name, &json!({"command": "x"}))
        .unwrap()
        .tool_name(tool)
}

#[test]
fn a_shortened_name_follows_a_rename_and_goes_with_its_server() {
    for name in ["git", "the company's own very long git server"] {
        for tool in [LONG, "push.force", "удалить"] {
            let scratch = with_rules(name, json!([listed(name, tool)]));
            let known = KnownTools::from([(name.to_owned(), vec![tool.to_owned()])]);
            let text = scratch.text();

            Editing::new(&scratch.file, known.clone())
                .edit(&rename(name))
                .unwrap();
            let config = scratch.config();
            assert!(
                config.disabled_tools.matches(&config.backends[0], tool),
                "{config:?}"
            );
            assert_eq!(config.confirm_tools, config.disabled_tools);

            std::fs::write(scratch.file.path(), text).unwrap();
            let removal = [Edit::RemoveBackend { name: name.into() }];
            Editing::new(&scratch.file, known).edit(&removal).unwrap();
            assert!(scratch.config().disabled_tools.is_empty());
        }
    }
}

#[test]
fn a_rename_that_would_lose_a_rule_is_refused() {
    let scratch = with_rules("git", json!([listed("git", LONG)]));
    let text = scratch.text();
    let error = scratch.file.edit(&rename("git")).unwrap_err();
    assert!(error.to_string().contains(&listed("git", LONG)), "{error}");
    assert_eq!(scratch.text(), text);
}

#[test]
fn an_exception_that_fits_the_new_name_frees_nothing() {
    let scratch = with_rules("git", json!(["git__push", "!v*"]));
    let known = KnownTools::from([("git".to_owned(), vec!["push".to_owned()])]);
    Editing::new(&scratch.file, known)
        .edit(&rename("git"))
        .unwrap();
    let config = scratch.config();
    assert!(config.disabled_tools.matches(&config.backends[0], "push"));
}

#[test]
fn a_removed_server_takes_only_its_own_rules() {
    let rules = json!([
        "git__*",
        "!git::log",
        "mcp_git_push",
        "mcp_git_hub_push",
        "g*__rm",
        "push"
    ]);
    let scratch = Scratch::with(
        &json!({
            "mcpServers": {"git": {"command": "g"}, "git_hub": {"command": "h"}},
            "disabledTools": rules, "alwaysInclude": rules,
            "profiles": {"work": {"backends": ["*", "!git"], "confirmTools": rules}},
            "plugins": [{"name": "rate-limit", "limits": {"git__push": 1, "push": 2}}],
        })
        .to_string(),
    );

    scratch
        .file
        .edit(&[Edit::RemoveBackend { name: "git".into() }])
        .unwrap();

    let (after, left) = (
        json!(scratch.file.load_settings().unwrap().settings),
        json!(["mcp_git_hub_push", "g*__rm", "push"]),
    );
    let profile = &after["profiles"]["work"];
    assert_eq!(
        [
            &after["disabledTools"],
            &after["alwaysInclude"],
            &profile["confirmTools"]
        ],
        [&left; 3]
    );
    assert_eq!(profile["backends"], json!(["*"]));
    assert_eq!(after["plugins"][0]["limits"], json!({"push": 2}));
}

#[test]
fn a_rule_for_a_tools_new_name_outlasts_that_name() {
    let entry = json!({"command": "x", "tools": {"push": {"name": "publish"}}});
    let scratch = Scratch::with(
        &json!({"mcpServers": {"git": entry}, "disabledTools": ["git__publish"]}).to_string(),
    );
    let (name, key, value) = ("git".into(), "tools".into(), Value::Null);

    scratch
        .file
        .edit(&[Edit::SetBackendKey { name, key, value }])
        .unwrap();

    let config = scratch.config();
    assert!(config.disabled_tools.matches(&config.backends[0], "push"));
}

#[test]
fn a_rule_that_reaches_another_server_stays_with_it() {
    let servers = json!({"git": {"command": "g"}, "git_hub": {"command": "h"}, "db": {"command": "d", "prefix": "old"}, "pg": {"command": "p", "prefix": "db"}});
    let rules = json!(["mcp_git_*", "db__drop"]);
    let scratch =
        Scratch::with(&json!({"mcpServers": servers, "disabledTools": rules}).to_string());

    scratch
        .file
        .edit(&["git", "db"].map(|name| Edit::RemoveBackend { name: name.into() }))
        .unwrap();

    assert_eq!(json!(scratch.config().disabled_tools), rules);
}

#[test]
fn any_wildcard_covers_the_same_tools_after_a_rename() {
    for rule in [
        "github_*",
        "github*delete*",
        "*hub*delete*",
        "git*::get_*",
        "mcp_git*_me",
        "*delete*",
        "g*__get_me",
        "*b",
    ] {
        let limits = json!([{"name": "rate-limit", "limits": {rule: 1}}]);
        let scratch = Scratch::with(&json!({"mcpServers": {"github": {"command": "x"}}, "disabledTools": [rule], "plugins": limits}).to_string());
        let covered = || {
            let config = scratch.config();
            let limits = json!(config.plugins[0])["limits"].take();
            let limited = ToolPatterns::from_iter(limits.as_object().unwrap().keys());
            ["delete_repo", "get_me", "list"].map(|tool| {
                [&config.disabled_tools, &limited].map(|it| it.matches(&config.backends[0], tool))
            })
        };
        let before = covered();
        scratch.file.edit(&rename("github")).unwrap();
        assert_eq!(covered(), before, "{rule}: {}", scratch.text());
    }
}

#[test]
fn a_tools_new_name_frees_it_by_no_wildcard_and_its_fixed_arguments_are_never_dropped() {
    let with_tools =
        |tools: Value| json!({"command": "x", "readOnlyTools": ["read*"], "tools": tools});
    let entry = Entry::from_json(
        "db",
        &with_tools(json!({"drop": {"name": "read_and_drop"}})),
    )
    .unwrap();
    assert!(ToolPatterns::from_iter(["db__drop", "!db__read*"]).covers(&entry, "drop"));
    assert!(!entry.lists_tool_as_read_only("drop"));

    for tools in [
        json!({"drop": {"arguments": {"a": 1}}, "read": "get"}),
        json!({"drop": {"args": {"a": 1}}}),
    ] {
        assert!(Entry::from_json("db", &with_tools(tools)).is_err());
    }
    assert!(
        Entry::from_json(
            "db",
            &with_tools(json!({"drop": {"approval_mode": "prompt"}}))
        )
        .is_ok()
    );
}
