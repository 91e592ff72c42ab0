//! What `check` finds.

use crate::*;

#[test]
fn each_finding_has_its_line_and_none_quotes_a_token() {
    let home = Home::new();
    home.write_config(format!(
        r#"{{"maxTool": 9, "mcpServers": {{
            "typo": {{"comand": "sh"}},
            "unset": {{"command": "sh", "args": ["${{env:NOT_SET}}"]}},
            "off": {{"command": "not-installed", "disabled": true}},
            "files": {{"command": "sh", "args": ["${{workspaceFolder}}"], "envFile": "${{workspaceFolder}}/.env"}},
            "plain": {{"command": "sh", "env": {{"API_KEY": "{TOKEN}"}}}}
        }}}}"#
    ));

    let report = home.run(&["check", "--json"]).json();

    let problems = report["problems"].as_array().unwrap().iter();
    let found: Value = problems
        .map(|problem| json!([problem["line"], problem["severity"], problem["backend"]]))
        .collect();
    assert_eq!(
        found,
        json!([
            [1, "warning", null],
            [2, "error", "typo"],
            [3, "error", "unset"],
            [6, "warning", "plain"]
        ])
    );
    assert_says(
        &home.run(&["check"]),
        1,
        &[
            "did you mean \"maxTools\"",
            "NOT_SET is not set",
            "has 2 errors",
        ],
    );
    assert_eq!(home.files_containing(TOKEN), [home.config_path()]);
}

#[test]
fn a_syntax_error_is_a_finding_and_a_warning_is_no_failure() {
    let home = Home::new();
    home.write_config("{\n  \"debug\": yes\n}");
    assert_says(&home.run(&["check"]), 1, &["line 2, column 12"]);
    assert_eq!(home.run(&["check", "--json"]).json()["ok"], false);

    home.write_config(r#"{"colour": "red"}"#);
    assert_says(&home.run(&["check"]), 0, &["warning", "colour"]);
}

#[test]
fn a_variable_in_another_hosts_spelling_is_found_and_converted() {
    let home = Home::new();
    let text = r#"{"mcpServers": {"a": {"command": "sh", "args": ["-c", "$SHELL"], "env": {"P": "${PATH}"}}}}"#;
    home.write_config(text);
    assert_says(&home.run(&["check"]), 0, &["\"env.P\"", "check --convert"]);

    let report = home.run(&["check", "--convert", "--json"]).json();

    assert_eq!(report["problems"], json!([]));
    let expected = text.replace("${PATH}", "${env:PATH}");
    assert_eq!(home.read(home.config_path()), expected);
}
