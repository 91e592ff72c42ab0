use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::backend::testing::tool;
use crate::workspace::Workspace;

fn settings(mut file: Value) -> Arc<Settings> {
    if file["mcpServers"].is_null() {
        file["mcpServers"] = json!({ "db": { "command": "db" } });
    }
    Arc::new(Settings::parse(&file.to_string()).unwrap().settings)
}

fn host(client: &str, folder: &str) -> Viewer {
    Viewer {
        client: Some(client.into()),
        workspace: Workspace::of_folders(&[std::env::temp_dir().join(folder)]),
        ..Viewer::default()
    }
}

fn access(settings: &Arc<Settings>, viewer: &Viewer, definition: Value, reach: Reach) -> Access {
    let policy = Policy::new(settings, &[], viewer, &Environment::from_process());
    policy.access(&settings.entries()[0], &tool(definition), reach)
}

fn by_name(settings: &Arc<Settings>, viewer: &Viewer, name: &str) -> Access {
    let definition = json!({ "name": name, "annotations": { "readOnlyHint": name == "read" } });
    access(settings, viewer, definition, Reach::ByName)
}

fn profile(name: &str) -> Rule {
    Rule::Profile(name.into())
}

#[test]
fn a_switched_off_tool_is_hidden_even_if_it_is_also_asked_about() {
    let settings =
        settings(json!({ "disabledTools": ["drop"], "confirmTools": ["db__*", "!read"] }));
    let viewer = host("cursor", "shop");
    assert_eq!(
        by_name(&settings, &viewer, "drop"),
        Access::Hidden(Rule::Key("disabledTools"))
    );
    assert_eq!(
        by_name(&settings, &viewer, "write"),
        Access::AskFirst(Rule::Key("confirmTools"))
    );
    assert_eq!(by_name(&settings, &viewer, "read"), Access::Allowed);
}

#[test]
fn confirm_writes_spares_only_what_is_read_only() {
    let entry = json!({ "command": "db", "confirmWrites": true, "readOnlyTools": ["peek"] });
    let (settings, viewer) = (
        settings(json!({ "mcpServers": { "db": entry } })),
        host("cursor", "shop"),
    );
    assert_eq!(
        by_name(&settings, &viewer, "new"),
        Access::AskFirst(Rule::Key("confirmWrites"))
    );
    assert_eq!(by_name(&settings, &viewer, "read"), Access::Allowed);
    assert_eq!(by_name(&settings, &viewer, "peek"), Access::Allowed);
}

#[test]
fn a_server_for_other_hosts_or_folders_is_hidden_but_not_from_the_user() {
    let entry = json!({ "command": "db", "hosts": ["codex"], "workspaces": [std::env::temp_dir().join("shop")] });
    let settings = settings(json!({ "mcpServers": { "db": entry } }));
    for viewer in [host("cursor", "shop"), host("codex-mcp-client", "game")] {
        assert_eq!(
            by_name(&settings, &viewer, "read"),
            Access::Hidden(Rule::Elsewhere)
        );
    }
    for viewer in [host("codex-mcp-client", "shop/src"), Viewer::default()] {
        assert_eq!(by_name(&settings, &viewer, "read"), Access::Allowed);
    }
}

#[test]
fn a_profile_keeps_to_its_host_and_its_project() {
    let shop = std::env::temp_dir().join("shop");
    let settings = settings(json!({ "profiles": {
        "shop": { "hosts": ["claude-code"], "workspaces": [shop], "disabledTools": ["drop"], "confirmTools": ["write"] },
        "off": { "hosts": ["codex"], "backends": ["*", "!db"] },
        "unused": { "backends": [] },
    } }));
    let there = host("claude-code", "shop");
    assert_eq!(
        by_name(&settings, &there, "drop"),
        Access::Hidden(profile("shop"))
    );
    assert_eq!(
        by_name(&settings, &there, "write"),
        Access::AskFirst(profile("shop"))
    );
    assert_eq!(
        by_name(&settings, &host("codex", "game"), "read"),
        Access::Hidden(profile("off"))
    );
    for viewer in [host("claude-code", "game"), host("cursor", "shop")] {
        assert_eq!(by_name(&settings, &viewer, "drop"), Access::Allowed);
    }
}

#[test]
fn the_active_profile_holds_for_an_embedding_program_too() {
    let settings =
        settings(json!({ "activeProfile": "safe", "profiles": { "safe": { "readOnly": true } } }));
    assert_eq!(
        by_name(&settings, &Viewer::default(), "write"),
        Access::Hidden(profile("safe"))
    );
    assert_eq!(
        by_name(&settings, &Viewer::default(), "read"),
        Access::Allowed
    );
}

#[test]
fn an_unknown_profile_hides_everything() {
    let viewer = Viewer {
        profile: Some("typo".into()),
        ..host("cursor", "shop")
    };
    assert_eq!(
        by_name(&settings(json!({})), &viewer, "read"),
        Access::Hidden(profile("typo"))
    );
}

#[test]
fn the_routers_own_tools_never_get_round_a_mark() {
    let (settings, viewer) = (settings(json!({})), host("claude-code", "shop"));
    for (meta, expected) in [
        (
            json!({ "ui": { "visibility": ["app"] } }),
            Access::Hidden(Rule::Mark),
        ),
        (
            json!({ "ui": { "visibility": [] } }),
            Access::Hidden(Rule::Mark),
        ),
        (
            json!({ "openai/visibility": "private" }),
            Access::Hidden(Rule::Mark),
        ),
        (
            json!({ "ui": { "visibility": ["app", "model"] } }),
            Access::Allowed,
        ),
        (
            json!({ "anthropic/requiresUserInteraction": true }),
            Access::AskFirst(Rule::Mark),
        ),
    ] {
        let marked = json!({ "name": "t", "_meta": meta, "annotations": { "readOnlyHint": true } });
        let by = |reach| access(&settings, &viewer, marked.clone(), reach);
        assert_eq!(by(Reach::ByName), Access::Allowed);
        assert_eq!(
            [by(Reach::ThroughRouter), by(Reach::ReadOnly)],
            [expected.clone(), expected]
        );
    }
}

fn patterns() -> impl Strategy<Value = Vec<&'static str>> {
    let pattern =
        prop::sample::select(&["*", "db__*", "write", "read", "!write", "!read", "!*"][..]);
    prop::collection::vec(pattern, 0..3)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::with_cases(128) })]

    #[test]
    fn one_more_profile_never_widens(lists in prop::array::uniform6(patterns()), read_only: bool) {
        let mut file = json!({
            "disabledTools": lists[0], "confirmTools": lists[1],
            "profiles": { "first": { "hosts": ["cursor"], "disabledTools": lists[2], "confirmTools": lists[3] } },
        });
        let before = settings(file.clone());
        file["profiles"]["second"] = json!({ "hosts": ["cursor"], "disabledTools": lists[4], "confirmTools": lists[5], "readOnly": read_only });
        let after = settings(file);
        for name in ["read", "write"] {
            let freedom = |settings| match by_name(settings, &host("cursor", "shop"), name) {
                Access::Hidden(_) => 0,
                Access::AskFirst(_) => 1,
                Access::Allowed => 2,
            };
            prop_assert!(freedom(&after) <= freedom(&before));
        }
    }
}
