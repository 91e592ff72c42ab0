//! `find_tools`, `call_tool` and `call_read_tool`.

use mcp_router_testkit::{Home, Mock, Value, json, strings, tool};

use crate::catalogue::{META_TOOLS, count_of, home_with_servers};

fn listed(tools: &Value, name: &str) -> Value {
    tools
        .as_array()
        .unwrap()
        .iter()
        .find(|tool| tool["name"] == name)
        .unwrap()
        .clone()
}

#[test]
fn they_are_listed_even_with_no_backend_and_explained_to_the_model() {
    let home = Home::new();
    let host = home.host();
    let tools = host.tools();

    assert_eq!(strings(&tools, "name"), META_TOOLS);
    assert_eq!(
        listed(&tools, "call_tool")["annotations"]["destructiveHint"],
        true
    );
    assert_eq!(
        listed(&tools, "call_read_tool")["annotations"]["readOnlyHint"],
        true
    );
    assert!(
        host.greeting["instructions"]
            .as_str()
            .unwrap()
            .contains("find_tools")
    );
}

#[test]
fn they_still_answer_when_smart_routing_is_off() {
    let home = home_with_servers(1);
    home.set("smartRouting", json!(false));
    let host = home.host().settled();

    assert!(!host.lists("find_tools"));
    assert_eq!(host.found("create a domain")[0], "vercel__create_domain");
    assert!(
        host.call("call_tool", json!({"name": "vercel__create_domain"}))
            .is_ok()
    );
}

#[test]
fn the_description_of_find_tools_says_what_each_server_is_for() {
    let home = home_with_servers(1);
    home.add(Mock::new("minutes").with("description", json!("Notes from meetings")));

    let description =
        listed(&home.host().settled().tools(), "find_tools")["description"].to_string();
    for words in ["vercel", "minutes", "Notes from meetings"] {
        assert!(description.contains(words), "{description}");
    }
}

#[test]
fn the_first_three_results_carry_their_schema() {
    let home = home_with_servers(7);
    let reply = home
        .host()
        .settled()
        .call("find_tools", json!({"query": "create a refund in stripe"}));
    let found = reply.structured();
    let tools = found["tools"].as_array().unwrap();

    let best = json!({
        "name": "stripe__create_refund", "server": "stripe", "tool": "create_refund",
        "description": "create a refund in stripe.", "readOnly": false, "inputSchema": {"type": "object"},
    });
    assert_eq!(tools[0], best);
    let with_schema: Vec<_> = tools
        .iter()
        .map(|tool| tool.get("inputSchema").is_some())
        .collect();
    assert_eq!(
        with_schema,
        [true, true, true, false, false, false, false, false]
    );
    assert!(reply.text().contains("stripe__create_refund"));
}

#[test]
fn limit_and_server_narrow_the_results() {
    let home = home_with_servers(7);
    let host = home.host().settled();
    let find = |arguments| {
        strings(
            &host.call("find_tools", arguments).structured()["tools"],
            "name",
        )
    };

    assert_eq!(find(json!({"query": "create", "limit": 2})).len(), 2);
    assert_eq!(
        find(json!({"query": "list get create update delete", "limit": 500})).len(),
        50
    );
    let in_slack = find(json!({"query": "create", "server": "slack"}));
    assert!(
        !in_slack.is_empty() && count_of("slack", &in_slack) == in_slack.len(),
        "{in_slack:?}"
    );
    assert!(
        host.call("find_tools", json!({"query": "create", "server": "slak"}))
            .failure()
            .contains("slack")
    );
    assert!(
        host.call("find_tools", json!({}))
            .failure()
            .contains("query")
    );
}

#[test]
fn a_tools_name_finds_that_tool_first() {
    let home = home_with_servers(7);
    let host = home.host().settled();

    for query in ["github__get_gist", "get_gist"] {
        assert_eq!(host.found(query)[0], "github__get_gist");
    }
}

#[test]
fn a_query_that_fits_nothing_says_so() {
    let home = home_with_servers(7);
    let text = home
        .host()
        .settled()
        .call("find_tools", json!({"query": "xylophone zeppelin"}))
        .text();
    assert!(text.contains("fits"), "{text}");
}

#[test]
fn call_tool_takes_arguments_as_an_object_a_string_or_not_at_all() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let host = home.host();
    let call = |arguments| {
        host.call(
            "call_tool",
            json!({"name": "notes__echo", "arguments": arguments}),
        )
    };

    assert_eq!(call(json!({"text": "hi"})).text(), "hi");
    assert_eq!(call(json!(r#"{"text": "hi"}"#)).text(), "hi");
    assert!(
        host.call("call_tool", json!({"name": "notes__echo"}))
            .is_ok()
    );
    for wrong in [json!("{not json"), json!([1])] {
        assert!(call(wrong).failure().contains("arguments"));
    }
    assert!(host.call("call_tool", json!({})).failure().contains("name"));
    assert_eq!(home.events("notes", "tools/call").len(), 3);
}

#[test]
fn call_read_tool_calls_only_what_is_known_to_be_read_only() {
    let home = Home::new();
    let mut hinted = tool("hinted", "Reads.");
    hinted["annotations"] = json!({"readOnlyHint": true});
    let tools = [
        hinted,
        tool("vouched_for", "Reads."),
        tool("erase", "Writes."),
    ];
    home.add(
        Mock::new("notes")
            .tools(tools)
            .with("readOnlyTools", json!(["vouched_*"])),
    );
    let host = home.host();
    let read = |name| host.call("call_read_tool", json!({"name": name}));

    assert!(read("notes__hinted").is_ok() && read("notes__vouched_for").is_ok());
    assert!(read("notes__erase").failure().contains("call_tool"));
    let smuggled = json!({"name": "call_tool", "arguments": {"name": "notes__erase"}});
    assert!(!host.call("call_read_tool", smuggled).is_ok());
    assert_eq!(home.events("notes", "tools/call").len(), 2);
    assert_eq!(
        host.find("notes__vouched_for")["tools"][0]["readOnly"],
        true
    );
}

#[test]
fn a_missing_argument_is_answered_with_the_schema() {
    let home = Home::new();
    let mut send = tool("send", "Sends.");
    send["inputSchema"] = json!({"type": "object", "properties": {"to": {"description": "An address"}}, "required": ["to"]});
    home.add(Mock::new("mail").tools([send]));

    let failure = home
        .host()
        .call("call_tool", json!({"name": "mail__send"}))
        .failure();
    assert!(failure.contains("An address"), "{failure}");
    assert!(home.events("mail", "tools/call").is_empty());
}

#[test]
fn an_unknown_name_is_answered_with_the_nearest_ones() {
    let home = home_with_servers(3);
    let host = home.host().settled();

    for reply in [
        host.call("linear__craete_issue", json!({})),
        host.call("call_tool", json!({"name": "linear__craete_issue"})),
    ] {
        assert!(reply.failure().contains("linear__create_issue"), "{reply}");
    }
}
