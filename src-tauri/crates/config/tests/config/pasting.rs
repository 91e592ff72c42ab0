//! What users paste from READMEs.

use mcp_router_config::{ResolveError, Settings, parse_pasted};
use proptest::prelude::*;
use serde_json::{Value, json};

fn only(text: &str) -> (String, Value) {
    let mut drafts = parse_pasted(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(drafts.len(), 1, "{text}");
    let draft = drafts.remove(0);
    (draft.name, draft.entry)
}

#[test]
fn every_shape_gives_the_same_draft() {
    let entry = json!({"command": "npx", "args": ["-y", "@acme/notes-mcp"], "env": {"A": "b c"}});
    for text in [
        format!("{entry}"),
        format!("\"notes\": {entry},"),
        format!("{{\"notes\": {entry}}}"),
        format!("\"mcpServers\": {{\"notes\": {entry}}} // add this"),
        format!("Add this:\r\n```json\r\n{{\u{a0}\"mcpServers\": {{\"notes\": {entry},}}}}\r\n```\r\nDone."),
        format!("{{\"mcp\": {{\"inputs\": [{{\"command\": \"ask\"}}], \"servers\": {{\"notes\": {entry}}}}}}}"),
        format!("[{entry}]"),
        r#"{"notes": {"command": ["npx", "-y", "@acme/notes-mcp"], "environment": {"A": "b c"}, "autoApprove": ["x"]}}"#.to_owned(),
        "$ A='b c' npx -y \\\n  @acme/notes-mcp".to_owned(),
        "claude mcp add -s user notes -e 'A=b c' -- npx -y @acme/notes-mcp".to_owned(),
        "gemini mcp add --env='A=b c' notes npx -y @acme/notes-mcp".to_owned(),
        format!("claude mcp add-json notes '{entry}'"),
        format!("~~~json\n{entry}\n~~~"),
        format!("````jsonc title=\"mcp.json\"\n{entry}\n````\n"),
        format!("{entry}\n```\n"),
        format!("```json\r{entry}\r```"),
        "```toml\n# config.toml\n[mcp_servers.notes]\ncommand = 'npx'\nargs = ['-y', '@acme/notes-mcp']\nstartup_timeout_sec = 20\n[mcp_servers.notes.env]\nA = 'b c'\n```".to_owned(),
        "command = \"npx\"\nargs = [\"-y\", \"@acme/notes-mcp\"]\nenv = { A = \"b c\" }".to_owned(),
    ] {
        assert_eq!(only(&text), ("notes".to_owned(), entry.clone()), "{text}");
    }
}

#[test]
fn remote_servers_keep_their_headers_and_ask_for_their_inputs() {
    let command =
        r#"claude mcp add --transport http wiki https://a.example/mcp --header "X-Key: ${input}""#;
    assert_eq!(
        only(command).1,
        json!({"url": "https://a.example/mcp", "type": "http", "headers": {"X-Key": "${input}"}})
    );
    let vscode =
        r#"{"servers": {"a": {"url": "https://a.example", "headers": {"K": "${input:a_key}"}}}}"#;
    assert_eq!(only(vscode).1["headers"]["K"], "${keyring:a_key}");
}

#[test]
fn a_command_line_keeps_the_meaning_of_its_variables() {
    let line = r#"claude mcp add db -e A=$DB_KEY B="it's ${B}" -- x $HOME/a $PWD '$KEPT' pa$word"#;
    assert_eq!(
        only(line).1,
        json!({
            "command": "x",
            "args": ["${userHome}/a", "${workspaceFolder}", "$KEPT", "pa$word"],
            "env": {"A": "${env:DB_KEY}", "B": "it's ${env:B}"},
        })
    );
}

#[test]
fn a_fence_within_a_value_is_part_of_it() {
    let entry = json!({"command": "x", "env": {"STYLE": "answer in ```blocks```"}});
    assert_eq!(only(&format!("{entry:#}")).1, entry);
}

#[test]
fn an_address_gets_the_scheme_that_it_lacks() {
    for (text, scheme) in [
        ("localhost:7151/mcp", "http"),
        ("LocalHost", "http"),
        ("notes.localhost/mcp", "http"),
        ("127.0.0.1:8080", "http"),
        ("0.0.0.0:8000/mcp", "http"),
        ("[::1]:3000/sse", "http"),
        ("localhost:<port>/mcp", "http"),
        ("[fd00::7]:3000", "https"),
        ("192.168.1.20/mcp", "https"),
        ("buildbox:9000/mcp", "https"),
        ("mcp.example.com", "https"),
        ("mcp.example.com/mcp", "https"),
        ("tools.example.sh/sse?team=a&x=1", "https"),
        ("<your company>.example.com/mcp", "https"),
    ] {
        let entry = json!({"url": format!("{scheme}://{text}")});
        for pasted in [
            format!(" {text}\n"),
            format!("`{text}`"),
            format!("\"{text}\""),
            format!("claude mcp add notes '{text}'"),
        ] {
            assert_eq!(only(&pasted).1, entry, "{pasted}");
        }
    }
}

#[test]
fn a_program_is_not_taken_for_an_address() {
    for text in [
        "./server",
        "../a.b/server",
        "server.py",
        "my.server.js",
        "bin/run.sh",
        "my.tools/run.sh",
        ".venv/bin/serve",
        "venv.old/bin/serve",
        "Notes.app/Contents/MacOS/notes",
        "/opt/example.com/serve",
        "acme.docs-mcp-server",
        "python3.12",
        "server@1.2.3",
        "C:/x.exe",
        r"C:\x.exe",
        "$SERVER",
        "npx mcp-remote localhost:7151/mcp",
    ] {
        assert!(only(text).1["command"].is_string(), "{text}");
    }
}

#[test]
fn an_address_in_the_wrong_form_is_told_its_cure() {
    for (entry, cure) in [
        (json!({"url": "localhost:7151/mcp"}), "put http:// before"),
        (json!({"url": "a.example/mcp"}), "put https:// before"),
        (json!({"command": "[::1]:80"}), "\"url\", with http://"),
        (json!({"command": "https://a.example"}), "not a program"),
    ] {
        let file = json!({"mcpServers": {"a": entry}}).to_string();
        let problems = Settings::parse(&file).unwrap().problems;
        assert!(problems[0].message.contains(cure), "{problems:?}");
    }
    let program = "localhost:7151/mcp".to_owned();
    let message = ResolveError::MissingProgram { program }.to_string();
    assert!(message.contains("looks like an address"), "{message}");
}

#[test]
fn a_stand_in_stays_whole_and_an_address_with_one_is_an_address() {
    assert_eq!(
        only("notes --team <your team id> <folder>").1["args"],
        json!(["--team", "<your team id>", "<folder>"])
    );
    let url = "https://<your host>:<port>/mcp";
    assert_eq!(only(url).1, json!({ "url": url }));
}

#[test]
fn codex_keys_are_respelt_or_refused_by_name() {
    let table = "[mcp_servers.wiki]\nurl = 'https://a.example'\nbearer_token_env_var = 'WIKI'\n\
        http_headers = { X-Team = 'a' }\ntool_timeout_sec = 90\n";
    let headers = json!({"Authorization": "Bearer ${env:WIKI}", "X-Team": "a"});
    let entry = json!({"url": "https://a.example", "timeout": 90_000, "headers": headers});
    assert_eq!(only(table), ("wiki".to_owned(), entry));

    for (text, cause) in [
        (&*format!("{table}disabled_tools = ['x']"), "disabled_tools"),
        ("[mcp_servers.a]\nkey = 'hunter2", "line 2"),
        ("mcpServers:\n  a:\n    command: hunter2", "YAML"),
    ] {
        let message = parse_pasted(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert!(!message.contains("hunter2"), "{message}");
    }
}

#[test]
fn a_name_is_guessed_from_what_is_run() {
    for (text, name) in [
        ("https://mcp.tracker.example/sse", "tracker"),
        ("http://127.0.0.1:3845/mcp", "local"),
        ("npx -y @modelcontextprotocol/server-memory@1.2", "memory"),
        ("uvx --python 3.12 mcp-server-git==2", "git"),
        (
            "docker run -i --rm -e KEY registry.example/acme/hub-mcp-server:2",
            "hub",
        ),
        ("node /opt/weather/dist/index.js", "weather"),
        ("npx mcp-remote https://api.boards.example/mcp", "boards"),
    ] {
        assert_eq!(only(text).0, name);
    }
}

#[test]
fn what_is_not_one_server_gets_a_reason() {
    for (text, code) in [
        (" \n", "paste_no_server"),
        (r#"{"mcpServers": {}}"#, "paste_no_server"),
        (r#"{"a": {"command": "x""#, "paste_syntax"),
        ("npx 'open", "paste_open_quote"),
        ("npm install x\nnpx x", "paste_several_commands"),
        ("cd x && node .", "paste_several_commands"),
        (r#"{"a": {"url": "ftp://x"}}"#, "entry_invalid"),
        (
            r#"{"mcpServers": {"a": {"comand": "x", "args": []}, "b": {"command": "y"}}}"#,
            "entry_invalid",
        ),
        (&"x".repeat(300_000), "paste_too_large"),
    ] {
        assert_eq!(parse_pasted(text).unwrap_err().code(), code, "{text:.40}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn an_address_means_the_same_without_its_scheme(
        start in r"http://(localhost|127\.0\.0\.[1-9]|\[::1\])|https://([a-z]{1,8}\.){1,2}(com|io|dev)",
        rest in r"(:[1-9][0-9]{1,3})?(/(mcp|sse|v[1-3]|[A-Z]{4})){0,3}(\?[a-z]{1,4}=[a-z0-9]{1,6})?",
    ) {
        let address = format!("{start}{rest}");
        prop_assert_eq!(only(address.split_once("://").unwrap().1), only(&address));
    }

    #[test]
    fn a_draft_is_always_a_valid_entry(text in r#"("command"|"url"|x mcp add |https://|--env|```|localhost|<id>|\.com| = |[{}\[\]:,"'\\\n =é@/~-]|[a-c]{1,2}){0,14}"#) {
        for draft in parse_pasted(&text).unwrap_or_default() {
            prop_assert!(mcp_router_config::Backend::from_entry(&draft.name, &draft.entry).is_ok());
        }
    }
}
