//! A profile narrows every path, for its own host and project alone.

use mcp_router_testkit::{Client, Home, MODERN, Mock, json, strings, wait_until};

#[test]
fn a_hidden_server_has_no_tool_prompt_or_resource_there() {
    let home = Home::new();
    let [shop, game] = ["shop", "game"].map(|name| home.make_folder(name));
    home.add(Mock::new("notes").prompt("draft").resource("notes://all"));
    let off = json!({"hosts": ["claude-code"], "workspaces": [shop], "backends": ["*", "!notes"]});
    home.set("profiles", json!({ "off": off }));
    let _engine = home.serve();
    let host = |name, folder| home.host_as(Client::new().name(name).workspace(folder));

    for other in [host("claude-code", &game), host("cursor", &shop)] {
        other.call("notes__echo", json!({})).result();
    }
    let there = host("claude-code", &shop);
    assert!(!there.lists("notes__echo") && there.found("echo").is_empty());
    assert!(
        there
            .call("notes__echo", json!({}))
            .failure()
            .contains("\"off\"")
    );
    assert!(strings(&there.list("prompts/list", "prompts"), "name").is_empty());
    assert!(
        !there
            .request("prompts/get", json!({"name": "notes__draft"}))
            .is_ok()
    );
    for uri in ["notes://all", "mcp-router://via/notes/notes://all"] {
        assert!(
            !there
                .request("resources/read", json!({ "uri": uri }))
                .is_ok()
        );
    }
    let modern = home.host_as(
        Client::new()
            .name("claude-code")
            .revision(MODERN)
            .workspace(&shop),
    );
    assert!(
        modern
            .call("notes__echo", json!({}))
            .failure()
            .contains("\"off\"")
    );
}

#[test]
fn a_switch_of_profile_holds_at_once_and_restarts_nothing() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    home.set("profiles", json!({"safe": {"readOnly": true}}));
    let host = home.host().settled();
    assert!(host.lists("notes__echo"));

    home.set("activeProfile", json!("safe"));
    host.wait_for("notifications/tools/list_changed");
    assert!(
        host.call("notes__echo", json!({}))
            .failure()
            .contains("\"safe\"")
    );
    home.set("activeProfile", json!(null));
    wait_until("it is back", || host.call("notes__echo", json!({})).is_ok());
    assert_eq!(home.starts("notes").len(), 1);
}
