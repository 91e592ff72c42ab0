//! router.json as people write it, well and badly.

use mcp_router_testkit::{Client, Home, Mock, json, wait_until};

#[test]
fn a_pasted_block_works_as_a_windows_editor_saves_it() {
    let home = Home::new();
    let entry = home.entry(Mock::new("pasted").probes(&["whoami"]));
    let line = json!(format!(
        "{} {} --label \"two words\"",
        entry["command"], entry["args"][0]
    ));
    let text = format!(
        r#"{{
  "semanticThreshold": 0, // no download
  /* from the README */
  "mcpServers": {{
    "My Notes": {{"command": {line}, "env": {{"PORT": 8080, "VERBOSE": true}},}},
    "off": {{"command": "never-run", "disabled": true}},
  }},
}}"#
    );
    home.write_config(format!("\u{feff}{}", text.replace('\n', "\r\n")));

    let host = home.host().settled();
    let seen = host.call(&host.found("whoami")[0], json!({})).structured();
    assert_eq!(seen["args"], json!(["--label", "two words"]));
    assert_eq!(
        (&seen["env"]["PORT"], &seen["env"]["VERBOSE"]),
        (&json!("8080"), &json!("true"))
    );
    assert!(!host.process.stderr().contains("never-run"));
}

#[test]
fn variables_an_env_file_and_a_folder_reach_the_backend() {
    let mut home = Home::new();
    home.set_env("REGION", "north");
    home.write("notes.env", "FROM_FILE=yes\n");
    let folder = home.make_folder("work");
    let settings = json!({"ZONE": "${env:REGION}-1", "DATA": "${userHome}/data"});
    let notes = Mock::new("notes").probes(&["whoami"]).with("env", settings);
    home.add(
        notes
            .with("envFile", json!("${userHome}/notes.env"))
            .with("cwd", json!(folder)),
    );

    let seen = home.host().call("notes__whoami", json!({})).structured();
    assert_eq!(seen["env"]["ZONE"], "north-1");
    assert_eq!(seen["env"]["DATA"], json!(home.path().join("data")));
    assert_eq!(seen["env"]["FROM_FILE"], "yes");
    assert_eq!(seen["cwd"], json!(folder));
}

#[test]
fn a_bad_entry_is_reported_and_spares_the_others() {
    let home = Home::new();
    home.add_entry(json!({"name": "slip", "commmand": "node"}));
    home.add(Mock::new("notes"));

    let host = home.host();
    assert!(host.call("notes__echo", json!({})).is_ok());
    wait_until("standard error names the entry and its key", || {
        let errors = host.process.stderr();
        errors.contains("slip") && errors.contains("commmand")
    });
}

#[test]
fn a_disabled_backend_is_neither_started_nor_called() {
    let home = Home::new();
    home.add(Mock::new("notes").with("enabled", json!(false)));

    let host = home.host().settled();
    assert!(!host.call("notes__echo", json!({})).is_ok());
    assert!(home.starts("notes").is_empty());
}

#[test]
fn a_missing_or_empty_default_file_is_an_empty_setup() {
    let home = Home::new();
    home.write_config("");
    assert!(home.host().lists("find_tools"));
    std::fs::remove_file(home.config_path()).unwrap();
    assert!(home.host().lists("find_tools"));
}

#[test]
fn a_file_in_the_working_folder_is_used_only_when_named() {
    let home = Home::new();
    let config = json!({"semanticThreshold": 0, "backends": [home.entry(Mock::new("local"))]});
    home.write("router.json", config.to_string());

    assert!(!home.host().settled().lists("local__echo"));
    let named = home.launch(&mut home.router(&["-c", "router.json"]), Client::new());
    assert!(named.call("local__echo", json!({})).is_ok());
}

#[test]
fn a_missing_named_file_is_reported_by_its_absolute_path() {
    let home = Home::new();
    for subcommand in [&[][..], &["serve"], &["check"], &["tools"]] {
        let output = home.finish(home.router(subcommand).args(["-c", "lost.json"]), "");
        assert_eq!(output.code, Some(1), "{output:?}");
        assert!(
            output
                .text()
                .contains(home.path().join("lost.json").to_str().unwrap()),
            "{output:?}"
        );
    }
}

#[test]
fn a_syntax_error_ends_serve_and_check_with_its_place() {
    let home = Home::new();
    home.write_config("{\n  \"maxTools\": ]\n}");

    for command in ["serve", "check"] {
        let output = home.run(&[command]);
        assert_eq!(output.code, Some(1));
        assert!(output.text().contains("line 2, column 15"), "{output:?}");
    }
}

#[test]
fn no_command_replaces_a_deleted_file_that_an_engine_still_has() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let (text, _engine) = (home.read(home.config_path()), home.serve());
    home.host().call("notes__echo", json!({})).result();
    std::fs::remove_file(home.config_path()).unwrap();

    for command in [
        &["add", "new", "--no-test", "--", "true"][..],
        &["connect", "cursor"],
    ] {
        let refused = home.run(command);
        assert!(
            refused.code == Some(1) && refused.stderr.contains("check --restore"),
            "{refused:?}"
        );
    }
    home.run(&["check", "--restore"]).success();
    assert_eq!(home.read(home.config_path()), text);
}
