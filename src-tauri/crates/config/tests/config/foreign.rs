//! Variables in another host's spelling: noticed, converted, and left alone where they are meant.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{Scratch, seeded};

fn scratch(entry: &Value) -> Scratch {
    Scratch::with(&json!({"mcpServers": {"a": entry}}).to_string())
}

fn converted(entry: &Value) -> Value {
    let scratch = scratch(entry);
    scratch.file.convert_variables(None).unwrap();
    assert_eq!(scratch.file.foreign_variables().unwrap(), []);
    scratch.file.entry("a").unwrap()
}

#[test]
fn each_spelling_is_converted_and_is_no_token() {
    for (written, expected) in [
        ("Bearer ${API_TOKEN}", "Bearer ${env:API_TOKEN}"),
        ("Bearer $API_TOKEN", "Bearer ${env:API_TOKEN}"),
        ("{env:api_token}", "${env:api_token}"),
        ("${env.API_TOKEN}", "${env:API_TOKEN}"),
        ("%API_TOKEN%", "${env:API_TOKEN}"),
        ("${REGION:-eu-1}", "${env:REGION:-eu-1}"),
        ("é$HOME ${HOME}/a", "é$HOME ${userHome}/a"),
        ("${CLAUDE_PROJECT_DIR}/x", "${workspaceFolder}/x"),
        (r"%DB_DIR%\${env:B}", r"${env:DB_DIR}\${env:B}"),
    ] {
        let local = |text: &str| json!({"command": "x", "args": ["-c", text], "env": {"API_TOKEN_2": text}});
        let remote =
            |text: &str| json!({"url": "https://a.example", "headers": {"Authorization": text}});
        assert_eq!(converted(&local(written)), local(expected));
        assert_eq!(converted(&remote(written)), remote(expected));
        for entry in [local(written), remote(written)] {
            if !written.starts_with('é') {
                assert_eq!(
                    scratch(&entry).file.plain_tokens().unwrap(),
                    [],
                    "{written}"
                );
            }
        }
    }
}

#[test]
fn what_is_meant_as_it_is_draws_no_warning() {
    let run = |command: &str, args: &[&str]| json!({"command": command, "args": args});
    for entry in [
        run("sh", &["-c", "exec server --key ${KEY} $HOME"]),
        run("/bin/bash -lc 'server ${KEY}'", &[]),
        run("${env:SHELL}", &["-ic", "server ${KEY}"]),
        run("docker", &["run", "image", "sh", "-c", "--", "server $KEY"]),
        run(
            r"C:\Windows\System32\cmd.exe",
            &["/c", "server", "%APPDATA%"],
        ),
        run("pwsh", &["-Command", "server", "${KEY}"]),
        run("ssh", &["box", "server", "$HOME/data"]),
        run("node", &["-e", "start(`${PORT}`)"]),
        run(
            "npx",
            &[
                "-y",
                "mcp-remote@latest",
                "--header",
                "Authorization:${AUTH}",
            ],
        ),
        json!({"command": "x", "args": ["${OWN}"], "env": {"OWN": "1"}}),
        run(
            "x",
            &[
                "${env:A}",
                "${env:B:-b}",
                "${userHome}",
                "${name}.txt",
                "{id}",
            ],
        ),
        run(
            "x",
            &[
                "pa$SWORD",
                "$2B$10$ABC",
                "%Y%m%dT%H%M",
                "LIKE '%ERROR%'",
                "100%",
                "$5",
            ],
        ),
        json!({"url": "https://a.example/%C3%A9TE%20X%E2%80%A6?$filter=a"}),
    ] {
        assert_eq!(
            scratch(&entry).file.load_settings().unwrap().problems,
            [],
            "{entry}"
        );
    }
}

#[test]
fn only_the_script_is_the_shells() {
    let entry = |key: &str| {
        [
            json!({"command": "sh", "args": ["-c", "server $KEY", key], "env": {"KEY_2": key}}),
            json!({"command": "cmd", "args": ["/c", "server", "%APPDATA%", key]}),
            json!({"command": "npx", "args": ["-y", "server", "-e", key]}),
            json!({"command": "x", "env": {"KEY": key}}),
        ]
    };
    assert_eq!(
        entry("${KEY}").map(|it| converted(&it)),
        entry("${env:KEY}")
    );
}

#[test]
fn the_warning_has_its_place_and_the_cure_keeps_the_rest() {
    let text = "{\"mcpServers\": {\n  \"a\": {\"url\": \"https://a.example\", // mine\n    \"headers\": {\"X\": \"${SECRET}\"}},\n  \"b\": {\"url\": \"{env:BASE}/mcp\"}}}";
    let scratch = Scratch::with(text);
    assert_eq!(
        scratch.file.load_settings().unwrap().problems[0].to_string(),
        r#"line 3, column 17: server "a": "headers.X" has a variable spelt ${NAME}, which is passed on as it is; the router's spelling is ${env:NAME}"#
    );
    scratch.file.convert_variables(Some("b")).unwrap();
    assert_eq!(scratch.text(), text.replace("{env:", "${env:"));
    assert_eq!(scratch.config().backends.len(), 2);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_text_is_read_and_one_without_a_warning_is_left_alone(text in r"(\$|\{|\}|%|env[:.]|:-|KEY|é| ){0,12}") {
        let entry = json!({"command": "x", "args": [text]});
        let scratch = scratch(&entry);
        let warned = !scratch.file.load_settings().unwrap().problems.is_empty();
        scratch.file.convert_variables(None).unwrap();
        prop_assert_eq!(scratch.file.entry("a").unwrap() != entry, warned);
    }
}
