//! What users paste from READMEs.

use mcp_router_config::parse_pasted;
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
        (&"x".repeat(300_000), "paste_too_large"),
    ] {
        assert_eq!(parse_pasted(text).unwrap_err().code(), code, "{text:.40}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn a_draft_is_always_a_valid_entry(text in r#"("command"|"url"|x mcp add |https://|--env|```|[{}\[\]:,"'\\\n =é@/~-]|[a-c]{1,2}){0,14}"#) {
        for draft in parse_pasted(&text).unwrap_or_default() {
            prop_assert!(mcp_router_config::Backend::from_entry(&draft.name, &draft.entry).is_ok());
        }
    }
}
