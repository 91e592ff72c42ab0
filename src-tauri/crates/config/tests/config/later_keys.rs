//! The keys that the frozen types cannot hold: read whole, or refused, and never dropped.

use mcp_router_config::*;
use serde_json::{Value, json};

use crate::{Scratch, settings};

fn entry(entry: Value) -> Entry {
    Entry::from_json("a", &entry).unwrap()
}

#[test]
fn the_frozen_types_refuse_a_key_that_they_would_lose() {
    let server =
        |key: &str, value: Value| json!({"mcpServers": {"a": {"command": "x", key: value}}});
    let callback = json!({"redirectUri": "http://localhost:8787/callback"});
    for (key, file) in [
        ("profiles", json!({"profiles": {"p": {"readOnly": true}}})),
        ("confirmWrites", server("confirmWrites", true.into())),
        ("inWorkspace", server("inWorkspace", true.into())),
        ("auth.redirectUri", server("auth", callback)),
    ] {
        let scratch = Scratch::with(&file.to_string());
        assert_eq!(scratch.file.load_settings().unwrap().problems, []);
        let environment = Environment::new("/", []);
        for (refusal, instead) in [
            (parse(&file.to_string()).err(), "Settings::parse"),
            (scratch.file.load().err(), "load_settings"),
            (
                scratch.file.load_or_default().err(),
                "load_settings_or_default",
            ),
            (scratch.file.reload().err(), "reload_settings"),
            (
                scratch.file.examine(&environment, &scratch.keyring).err(),
                "examine_settings",
            ),
        ] {
            let refusal = refusal.unwrap().to_string();
            assert!(
                refusal.contains(key) && refusal.ends_with(instead),
                "{refusal}"
            );
        }
        if let Some(entry) = file["mcpServers"].get("a") {
            let refusal = Backend::from_entry("a", entry).unwrap_err();
            assert_eq!(refusal.at.join("."), key);
        }
    }
}

#[test]
fn the_frozen_types_take_what_loses_nothing_that_matters() {
    let file = json!({
        "listing": {"codex": "auto"}, "profiles": {}, "activeProfile": null,
        "mcpServers": {"a": {"command": "x", "confirmWrites": false}},
    });
    let loaded = parse(&file.to_string()).unwrap();
    assert_eq!(&loaded.config, settings(file).config());
    let problems: Vec<_> = loaded.problems.iter().map(|it| &it.message).collect();
    assert_eq!(
        problems,
        [r#"this program ignores "listing"; it has to call Settings::parse"#]
    );
}

#[test]
fn a_config_is_settings_without_later_keys() {
    let file = json!({"maxTools": 9, "mcpServers": {"my db": {"command": "x"}, "my_db": {"command": "y"}}});
    let config = parse(&file.to_string()).unwrap().config;
    assert_eq!(Settings::from(config), settings(file));
}

#[test]
fn a_wrong_later_key_leaves_its_server_out() {
    let redirect = |address: &str| json!({"auth": {"redirectUri": address}});
    for (mut entry, expected) in [
        (
            json!({"confirmWrites": "yes"}),
            r#""confirmWrites" must be true or false"#,
        ),
        (redirect("http://example.com:8787/cb"), "on this computer"),
        (redirect("http://localhost/cb"), "with a port"),
        (redirect("https://localhost:8787/cb"), "http://"),
        (redirect("http://me@localhost:8787/cb"), "redirectUri"),
    ] {
        entry["url"] = "https://a.example".into();
        let loaded = Settings::parse(&json!({"mcpServers": {"a": entry}}).to_string()).unwrap();
        assert_eq!(loaded.settings.entries(), []);
        assert!(
            loaded.problems[0].message.contains(expected),
            "{:?}",
            loaded.problems
        );
    }
}

#[test]
fn a_misspelt_later_key_gets_its_hint() {
    let file = json!({"listing": {"codx": "all"}, "mcpServers": {"a": {
        "url": "https://a.example", "confirm_writes": true, "inWorkspace": true,
        "auth": {"CLIENT_ID": "c", "redirectUrl": "http://[::1]:1/"},
    }}});
    let loaded = Settings::parse(&file.to_string()).unwrap();
    let problems: Vec<_> = loaded.problems.iter().map(|it| &it.message).collect();
    assert_eq!(
        problems,
        [
            r#""codx" is not a known host; did you mean "codex"?"#,
            r#"unknown key "confirm_writes" is ignored; did you mean "confirmWrites"?"#,
            r#""inWorkspace" means nothing for a remote server"#,
            r#"unknown key "redirectUrl" is ignored; did you mean "redirectUri"?"#,
        ]
    );
    assert!(!loaded.settings.entries()[0].runs_per_workspace());
}

#[test]
fn a_host_is_listed_by_its_id_or_client_name() {
    let read = settings(json!({"listing": {"codex": "auto", "My Agent": "all"}}));
    assert_eq!(
        ["codex-mcp-client", "my agent", "cursor-vscode"].map(|name| read.listing_for(name)),
        [ListingMode::Auto, ListingMode::All, ListingMode::Routed]
    );
    let refusal = Settings::parse(r#"{"listing": {"codex": "smart"}}"#).unwrap_err();
    assert!(
        refusal
            .to_string()
            .ends_with(r#""listing.codex" must be one of "routed", "all", "auto""#),
        "{refusal}"
    );
}

#[test]
fn of_the_later_keys_only_the_folder_needs_a_restart() {
    let plain = entry(json!({"command": "x"}));
    let asking = entry(json!({"command": "x", "confirmWrites": true}));
    let in_project = entry(json!({"command": "x", "inWorkspace": true}));
    assert_eq!(
        plain.launch_fingerprint(),
        plain.backend().launch_fingerprint()
    );
    assert_eq!(plain.launch_fingerprint(), asking.launch_fingerprint());
    assert_ne!(plain.launch_fingerprint(), in_project.launch_fingerprint());
    assert!(plain.launches_like(&in_project, &Scratch::with("").keyring));
}

#[test]
fn an_entry_names_the_variables_that_its_host_passes_on() {
    let named = entry(json!({
        "command": "docker run -e A -e MODE=1", "inWorkspace": true,
        "args": ["--env", "B", "${env:C:-c}", "${SHELLS}"], "env": {"X": "${env:D?}", "Y": "${keyring:K}"},
    }));
    assert_eq!(
        Vec::from_iter(named.variable_names()),
        ["A", "B", "C", "D", "PATH"]
    );
}

#[test]
fn edits_set_and_clear_the_later_keys() {
    let text = "{\n  // mine\n  \"mcpServers\": {\"a\": {\"command\": \"x\"}}\n}\n";
    let scratch = Scratch::with(text);
    let mut profile = Profile::default();
    profile.backends = Some(Vec::new());
    let edits = [
        Edit::set_listing("codex", Some(ListingMode::Auto)),
        Edit::set_profile("none", &profile),
        Edit::set_in_workspace("a", true),
    ];
    scratch.file.edit(&edits).unwrap();
    let read = scratch.file.load_settings().unwrap().settings;
    assert_eq!(read.listing_for("codex"), ListingMode::Auto);
    assert_eq!(read.profiles()["none"], profile);
    assert!(read.entries()[0].in_workspace());
    assert!(!scratch.text().contains("readOnly"));

    let edits = [
        Edit::set_listing("codex", None),
        Edit::remove_profile("none"),
        Edit::set_in_workspace("a", false),
    ];
    scratch.file.edit(&edits).unwrap();
    assert_eq!(scratch.text(), text);
}
