//! Calls that a server runs as tasks.

use mcp_router_testkit::{CLASSIC, Client, Home, MODERN, Mock, json, npm_server};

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

#[test]
fn servers_and_runs_that_number_their_tasks_alike_are_kept_apart() {
    for revision in [CLASSIC, MODERN] {
        let home = Home::new();
        for name in ["one", "two"] {
            home.add(
                Mock::new(name)
                    .revision(revision)
                    .probes(&["reply", "crash"]),
            );
        }
        let host = home.host_as(Client::new().revision(revision));
        let start = |server: &str| {
            let started = json!({"result": {"task": {"taskId": "1", "status": "working"}}});
            let result = host
                .call_until_ok(&format!("{server}__reply"), started)
                .result();
            json!({"taskId": result["task"]["taskId"]})
        };
        let tasks = ["one", "two"].map(|server| (server, start(server)));

        for (server, task) in &tasks {
            let state = host.request("tasks/get", task.clone()).result();
            assert_eq!(state["taskId"], task["taskId"]);
            assert_eq!(state["statusMessage"], format!("{server} has 1"));
        }
        host.request("tasks/cancel", tasks[0].1.clone()).result();
        assert_eq!(home.events("one", "tasks/cancel").len(), 1);
        assert!(home.events("two", "tasks/cancel").is_empty());

        host.call("one__crash", json!({})).failure();
        assert!(host.request("tasks/get", start("one")).is_ok());
        assert!(!host.request("tasks/get", tasks[0].1.clone()).is_ok());
    }
}
