//! A build of the first release beside today's, as after an upgrade under running hosts.

use std::path::{Path, PathBuf};
use std::process::Command;

use mcp_router_testkit::{Client, Home, Host, Mock, binary, json, wait_for};

use crate::bystander::{assert_unharmed, home_with};

fn released() -> PathBuf {
    let path = std::env::var_os("RELEASED_ROUTER");
    path.expect("scripts/test-package builds the release")
        .into()
}

/// As installers do it: whoever runs the old file keeps it.
fn install(home: &Home, program: &Path) -> PathBuf {
    let place = home.make_folder("bin").join("mcp-router");
    let mut copy = home.command("cp");
    copy.arg("--remove-destination").arg(program).arg(&place);
    home.finish(&mut copy, "").success();
    place
}

/// Launches what Cursor's file names.
pub fn cursor(home: &Home) -> Host {
    let entry = &home.read_json(".cursor/mcp.json")["mcpServers"]["router"];
    let args: Vec<String> = serde_json::from_value(entry["args"].clone()).unwrap();
    let mut shim = home.command(entry["command"].as_str().unwrap());
    home.launch(shim.args(args), Client::new())
}

/// Repeats with a new prompt each time, because on a slow machine the hook rightly gives up.
fn assert_hook_works(home: &Home) {
    let hooks = home.read_json(".cursor/hooks.json");
    let line = hooks["hooks"]["beforeSubmitPrompt"][0]["command"]
        .as_str()
        .unwrap();
    let mut prompt = "echo this text in notes".to_owned();
    wait_for("the hook names a tool", || {
        prompt.push('!');
        let input = json!({ "prompt": prompt }).to_string();
        let answer = home.finish(home.command("sh").args(["-c", line]), input);
        answer
            .success()
            .stdout
            .contains("notes__echo")
            .then_some(())
    });
}

/// A home whose Cursor the release has connected. It has enough tools for routing to begin.
fn connected_by_the_release() -> (Home, PathBuf) {
    let home = home_with(Mock::new("notes"));
    let filler = |number| mcp_router_testkit::tool(&format!("crate_{number}"), "Stack a crate");
    home.add(Mock::new("depot").only_tools((0..60).map(filler)));
    let program = install(&home, &released());
    let mut connect = home.command(&program);
    home.finish(connect.args(["connect", "cursor", "--hook"]), "")
        .success();
    (home, program)
}

fn serve(home: &Home, program: &Path) -> Command {
    let mut command = home.command(program);
    command.arg("serve");
    command
}

#[test]
#[ignore = "needs a build of the release; scripts/test-package runs it"]
fn an_old_shim_and_its_hook_go_on_with_the_new_engine() {
    let (home, program) = connected_by_the_release();
    let mut old_engine = home.start_engine(&mut serve(&home, &program));
    let old_host = cursor(&home);
    assert_unharmed(&old_host);

    old_engine.terminate();
    let _engine = home.serve();
    assert_hook_works(&home);
    install(&home, &binary("mcp-router"));

    let new_host = cursor(&home);
    assert_unharmed(&old_host);
    assert_unharmed(&new_host);
    assert_eq!(home.running("healthy").len(), 1);
    assert_hook_works(&home);

    // A guard that the old program has never heard of holds for its host too.
    home.set("profiles", json!({"quiet": {"backends": ["healthy"]}}));
    assert!(old_host.call("notes__echo", json!({})).is_ok());
    home.set("activeProfile", json!("quiet"));
    wait_for("the profile holds", || {
        (!old_host.call("notes__echo", json!({})).is_ok()).then_some(())
    });
    assert_unharmed(&old_host);
}

#[test]
#[ignore = "needs a build of the release; scripts/test-package runs it"]
fn a_new_shim_enforces_what_the_old_engine_cannot_and_its_commands_reach_that_engine() {
    let (home, program) = connected_by_the_release();
    let _old_engine = home.start_engine(&mut serve(&home, &program));
    let old_host = cursor(&home);
    assert_unharmed(&old_host);

    install(&home, &binary("mcp-router"));
    assert_hook_works(&home);
    assert!(home.run(&["status"]).success().stdout.contains("healthy"));
    assert!(
        home.run(&["tools"])
            .success()
            .stdout
            .contains("notes__echo")
    );
    let called = home.run(&["call", "notes__echo", r#"{"text": "hello"}"#]);
    assert!(called.success().stdout.contains("hello"));

    home.set("profiles", json!({"quiet": {"backends": ["healthy"]}}));
    home.set("activeProfile", json!("quiet"));
    let new_host = cursor(&home);
    assert_unharmed(&new_host);
    assert!(!new_host.call("notes__echo", json!({})).is_ok());
    assert!(new_host.process.stderr().contains("another version"));
    assert_unharmed(&old_host);
}

#[test]
#[ignore = "needs a build of the release; scripts/test-package runs it"]
fn an_entry_and_a_hook_whose_program_has_moved_are_named_and_repaired() {
    let (home, program) = connected_by_the_release();
    let old_host = cursor(&home);
    std::fs::remove_file(program).unwrap();
    assert_unharmed(&old_host);

    let _engine = home.serve();
    let findings = home.run(&["doctor"]).stdout;
    assert_eq!(findings.matches("no longer there").count(), 2, "{findings}");
    home.run(&["connect", "cursor"]).success();

    assert_unharmed(&cursor(&home));
    assert_hook_works(&home);
    assert_unharmed(&old_host);
}
