//! The listing mode that connecting gives a host.

use mcp_router_config::ListingMode::{All, Auto, Routed};
use serde_json::json;

use crate::*;

fn details(home: &Home, id: &str) -> HostDetails {
    home.hosts.details(Host::with_id(id).unwrap())
}

#[test]
fn only_a_newly_connected_host_without_a_mode_gets_auto() {
    let home = Home::new();
    write_atomically(
        home.config.path(),
        r#"{"listing": {"codex-mcp-client": "routed"}}"#,
    )
    .unwrap();
    let earlier =
        json!({"command": home.path("gone/mcp-router"), "args": ["-c", home.config.path()]});
    home.write(".claude.json", json!({"mcpServers": {"router": earlier}}));

    for id in ["cursor", "claude-code", "codex", "zed"] {
        home.hosts.connect(id).unwrap();
    }
    home.import(&from(&["opencode"]), &[]);

    let modes = ["cursor", "claude-code", "codex", "zed", "opencode"]
        .map(|id| details(&home, id).listing.unwrap());
    assert_eq!(modes, [Routed, Routed, Routed, Auto, Auto]);
    home.hosts.set_listing("codex", All).unwrap();
    let settings = home.config.load_settings().unwrap().settings;
    assert_eq!(
        json!(settings.listing()),
        json!({"codex-mcp-client": "all", "zed": "auto", "opencode": "auto"})
    );
}
