//! What belongs to a server follows it through a rename, and goes with it.

use crate::*;

const CLAUDE_RULES: &str = ".claude/settings.json";

fn imported_files() -> Home {
    let home = Home::with("{}");
    home.write(
        CURSOR,
        json!({"mcpServers": {"files": with_token("serve-files", "mine")}}),
    );
    home.import(&["cursor"], || {}).unwrap();
    home
}

fn put_back(home: &Home) -> Value {
    home.hosts.disconnect("cursor", true).unwrap();
    home.json(CURSOR)["mcpServers"].take()
}

#[test]
fn the_renamed_and_changed_server_is_put_back_and_not_its_namesake() {
    let home = imported_files();
    home.save(Some("files"), "docs", json!({"args": ["--new"]}))
        .unwrap();
    home.save(None, "files", with_token("other", "not mine"))
        .unwrap();
    // A disconnect that puts nothing back keeps the offer.
    home.hosts.disconnect("cursor", false).unwrap();

    let mut expected = with_token("serve-files", "mine");
    expected["args"] = json!(["--new"]);
    assert_eq!(put_back(&home), json!({"files": expected}));
}

#[test]
fn a_rename_by_hand_is_followed_by_how_the_server_starts() {
    let home = imported_files();
    let mut config = home.json("router.json");
    config["backends"][0]["name"] = "docs".into();
    config["backends"]
        .as_array_mut()
        .unwrap()
        .push(json!({"name": "files", "command": "other"}));
    home.write("router.json", config);

    assert_eq!(
        put_back(&home),
        json!({"files": with_token("serve-files", "mine")})
    );
}

#[test]
fn a_server_that_was_changed_beyond_recognition_is_named_and_never_mistaken() {
    let home = imported_files();
    let text = home.read("router.json").replace("serve-files", "new");
    home.write("router.json", text.replace("\"files\"", "\"docs\""));
    home.save(None, "files", with_token("other", "not mine"))
        .unwrap();

    assert_eq!(
        home.hosts.lost_imports(Host::with_id("cursor").unwrap()),
        ["files"]
    );
    assert_eq!(put_back(&home), json!({}));
}

#[test]
fn a_hosts_approvals_and_the_imports_profile_follow_and_go() {
    let home = Home::with("{}");
    home.write(
        ".claude.json",
        json!({"mcpServers": {"files": {"command": "f"}}}),
    );
    let rules = json!({"allow": ["mcp__files__read"], "deny": ["mcp__files__write"]});
    home.write(CLAUDE_RULES, json!({"permissions": rules}));
    home.import(&["claude-code"], || {}).unwrap();
    let allowed = || home.json(CLAUDE_RULES)["permissions"]["allow"].take();

    home.save(Some("files"), "docs", json!({})).unwrap();
    assert_eq!(
        allowed(),
        json!(["mcp__files__read", "mcp__router__docs__read"])
    );
    let settings = home.settings();
    assert!(
        settings.profiles()[0]
            .disabled_tools
            .matches(&settings.backends[0], "write")
    );

    home.edit(json!({"kind": "removeBackend", "name": "docs"}))
        .unwrap();
    assert_eq!(allowed(), rules["allow"]);
    assert!(home.settings().profiles().is_empty());
    assert_eq!(home.json("router.json")["backends"], json!([]));

    home.undo();
    home.hosts.disconnect("claude-code", true).unwrap();
    assert_eq!(home.json(CLAUDE_RULES), json!({"permissions": rules}));
}

#[test]
fn use_counts_follow_and_go_and_come_back() {
    let home =
        Home::with(json!({"mcpServers": {"git": {"command": "g"}, "git__hub": {"command": "h"}}}));
    let tally = json!({"weight": 3.0, "last": 1_700_000_000});
    let tools = json!({"git__log": tally, "git__hub__search": tally});
    home.write("data/usage.json", json!({"version": 1, "tools": tools}));
    let counts = || home.json("data/usage.json")["tools"].take();

    home.save(Some("git"), "vcs", json!({})).unwrap();
    assert_eq!(
        counts(),
        json!({"vcs__log": tally, "git__hub__search": tally})
    );
    home.edit(json!({"kind": "removeBackend", "name": "vcs"}))
        .unwrap();
    assert_eq!(counts(), json!({"git__hub__search": tally}));

    home.undo();
    home.undo();
    assert_eq!(counts(), tools);
}

#[test]
fn a_rename_in_the_text_takes_the_rules_along_and_a_cut_leaves_them() {
    let text = r#"{"mcpServers": {"git": {"command": "g"}, "db": {"command": "d"}}, "disabledTools": ["git__push", "db__drop"]}"#;
    let home = Home::with(text);
    let typed = text
        .replace("\"git\"", "\"vcs\"")
        .replace(r#", "db": {"command": "d"}"#, "");

    home.editor.save_text(&typed, text).unwrap();

    assert_eq!(
        home.read("router.json"),
        typed.replace("git__push", "vcs__push")
    );
}

#[test]
fn a_rename_in_the_text_is_followed_though_a_newcomer_takes_the_name() {
    let home = imported_files();
    let (before, mut config) = (home.read("router.json"), home.json("router.json"));
    config["backends"][0]["name"] = "docs".into();
    config["backends"]
        .as_array_mut()
        .unwrap()
        .push(json!({"name": "files", "command": "other"}));

    home.editor.save_text(&config.to_string(), &before).unwrap();

    assert_eq!(
        put_back(&home),
        json!({"files": with_token("serve-files", "mine")})
    );
}
