//! The forms for a profile and for a tool.

use crate::*;

fn save_profile(home: &Home, form: Value) -> Result<(), HostError> {
    (home.editor).save_profile(&serde_json::from_value(form).unwrap())
}

fn save_tool(home: &Home, mut form: Value) -> Result<(), HostError> {
    (form["server"], form["tool"]) = ("db".into(), "query".into());
    (home.editor).save_tool(&serde_json::from_value(form).unwrap())
}

#[test]
fn a_renamed_profile_stays_as_written_and_stays_active() {
    let text = r#"{
  "activeProfile": "old",
  "profiles": {
    "old": { /* why */ "hosts": "zed", "readOnly": false },
    "other": {},
  },
}"#;
    let home = Home::with(text);
    for (name, replaces, why) in [
        ("other", json!("old"), "already a profile"),
        ("other", json!(null), "already a profile"),
        (" ", json!("old"), "one line"),
        ("new", json!("gone"), "changed elsewhere"),
    ] {
        let form = json!({"name": name, "replaces": replaces, "changes": {}});
        let refusal = save_profile(&home, form).unwrap_err().to_string();
        assert!(refusal.contains(why), "{refusal}");
    }
    let form = json!({"name": "new", "replaces": "old", "changes": {"readOnly": true}});
    save_profile(&home, form).unwrap();
    let expected = text.replace("old", "new").replace("false", "true");
    assert_eq!(home.read("router.json"), expected);

    home.editor.remove_profile("new").unwrap();
    assert_eq!(home.json("router.json"), json!({"profiles": {"other": {}}}));
    home.undo();
    assert_eq!(home.read("router.json"), expected);
}

#[test]
fn putting_back_takes_an_imports_renamed_profile_and_not_its_namesake() {
    for is_renamed in [true, false] {
        let home = Home::with("{}");
        let servers = json!({"mcpServers": {"files": {"command": "f"}}});
        home.write(".claude.json", servers);
        let rules = json!({"permissions": {"deny": ["mcp__files__write"]}});
        home.write(".claude/settings.json", rules);
        home.import(&["claude-code"], || {}).unwrap();
        let names = || Vec::from_iter(home.settings().profiles().keys().cloned());
        let old = names().remove(0);

        match is_renamed {
            true => save_profile(
                &home,
                json!({"name": "new", "replaces": old, "changes": {}}),
            ),
            false => home.editor.remove_profile(&old),
        }
        .unwrap();
        save_profile(&home, json!({"name": old, "changes": {}})).unwrap();
        home.hosts.disconnect("claude-code", true).unwrap();
        assert_eq!(names(), [old]);
    }
}

#[test]
fn a_tools_change_leaves_the_rest_as_written() {
    let rest = r#""other": {"arguments": {"n": 123456789012345678901234, "x": 1.50}} /* kept */"#;
    let tools = format!(r#"{{{rest}, "query": {{"later": 1, "name": "ask"}}}}"#);
    let home = Home::with(format!(
        r#"{{"mcpServers": {{"db": {{"command": "db", "tools": {tools}}}}}}}"#
    ));
    let typed =
        r#"{"id": 9007199254740993, "rate": 1.0, "part": 0.1, "none": null, "text": "1e999"}"#;
    save_tool(&home, json!({"arguments": typed, "name": ""})).unwrap();

    let expected: Value = typed.parse().unwrap();
    let written = home.json("router.json")["mcpServers"]["db"]["tools"]["query"].take();
    assert_eq!(written, json!({"later": 1, "arguments": expected}));
    assert!(
        home.read("router.json")
            .contains(rest.trim_end_matches(" /* kept */"))
    );
    assert!(home.read("router.json").contains("/* kept */"));

    let before = home.read("router.json");
    for (arguments, why) in [
        (r#"{"n": [18446744073709551616]}"#, "would be rounded"),
        (r#"{"n": 100000000000000000000000}"#, "would be rounded"),
        (r#"{"n": 0.12345678901234567890123}"#, "would be rounded"),
        (r#"{"n": 1e999}"#, "would be rounded"),
        (r#"{"n": 1, "n": 2}"#, "twice"),
        ("[1]", "expected an object"),
    ] {
        let refusal = save_tool(&home, json!({"arguments": arguments})).unwrap_err();
        assert!(refusal.to_string().contains(why), "{refusal}");
    }
    assert_eq!(home.read("router.json"), before);
}

#[test]
fn another_hosts_list_of_tools_is_not_overwritten() {
    let home = Home::with(json!({"mcpServers": {"db": {"command": "db", "tools": ["*"]}}}));
    let refusal = save_tool(&home, json!({"name": "ask"})).unwrap_err();
    assert!(refusal.to_string().contains("another host's form"));
}
