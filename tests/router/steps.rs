//! `find_tools` with a phrase for each step, for one server, and by parameters.

use mcp_router_testkit::{Home, Mock, Value, json, strings};

use crate::catalogue::home_with_servers;

#[test]
fn each_step_gets_its_tools_and_each_tool_comes_once() {
    let home = home_with_servers(7);
    let host = home.host().settled();
    let queries = [
        "create a refund",
        "delete a domain",
        "zyzzyva quokka",
        "create a refund in stripe",
    ];
    let reply = host.call("find_tools", json!({"queries": queries, "limit": 2}));
    let found = reply.structured();
    let tools = found["tools"].as_array().unwrap();
    let serving = |step: usize| {
        tools
            .iter()
            .filter(|it| it["steps"].as_array().unwrap().contains(&json!(step)))
            .count()
    };

    let mut names = strings(&found["tools"], "name");
    assert_eq!(
        names[..2],
        ["stripe__create_refund", "vercel__delete_domain"]
    );
    assert_eq!(
        [&tools[0]["steps"], &tools[1]["steps"]],
        [&json!([1, 4]), &json!([2])]
    );
    assert_eq!([1, 2, 3, 4].map(serving), [2, 2, 0, 2]);
    names.sort();
    names.dedup();
    assert_eq!(names.len(), tools.len());

    assert_eq!(
        found["steps"][2],
        json!({"query": queries[2], "fits": false})
    );
    assert_eq!(found["steps"][1]["fits"], true);
    for form in [reply.text(), found["notes"].to_string()] {
        assert!(form.contains("No tool fits step 3"), "{form}");
    }
    assert!(
        reply
            .text()
            .contains("stripe__create_refund [step 1] [step 4]")
    );
    assert!(host.lists("stripe__create_refund") && host.lists("vercel__delete_domain"));
}

#[test]
fn the_best_tool_of_every_step_has_its_schema() {
    let home = home_with_servers(7);
    let queries = [
        "create a refund",
        "delete a domain",
        "list gists",
        "delete a coupon",
        "get a channel",
    ];
    let reply = home
        .host()
        .settled()
        .call("find_tools", json!({"queries": json!(queries).to_string()}));
    let tools = reply.structured()["tools"].as_array().unwrap().clone();
    let has_schema = |tool: &Value| tool.get("inputSchema").is_some();
    assert!(tools[..5].iter().all(has_schema) && !tools[5..].iter().any(has_schema));
}

#[test]
fn an_empty_list_is_answered_with_what_to_send() {
    let home = home_with_servers(1);
    let refusal = home
        .host()
        .call("find_tools", json!({"queries": []}))
        .failure();
    assert!(
        refusal.contains("\"query\"") && refusal.contains("each step"),
        "{refusal}"
    );
}

#[test]
fn a_servers_name_goes_before_anothers_prefix() {
    let home = Home::new();
    home.add(Mock::new("forge").with("prefix", json!("git")));
    home.add(Mock::new("git").with("prefix", json!("local")));
    let found = (home.host().settled()).call("find_tools", json!({"server": "git"}));
    assert_eq!(found.structured()["tools"][0]["server"], "git");
}

#[test]
fn a_tool_is_found_by_a_choice_of_its_parameter() {
    let home = home_with_servers(7);
    let schema = json!({"type": "object", "properties": {"op": {"enum": [1, "defrost"]}}});
    home.add(Mock::new("fridge").only_tools([json!({"name": "manage", "inputSchema": schema})]));
    assert_eq!(home.host().settled().found("defrost")[0], "fridge__manage");
}
