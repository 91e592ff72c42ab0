//! `tools` on a server: another name, another description and fixed arguments.

use mcp_router_testkit::{Home, Mock, Value, json, tool, wait_until};

fn home_with(overrides: Value) -> Home {
    let home = Home::new();
    let mut mirror = tool("mirror", "Reflects.");
    mirror["inputSchema"] = json!({"type": "object", "properties": {"owner": {}, "title": {}}, "required": ["owner", "title"]});
    home.add(Mock::new("hub").tools([mirror]).with("tools", overrides));
    home
}

#[test]
fn the_model_sees_and_finds_the_new_text_and_cannot_change_a_fixed_argument() {
    let fixed = json!({"owner": "acme", "team": null});
    let home = home_with(
        json!({"mirror": {"name": "file_bug", "description": "Reports a zeppelin.", "arguments": fixed}}),
    );
    let host = home.host().settled();

    let hit = &host.find("zeppelin")["tools"][0];
    assert_eq!(
        [&hit["name"], &hit["description"]],
        ["hub__file_bug", "Reports a zeppelin."]
    );
    assert_eq!(
        hit["inputSchema"],
        json!({"type": "object", "properties": {"title": {}}, "required": ["title"]})
    );
    assert!(host.lists("hub__file_bug") && !host.lists("hub__mirror"));

    let arguments = json!({"owner": "other", "title": "t"});
    for (door, arguments) in [
        ("hub__file_bug", json!({"title": "t"})),
        ("hub__mirror", arguments.clone()),
        (
            "call_tool",
            json!({"name": "hub__file_bug", "arguments": arguments}),
        ),
    ] {
        let sent: Value = serde_json::from_str(&host.call(door, arguments).text()).unwrap();
        assert_eq!(sent["params"]["name"], "mirror");
        assert_eq!(
            sent["params"]["arguments"],
            json!({"title": "t", "owner": "acme", "team": null})
        );
    }
}

#[test]
fn a_rule_for_either_name_holds_and_a_change_restarts_nothing() {
    let home = home_with(json!({"echo": {"name": "say"}}));
    let host = home.host().settled();
    let runs = |name| host.call(name, json!({})).is_ok();
    for (rules, allowed) in [
        (json!(["hub__echo"]), false),
        (json!(["hub__*", "!hub__say"]), true),
        (json!(["say"]), false),
        (json!(["hub__*", "!hub__echo"]), true),
    ] {
        home.set("disabledTools", rules);
        wait_until("the rule holds", || runs("hub__say") == allowed);
        assert_eq!(runs("hub__echo"), allowed);
    }
    let mut config = home.config();
    config["backends"][0]["tools"]["echo"]["name"] = "tell".into();
    home.configure(config);
    wait_until("it has its next name", || runs("hub__tell"));
    assert_eq!(home.starts("hub").len(), 1);
}

#[test]
fn a_new_name_takes_nothing_from_another_tool_and_another_hosts_list_is_ignored() {
    let home = home_with(json!({"echo": {"name": "mirror"}}));
    home.add(Mock::new("pasted").with("tools", json!(["*"])));
    let host = home.host().settled();

    let sent = host
        .call("hub__mirror", json!({"owner": 1, "title": 2}))
        .text();
    assert!(sent.contains("tools/call"), "{sent}");
    assert_eq!(
        host.call("hub__mirror_2", json!({"text": "hi"})).text(),
        "hi"
    );
    assert!(host.lists("pasted__echo"));
}
