//! Telemetry, plugins and the library, through the real engine.

mod built_in_plugins;
mod calls;
mod collector;
mod command;
mod decisions;
mod fallbacks;
mod library;
mod otlp;
mod plugin_rules;
mod privacy;
mod router_model;

use mcp_router_testkit::{Home, Mock, Value, json, json_lines, tool, wait_for};

const DEPLOY: &str = "deploy the site to vercel";

/// Three servers with five tools between them, and a threshold that makes the router pick.
fn three_servers() -> Home {
    let home = Home::new();
    home.add(vercel());
    home.add(Mock::new("linear").only_tools([
        tool("create_issue", "Create an issue in the tracker."),
        tool("list_issues", "List the open issues."),
    ]));
    home.add(Mock::new("weather").only_tools([tool("forecast", "Tomorrow's rain and wind.")]));
    home.set("routingThreshold", json!(2));
    home
}

fn vercel() -> Mock {
    Mock::new("vercel").only_tools([
        tool("deploy", "Deploy a site to production."),
        tool("list_domains", "List the domains of a project."),
    ])
}

/// What `telemetry --json` prints now.
fn events(home: &Home) -> Vec<Value> {
    json_lines(&home.run(&["telemetry", "--json"]).success().stdout)
}

/// The events that have all of `fields`, once there are `count` of them.
#[track_caller]
fn wait_for_events(home: &Home, count: usize, fields: Value) -> Vec<Value> {
    let found = wait_for(&format!("{count} events have {fields}"), || {
        let mut found = events(home);
        found.retain(|event| has(event, &fields));
        (found.len() >= count).then_some(found)
    });
    assert_eq!(found.len(), count, "{found:#?}");
    found
}

/// The one decision that was made for this query.
#[track_caller]
fn decision(home: &Home, query: &str) -> Value {
    wait_for_events(home, 1, json!({"event": "routing", "query": query})).remove(0)
}

fn has(event: &Value, fields: &Value) -> bool {
    let mut fields = fields.as_object().unwrap().iter();
    fields.all(|(name, value)| event.get(name) == Some(value))
}

#[track_caller]
fn assert_has(event: &Value, fields: Value) {
    assert!(has(event, &fields), "expected {fields:#} in {event:#}");
}
