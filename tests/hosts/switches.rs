//! `remove`, `enable` and `disable`.

use mcp_router_testkit::{Home, Mock, json};

use crate::assert_says;

#[test]
fn each_edit_holds_for_the_very_next_command() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    home.set("alwaysInclude", json!(["notes__echo", "other__*"]));
    let _engine = home.serve();
    let call = || home.run(&["call", "notes__echo", r#"{"text": "hi"}"#]).code;

    for (command, code) in [("disable", 1), ("disable", 1), ("enable", 0), ("remove", 1)] {
        home.run(&[command, "notes"]).success();
        assert_eq!(call(), Some(code), "after {command}");
    }
    assert_eq!(home.config()["alwaysInclude"], json!(["other__*"]));
}

#[test]
fn an_unknown_server_or_a_broken_file_changes_nothing() {
    let home = Home::new();
    home.add_entry(json!({"name": "typo", "comand": "npx"}));
    let before = home.read(home.config_path());
    for command in ["remove", "enable", "disable"] {
        assert_says(&home.run(&[command, "tpyo"]), 1, &["no server", "typo"]);
    }
    assert_eq!(home.read(home.config_path()), before);
    home.run(&["remove", "typo"]).success();

    home.write_config("{ nonsense");
    assert_says(&home.run(&["remove", "typo"]), 1, &["line 1"]);
}
