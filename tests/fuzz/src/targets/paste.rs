//! Whatever is pasted, each draft can be saved, and then reads back as the same server.

use mcp_router_config::{Entry, Settings, parse_pasted};
use serde_json::json;

pub fn check(text: &str) {
    let Ok(drafts) = parse_pasted(text) else {
        return;
    };
    assert!(!drafts.is_empty());
    for draft in drafts {
        let backend = Entry::from_json(&draft.name, &draft.entry).unwrap();
        let saved = json!({ "mcpServers": { &draft.name: draft.entry } }).to_string();
        let loaded = Settings::parse(&saved).unwrap().settings;
        let read_back = loaded.backend(&draft.name).expect("the draft is lost");
        assert_eq!(read_back.transport, backend.transport);
    }
}
