//! Calls that a server runs as tasks.

use mcp_router_testkit::{Client, Home, json, npm_server};

#[test]
fn a_task_is_followed_by_its_own_host_and_by_no_other() {
    let home = Home::new();
    let mut everything = npm_server("everything", &[]);
    everything["name"] = json!("everything");
    home.add_entry(everything);
    let _engine = home.serve();
    let (owner, other) = (home.host(), home.host_as(Client::new().name("other")));
    owner.call_until_ok("everything__echo", json!({ "message": "up" }));

    let call = json!({
        "name": "everything__simulate-research-query",
        "arguments": { "topic": "routers" },
        "task": { "ttl": 60_000 },
    });
    let id = owner.request("tools/call", call).result()["task"]["taskId"].clone();
    let task = json!({ "taskId": id });

    assert_eq!(
        owner.request("tasks/list", json!({})).result()["tasks"][0]["taskId"],
        id
    );
    assert_eq!(
        other.request("tasks/list", json!({})).result()["tasks"],
        json!([])
    );
    assert!(!other.request("tasks/get", task.clone()).is_ok());
    assert!(
        owner
            .request("tasks/result", task)
            .text()
            .contains("routers")
    );
    assert!(other.received("notifications/tasks/status").is_empty());
}
