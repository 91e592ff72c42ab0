//! The listing mode that connecting gives a host, and the servers that are added to it later.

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

#[test]
fn only_a_server_that_is_new_in_a_connected_host_and_can_move_is_offered() {
    let home = Home::new();
    let add = |name: &str, argument: &str| {
        let mut file = home.json(CURSOR);
        file["mcpServers"][name] = json!({"command": name, "args": [argument]});
        home.write(CURSOR, file);
    };
    let offered = || details(&home, "cursor").added_servers;
    home.write(CURSOR, "{}");
    add("early", "a");
    assert_eq!(offered(), [""; 0]);
    home.hosts.connect("cursor").unwrap();
    assert_eq!(offered(), [""; 0]);

    add("notes", "a");
    add("asking", "${input:token}");
    assert_eq!(offered(), ["notes"]);
    home.hosts.leave_servers("cursor").unwrap();
    assert_eq!(offered(), [""; 0]);

    add("depot", "a");
    let mut request = from(&["cursor"]);
    request.skip = details(&home, "cursor").left_servers;
    home.import(&request, &[]);
    assert_eq!(home.config.entry_names().unwrap(), ["depot"]);
    assert_eq!(offered(), [""; 0]);
    add("depot", "b");
    assert_eq!(offered(), ["depot"]);
}
