//! `connect` and `disconnect`, without an import.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::*;

#[test]
fn the_entry_that_connect_writes_reaches_the_servers() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    home.run(&["connect", "cursor"]).success();
    let _engine = home.serve();
    let host = launch_as_cursor(&home, Client::new());
    assert_eq!(host.call("notes__echo", json!({"text": "hi"})).text(), "hi");
}

#[test]
fn a_relative_config_is_created_and_named_by_its_absolute_path() {
    let home = Home::new();
    home.run(&["connect", "cursor", "-c", "work.json"])
        .success();
    assert_eq!(
        cursor_servers(&home)["router"]["args"],
        json!(["-c", home.path().join("work.json"), "--launch-app"])
    );
    home.run(&["check", "-c", "work.json"]).success();
}

#[test]
fn connect_says_which_tools_the_host_gets_and_what_its_hook_needs() {
    let home = Home::new();
    assert_says(
        &home.run(&["connect", "codex", "--hook"]),
        0,
        &["searches them itself", "/hooks"],
    );
    assert_says(
        &home.run(&["connect", "codex", "--listing", "routed"]),
        0,
        &["short list"],
    );
    assert_says(&home.run(&["connect", "codex"]), 0, &["short list"]);
    assert_says(
        &home.run(&["connect", "codex", "--listing", "some"]),
        2,
        &["routed", "auto"],
    );
}

#[test]
fn a_linked_file_keeps_its_link_mode_and_bytes() {
    let home = Home::new();
    let text = "\u{feff}{\r\n\t// mine\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {\"command\": \"x\"},\r\n\t},\r\n}";
    let real = home.write("dotfiles/mcp.json", text);
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, home.make_folder(".cursor").join("mcp.json")).unwrap();

    home.run(&["connect", "cursor"]).success();
    assert_eq!(cursor_names(&home), ["a", "router"]);
    home.run(&["disconnect", "cursor"]).success();

    assert_eq!(home.read("dotfiles/mcp.json"), text);
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o640
    );
    assert!(home.path().join(CURSOR).is_symlink());
}

#[test]
fn a_broken_file_is_named_and_left_alone() {
    let home = Home::new();
    let path = home.write(CURSOR, "{\n  \"mcpServers\": {,");
    for args in [
        &["connect", "cursor"][..],
        &["connect", "cursor", "--dry-run"],
        &["connect", "cursor", "--import"],
        &["disconnect", "cursor"],
    ] {
        assert_says(&home.run(args), 1, &[path.to_str().unwrap(), "line 2"]);
    }
    assert_eq!(home.read(CURSOR), "{\n  \"mcpServers\": {,");
}

#[test]
fn what_a_host_cannot_do_is_refused_before_anything_is_written() {
    let home = Home::new();
    assert_says(&home.run(&["connect", "emacs"]), 2, &["claude-code"]);
    assert_says(
        &home.run(&["connect", "vscode", "--hook"]),
        1,
        &["no prompt hook"],
    );
    assert!(!home.path().join(".config/Code").exists());
}

#[test]
fn the_installed_hook_runs_in_a_shell_and_goes_with_a_disconnect() {
    let home = Home::new();
    home.run(&["connect", "cursor", "--hook", "-c", "it's $mine.json"])
        .success();
    let hooks = home.read_json(".cursor/hooks.json");
    let command = hooks["hooks"]["beforeSubmitPrompt"][0]["command"]
        .as_str()
        .unwrap();

    let answer = home.finish(
        home.command("sh").args(["-c", command]),
        r#"{"prompt": "hello"}"#,
    );

    assert_eq!(answer.success().json(), json!({"continue": true}));
    home.run(&["disconnect", "cursor"]).success();
    assert!(!home.read(".cursor/hooks.json").contains("mcp-router"));
}
