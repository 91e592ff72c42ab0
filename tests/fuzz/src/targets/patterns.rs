//! Listed names suit every host and stay apart, and the pattern for a tool covers it.

use crate::fixtures::fields;
use mcp_router_config::{MAX_TOOL_NAME_LEN, ToolPatterns, parse};
use serde_json::json;

pub fn check(input: &str) {
    let [first, second, tool, other_tool, patterns] = fields(input);
    let entries = [first, second].map(|name| json!({ "name": name, "command": "x" }));
    let loaded = parse(&json!({ "backends": entries }).to_string()).unwrap();
    let backends = loaded.config.backends;
    if let [first, second] = &backends[..] {
        assert_ne!(first.tool_name(tool), second.tool_name(tool));
    }
    for backend in &backends {
        let name = backend.tool_name(tool);
        assert!((1..=MAX_TOOL_NAME_LEN).contains(&name.len()));
        assert!(
            name.chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        );
        assert_eq!(name == backend.tool_name(other_tool), tool == other_tool);

        let ending_with = |last: &str| {
            ToolPatterns::from_iter(patterns.lines().chain([last])).matches(backend, tool)
        };
        for pattern in [backend.pattern_for(tool), name, "*".to_owned()] {
            assert!(ending_with(&pattern), "{pattern:?}");
            assert!(!ending_with(&format!("!{pattern}")), "{pattern:?}");
        }
    }
}
