//! A hook's input gives its prompt unchanged, and any note stays text in the answer.

use mcp_router_hosts::hook::{answer, read_prompt};
use serde_json::{Value, json};

pub fn check(input: &[u8]) {
    if let Some(prompt) = read_prompt(input) {
        assert!(!prompt.text.trim().is_empty());
        assert!(
            prompt
                .workspaces
                .iter()
                .all(|it| !it.as_os_str().is_empty())
        );
    }

    let text = String::from_utf8_lossy(input);
    let sent = format!("\u{feff}{}\r\n", json!({ "prompt": text, "cwd": text }));
    let prompt = read_prompt(sent.as_bytes()).map(|prompt| prompt.text);
    assert_eq!(
        prompt.as_deref(),
        Some(&*text).filter(|it| !it.trim().is_empty())
    );

    let answered: Value = serde_json::from_str(&answer("cursor", Some(&text))).unwrap();
    assert_eq!(
        answered,
        json!({ "continue": true, "additional_context": text })
    );
}
