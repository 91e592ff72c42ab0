//! Pasting the links behind install buttons.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use mcp_router_config::{Draft, parse_pasted};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

const CURSOR: &str = "cursor://anysphere.cursor-deeplink/mcp/install";

fn escaped(text: impl ToString) -> String {
    utf8_percent_encode(&text.to_string(), NON_ALPHANUMERIC).to_string()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(13),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_form_of_link_gives_the_entry_that_went_into_it(argument in "[a-z ?>~&=%+`é]{0,12}") {
        let entry = json!({"command": "npx", "args": ["-y", argument]});
        let flat = json!({"name": "my notes", "command": "npx", "args": entry["args"]});
        let (text, name) = (entry.to_string(), "name=my%20notes");
        for link in [
            format!("{CURSOR}?{name}&config={}", STANDARD.encode(&text)),
            format!("{CURSOR}?config={}&name=my+notes", escaped(STANDARD.encode(&text))),
            format!(" {CURSOR}?{name}&config={}\n", URL_SAFE_NO_PAD.encode(&text)),
            format!("https://cursor.com/en/install-mcp?{name}&config={}", STANDARD.encode(escaped(&text))),
            format!("vscode:mcp/install?{}", escaped(&flat)),
            format!("vscode-insiders://mcp/install?{}", escaped(json!({"name": "my notes", "config": entry}))),
            format!("https://vscode.dev/redirect/mcp/install?{name}&config={}", escaped(&text)),
        ] {
            let draft = Draft { name: "my notes".into(), entry: entry.clone() };
            prop_assert_eq!(parse_pasted(&link), Ok(vec![draft]), "{}", link);
        }
    }
}

#[test]
fn a_damaged_link_is_never_taken_for_a_command() {
    for (link, cause) in [
        (CURSOR.to_owned(), "it holds no server"),
        (
            format!("{CURSOR}?name=a&config=!!"),
            "\"config\" is damaged",
        ),
        ("vscode:mcp/install?%7B%22name".to_owned(), "cut short"),
        (
            "vscode:mcp/install?%7B%7D".to_owned(),
            "no server was found",
        ),
    ] {
        let refusal = parse_pasted(&link).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
