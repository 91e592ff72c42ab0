//! Tokens that move to the keyring come back unchanged, from wherever in an entry they were found.

use crate::fixtures::{Home, fields};
use mcp_router_config::jsonc::for_each_string;
use mcp_router_config::{fill_token, find_tokens, mask_tokens};
use serde_json::json;

pub fn check(input: &str) {
    let [name, value, words] = fields(input);
    if input.contains("${keyring:") {
        return;
    }
    let entry = json!({
        "command": value,
        "url": value,
        "args": words.lines().collect::<Vec<_>>(),
        "env": { name: value },
        "headers": { name: value },
    });
    let tokens = find_tokens(&entry);
    if !tokens.iter().any(|token| token.likely) {
        assert_eq!(mask_tokens(&entry, &[]), entry);
    }

    for token in &tokens {
        assert_ne!(
            fill_token(&entry, &token.id, input),
            fill_token(&entry, &token.id, "")
        );
    }

    // The keyring is far slower than recognition, so only a share of the inputs reach it.
    if !input.len().is_multiple_of(8) {
        return;
    }
    let home = Home::default();
    let ids: Vec<_> = tokens.into_iter().take(8).map(|token| token.id).collect();
    let mut moved = home
        .keyring
        .take_tokens("server", &entry, &ids)
        .unwrap()
        .entry;
    assert_eq!(moved == entry, ids.is_empty());
    for_each_string(&mut moved, &mut |text| {
        *text = home.keyring.reveal(text).unwrap()
    });
    assert_eq!(moved, entry);
}
