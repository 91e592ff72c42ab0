//! An edit happens whole or not at all, and can be undone.

use crate::*;

fn model(base_url: &str, key: &str) -> RouterModel {
    serde_json::from_value(json!({"baseUrl": base_url, "model": "m", "apiKey": key})).unwrap()
}

#[test]
fn a_new_key_never_gets_the_name_that_the_old_address_refers_to() {
    let home = Home::with("{}");
    home.editor
        .save_router_model(&model("http://old", "old key"))
        .unwrap();
    let before = home.state();

    let refused = home
        .editor
        .save_router_model(&model("new.example", "new key"));
    let reason = "\"routerModel.baseUrl\" must start with http:// or https://";
    assert_eq!(refused.unwrap_err().to_string(), reason);
    assert_eq!(home.state(), before);

    // Not even while the keyring has lost that secret.
    for is_lost in [false, true] {
        if is_lost {
            home.keyring.remove("routerModel.apiKey").unwrap();
        }
        home.editor
            .save_router_model(&model("http://new", "new key"))
            .unwrap();
        let saved = home.settings().router_model.clone().unwrap();
        assert_eq!(saved.api_key.unwrap(), "${keyring:routerModel.apiKey-2}");
        assert_eq!(
            json!(home.secrets()),
            json!({"routerModel.apiKey-2": "new key"})
        );
        home.undo();
        assert_eq!(home.state().0, before.0);
    }
}

#[test]
fn a_save_that_fails_late_leaves_the_file_and_the_keyring_as_they_were() {
    let home = Home::with("{} // mine");
    home.save(None, "git", with_token("g", "first")).unwrap();
    let (before, latest) = (home.state(), home.editor.latest());

    let failed =
        home.with_broken_records(|| home.save(Some("git"), "vcs", with_token("v", "second")));

    assert!(failed.unwrap_err().to_string().contains("imported.json"));
    assert_eq!((home.state(), home.editor.latest()), (before, latest));
}

#[test]
fn an_import_that_fails_at_its_second_host_changes_nothing() {
    let home = Home::with("{}");
    let servers = |name: &str| json!({"mcpServers": {name: with_token(name, name)}}).to_string();
    home.write(CURSOR, servers("files"));
    home.write(".gemini/settings.json", servers("notes"));

    let failed = home.import(&["cursor", "gemini-cli"], || {
        home.write(".gemini/settings.json", "{")
    });

    assert_eq!(failed.unwrap_err().code(), "host_file_invalid");
    assert_eq!(home.read(CURSOR), servers("files"));
    assert_eq!(home.state(), ("{}".to_owned(), BTreeMap::new()));
    assert!(!home.paths.data_dir.join("imported.json").exists());
}

#[test]
fn undoing_an_import_keeps_what_the_host_wrote_since() {
    let home = Home::with("{}");
    let mut original = json!({"mcpServers": {"files": with_token("f", "files")}});
    home.write(CURSOR, &original);
    home.import(&["cursor"], || {}).unwrap();
    let mut since = home.json(CURSOR);
    (since["theme"], original["theme"]) = (json!("dark"), json!("dark"));
    home.write(CURSOR, since);

    home.undo();

    assert_eq!(home.json(CURSOR), original);
    assert_eq!(home.state(), ("{}".to_owned(), BTreeMap::new()));
    assert_eq!(home.editor.latest(), None);
}

#[test]
fn an_undo_that_would_overwrite_a_later_change_is_refused_whole() {
    let home = Home::with("{}");
    home.save(None, "git", with_token("g", "first")).unwrap();
    home.save(Some("git"), "git", with_token("mine", "second"))
        .unwrap();
    home.write(
        "router.json",
        home.read("router.json").replace("mine", "theirs"),
    );
    let before = home.state();

    let refused = home.editor.undo(home.editor.latest().unwrap().id);

    assert_eq!(refused.unwrap_err().code(), "conflict");
    assert_eq!(home.state(), before);
    assert_eq!(home.editor.latest().unwrap().label, "Added git");
}

#[test]
fn a_secret_that_the_user_named_goes_only_when_a_new_token_replaces_it() {
    let entry = json!({"command": "x", "env": {"API_TOKEN": "${keyring:MY.token}"}});
    let home = Home::with(json!({"mcpServers": {"a": entry, "b": entry}}));
    home.editor.set_secret("MY.token", &"value".into()).unwrap();

    home.save(Some("a"), "a", with_token("x", "for a")).unwrap();
    home.edit(json!({"kind": "removeBackend", "name": "b"}))
        .unwrap();
    assert_eq!(home.keyring.list(), ["MY.token", "a.API_TOKEN"]);

    home.undo();
    home.save(Some("b"), "b", with_token("x", "for b")).unwrap();
    assert_eq!(home.keyring.list(), ["a.API_TOKEN", "b.API_TOKEN"]);
}

#[test]
fn a_feature_that_is_switched_off_keeps_its_settings() {
    let text = json!({
        "routerModel": {"baseUrl": "http://localhost:1/v1", "model": "m"},
        "semanticThreshold": 0.6,
        "plugins": [{"name": "rate-limit", "defaultLimit": 5, "limits": {"git__push": 1}}],
    });
    let home = Home::with(format!("{text:#}"));
    let on = home.settings();
    let switch_all = |on| {
        for feature in [Feature::RouterModel, Feature::Encoder, Feature::RateLimit] {
            home.editor.switch_feature(feature, on).unwrap();
        }
    };

    switch_all(false);
    let off = home.file.load_settings().unwrap();
    assert_eq!(off.problems, []);
    assert_eq!(off.settings.router_model, None);
    assert_eq!(
        (off.settings.semantic_threshold, off.settings.plugins.len()),
        (0.0, 0)
    );
    let kept = off.settings.switched_off();
    assert_eq!(
        (&kept.router_model, kept.semantic_threshold),
        (&on.router_model, Some(0.6))
    );
    assert_eq!(kept.rate_limit.as_ref().unwrap().default_limit, 5);

    switch_all(true);
    assert_eq!(home.read("router.json"), format!("{text:#}"));
}

#[test]
fn a_number_that_javascript_would_change_survives_the_form() {
    let text = r#"{"mcpServers": {"chat": {"command": "old", "env": {"CHANNEL": 1234567890123456789, "RATE": 1.0}}}}"#;
    let home = Home::with(text);
    let shown = mcp_router_editor::for_form(&home.file.entry("chat").unwrap());
    assert_eq!(
        shown["env"],
        json!({"CHANNEL": "1234567890123456789", "RATE": 1})
    );

    home.save(Some("chat"), "chat", json!({"command": "new"}))
        .unwrap();

    assert_eq!(home.read("router.json"), text.replace("old", "new"));
}

#[test]
fn a_secret_that_an_allowed_project_names_outlasts_its_server() {
    let home = Home::with("{}");
    home.save(None, "git", with_token("g", "first")).unwrap();
    home.write(
        "shop/.mcp-router.json",
        json!({"mcpServers": {"own": home.file.entry("git").unwrap()}}),
    );
    let (folder, environment) = (home.path("shop"), Environment::new(&home.paths.home, []));
    let project = Project::read(
        &folder,
        &home.settings(),
        &Allowances::default(),
        &environment,
    );
    Allowances::allow(&home.paths, &folder, &project.unwrap().review().digest).unwrap();

    home.edit(json!({"kind": "removeBackend", "name": "git"}))
        .unwrap();

    assert_eq!(home.keyring.list(), ["git.API_TOKEN"]);
}
