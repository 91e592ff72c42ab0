//! The edits that the window, the tray and the command line make.

use mcp_router_config::*;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::Scratch;

const LISTED: &str = r#"{
  // mine
  "future": 1,
  "backends": [
    { "name": "git", "command": "g" /* pinned */, "odd": true },
    { "name": "git_hub", "command": "h", "disabled": true }
  ]
}"#;
const PASTED: &str = "\u{feff}{\r\n\t// mine\r\n\t\"future\": 1,\r\n\t\"mcpServers\": {\r\n\t\t\"git\": { \"command\": \"g\" },\r\n\t},\r\n}";

impl Scratch {
    fn edit(&self, edit: Value) -> Result<(), EditError> {
        self.file.edit(&[serde_json::from_value(edit).unwrap()])
    }
}

#[test]
fn an_edit_touches_only_its_own_value() {
    let scratch = Scratch::with(LISTED);
    scratch.edit(json!({"kind": "replaceBackend", "name": "git", "entry": {"command": "G", "odd": true}})).unwrap();
    scratch
        .edit(json!({"kind": "switchBackend", "name": "git_hub", "enabled": true}))
        .unwrap();
    assert_eq!(
        scratch.text(),
        LISTED
            .replace("\"g\"", "\"G\"")
            .replace("\"disabled\": true", "\"disabled\": false")
    );
}

#[test]
fn a_refused_edit_changes_nothing() {
    let scratch = Scratch::with(LISTED);
    let deep = (0..40).fold(json!(1), |inner, _| json!([inner]));
    for (edit, code) in [
        (
            json!({"kind": "setSetting", "path": ["maxTools"], "value": 1}),
            "config_invalid",
        ),
        (
            json!({"kind": "setSetting", "path": ["backends", "x"], "value": 1}),
            "entry_invalid",
        ),
        (
            json!({"kind": "setSetting", "path": ["deep"], "value": deep}),
            "entry_invalid",
        ),
        (
            json!({"kind": "addBackend", "name": "git", "entry": {"command": "x"}}),
            "name_taken",
        ),
        (
            json!({"kind": "addBackend", "name": "new", "entry": {}}),
            "entry_invalid",
        ),
        (
            json!({"kind": "renameBackend", "name": "git", "newName": " "}),
            "entry_invalid",
        ),
        (
            json!({"kind": "removeBackend", "name": "gone"}),
            "no_such_backend",
        ),
    ] {
        assert_eq!(scratch.edit(edit).unwrap_err().code(), code);
        assert_eq!(scratch.text(), LISTED);
    }
}

#[test]
fn a_rename_takes_its_patterns_along() {
    let scratch = Scratch::with(LISTED);
    let set = |key: &str, value| {
        scratch
            .edit(json!({"kind": "setSetting", "path": [key], "value": value}))
            .unwrap()
    };
    set(
        "disabledTools",
        json!([
            "git__a",
            "!git::b",
            "mcp_git_c",
            "mcp_git_hub_d",
            "gi*__e",
            "f"
        ]),
    );
    set(
        "plugins",
        json!([{"name": "rate-limit", "limits": {"git__a": 1}}]),
    );

    scratch
        .edit(json!({"kind": "renameBackend", "name": "git", "newName": "my vcs"}))
        .unwrap();

    let config = json!(scratch.config());
    assert_eq!(
        config["disabledTools"],
        json!([
            "my_vcs__a",
            "!my_vcs::b",
            "mcp_my_vcs_c",
            "mcp_git_hub_d",
            "gi*__e",
            "my_vcs__e",
            "f"
        ])
    );
    assert_eq!(config["plugins"][0]["limits"], json!({"my_vcs__a": 1}));
}

#[test]
fn a_tool_under_a_wildcard_gets_an_exception_and_loses_it_again() {
    let scratch = Scratch::with(&LISTED.replace("\"future\": 1", "\"confirmTools\": [\"git__*\"]"));
    let mark = |on| {
        scratch.edit(json!({"kind": "markTools", "backend": "git", "tools": ["log"], "mark": "confirm", "on": on})).unwrap();
        json!(scratch.config().confirm_tools)
    };
    assert_eq!(mark(false), json!(["git__*", "!git__log"]));
    assert_eq!(mark(true), json!(["git__*"]));
}

#[test]
fn plugins_are_written_in_their_shortest_form() {
    let scratch = Scratch::with("");
    scratch
        .edit(json!({"kind": "setPlugin", "plugin": {"name": "audit"}}))
        .unwrap();
    scratch
        .edit(json!({"kind": "setPlugin", "plugin": {"name": "rate-limit"}}))
        .unwrap();
    assert_eq!(
        scratch.text(),
        "{\n  \"plugins\": [\"audit\", \"rate-limit\"]\n}\n"
    );
    scratch
        .edit(json!({"kind": "setPlugin", "plugin": {"name": "rate-limit", "defaultLimit": 5}}))
        .unwrap();
    scratch
        .edit(json!({"kind": "removePlugin", "name": "audit"}))
        .unwrap();
    assert_eq!(
        json!(scratch.config().plugins),
        json!([{"name": "rate-limit", "defaultLimit": 5, "limits": {}}])
    );
}

#[test]
fn a_change_made_elsewhere_is_never_overwritten() {
    let scratch = Scratch::with(LISTED);
    let loaded = LoadedEntry {
        name: "git".into(),
        entry: scratch.file.entry("git").unwrap(),
    };
    let outside = LISTED.replace("\"g\"", "\"outside\"");
    std::fs::write(scratch.file.path(), &outside).unwrap();

    let form = EntryForm {
        name: "git".into(),
        entry: json!({"command": "x"}),
        secrets: vec![],
        replaces: Some(loaded),
    };
    assert_eq!(
        scratch
            .file
            .save_entry(&form, &scratch.keyring)
            .unwrap_err()
            .code(),
        "conflict"
    );
    assert_eq!(
        scratch.file.save_text("{}", LISTED).unwrap_err().code(),
        "conflict"
    );
    assert_eq!(scratch.text(), outside);
    scratch.file.save_text("{}", &outside).unwrap();
    assert_eq!(scratch.text(), "{}");
}

#[test]
fn edits_at_the_same_moment_all_land() {
    let scratch = Scratch::with("");
    std::thread::scope(|threads| {
        for index in 0..8 {
            let add =
                json!({"kind": "addBackend", "name": index.to_string(), "entry": {"command": "x"}});
            threads.spawn(|| scratch.edit(add).unwrap());
        }
    });
    assert_eq!(scratch.config().backends.len(), 8);
}

const NAMES: &[&str] = &["git", "git_hub", "git hub", "日\"本"];
const TOOLS: &[&str] = &["log", "log.all", "push"];

fn edit() -> impl Strategy<Value = Edit> {
    let name = || prop::sample::select(NAMES).prop_map(String::from);
    let tool = prop::sample::select(TOOLS).prop_map(String::from);
    prop_oneof![
        name().prop_map(|name| Edit::AddBackend {
            name,
            entry: json!({"command": "x"})
        }),
        name().prop_map(|name| Edit::RemoveBackend { name }),
        (name(), name()).prop_map(|(name, new_name)| Edit::RenameBackend { name, new_name }),
        (name(), any::<bool>()).prop_map(|(name, enabled)| Edit::SwitchBackend { name, enabled }),
        (name(), tool, any::<bool>()).prop_map(|(backend, tool, on)| Edit::MarkTools {
            backend,
            tools: vec![tool],
            mark: ToolMark::Disabled,
            on
        }),
        Just(Edit::SetSetting {
            path: vec!["disabledTools".into()],
            value: json!(["git*", "push"])
        }),
    ]
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn every_edit_has_its_effect_and_keeps_the_rest(text in prop::sample::select(&[LISTED, PASTED][..]), edits in prop::collection::vec(edit(), 1..10)) {
        let scratch = Scratch::with(text);
        for edit in edits {
            let before = scratch.config();
            let outcome = scratch.file.edit(std::slice::from_ref(&edit));
            let after = scratch.config();
            let disabled = |config: &Config, name: &str, tool: &str| config.disabled_tools.matches(config.backend(name).unwrap(), tool);
            match edit {
                _ if outcome.is_err() => prop_assert_eq!(&after, &before),
                Edit::AddBackend { name, .. } => prop_assert_eq!(&after.backends.last().unwrap().name, &name),
                Edit::RemoveBackend { name } => prop_assert!(after.backend(&name).is_none()),
                Edit::SwitchBackend { name, enabled } => prop_assert_eq!(after.backend(&name).unwrap().enabled, enabled),
                Edit::RenameBackend { name, new_name } => {
                    prop_assert_eq!(&after.backend(&new_name).unwrap().transport, &before.backend(&name).unwrap().transport);
                }
                Edit::MarkTools { backend, tools, on, .. } => {
                    for (other, &tool) in before.backends.iter().flat_map(|other| TOOLS.iter().map(|tool| (&other.name, tool))) {
                        let expected = if *other == backend && tool == tools[0] { on } else { disabled(&before, other, tool) };
                        prop_assert_eq!(disabled(&after, other, tool), expected);
                    }
                }
                _ => prop_assert_eq!(&after.backends, &before.backends),
            }
            let now = scratch.text();
            prop_assert_eq!(&now[..text.find("1,").unwrap()], &text[..text.find("1,").unwrap()]);
            prop_assert_eq!(now.matches('\r').count() == now.matches('\n').count(), text == PASTED);
        }
    }
}
