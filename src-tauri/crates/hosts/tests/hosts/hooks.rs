//! Installing the prompt hook, and speaking its protocol.

use serde_json::json;

use crate::*;

#[test]
fn the_hook_joins_the_users_own_and_leaves_no_trace() {
    let cursor = r#"{"version": 1, "hooks": {"beforeSubmitPrompt": [{"command": "audit"}]}}"#;
    let claude = "{\n  \"model\": \"m\"\n}\n";
    for (id, file, text, pointer) in [
        (
            "cursor",
            ".cursor/hooks.json",
            cursor,
            "/hooks/beforeSubmitPrompt/1/command",
        ),
        (
            "claude-code",
            ".claude/settings.json",
            claude,
            "/hooks/UserPromptSubmit/0/hooks/0/command",
        ),
        (
            "codex",
            ".codex/hooks.json",
            r#"{"hooks": {"Stop": []}}"#,
            "/hooks/UserPromptSubmit/0/hooks/0/command",
        ),
        (
            "gemini-cli",
            ".gemini/settings.json",
            claude,
            "/hooks/BeforeAgent/0/hooks/0/command",
        ),
    ] {
        let home = Home::new();
        home.write(file, text);
        home.hosts.set_hook(id, true).unwrap();
        home.hosts.set_hook(id, true).unwrap();
        assert_eq!(home.read(file).matches(" hook ").count(), 1);
        let words = shlex::split(home.json(file).pointer(pointer).unwrap().as_str().unwrap());
        assert_eq!(
            json!(words),
            json!([
                home.path("my apps/mcp-router"),
                "hook",
                id,
                "-c",
                home.config.path()
            ])
        );
        assert_eq!(home.state(id).hook, Some(true));

        home.hosts.disconnect(id, false).unwrap();
        assert_eq!(home.read(file), text);
    }
    assert_eq!(
        Home::new()
            .hosts
            .set_hook("vscode", true)
            .unwrap_err()
            .code(),
        "host_has_no_hook"
    );
}

#[test]
fn either_hosts_input_gives_the_prompt_and_its_folders() {
    let read = |input: &str| {
        hook::read_prompt(input.as_bytes()).map(|prompt| json!([prompt.text, prompt.workspaces]))
    };
    assert_eq!(
        read("\u{feff}{\"prompt\": \"p\", \"workspace_roots\": [\"/a\", \"/b\"]}"),
        Some(json!(["p", ["/a", "/b"]]))
    );
    assert_eq!(
        read(r#"{"prompt": "p", "cwd": "/a"}"#),
        Some(json!(["p", ["/a"]]))
    );
    assert_eq!(
        ["", "[]", r#"{"prompt": " "}"#].map(read),
        [None, None, None]
    );
}

#[test]
fn a_note_goes_where_each_host_reads_it() {
    let answer = |id| serde_json::from_str::<Value>(&hook::answer(id, Some("a \"note\""))).unwrap();
    assert_eq!(
        answer("cursor"),
        json!({"continue": true, "additional_context": "a \"note\""})
    );
    assert_eq!(
        answer("claude-code")["hookSpecificOutput"],
        json!({"hookEventName": "UserPromptSubmit", "additionalContext": "a \"note\""})
    );
    assert_eq!(answer("codex"), answer("claude-code"));
    assert_eq!(
        answer("gemini-cli")["hookSpecificOutput"]["hookEventName"],
        "BeforeAgent"
    );
    assert_eq!(answer("unknown"), json!({"continue": true}));
}

#[test]
fn codex_trusts_the_hook_that_the_user_asked_for_and_no_other() {
    let home = Home::new();
    let others = r#"{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "other"}]}]}}"#;
    home.write(".codex/hooks.json", others);
    home.write(".codex/config.toml", "model = 'm'\n");

    home.hosts.set_hook("codex", true).unwrap();
    let config = home.read(".codex/config.toml");
    assert_eq!(config.matches("trusted_hash = \"sha256:").count(), 1);
    assert!(
        config.contains("hooks.json:user_prompt_submit:1:0"),
        "{config}"
    );

    home.hosts.disconnect("codex", false).unwrap();
    assert_eq!(home.read(".codex/config.toml"), "model = 'm'\n");
}
