use super::*;
use crate::plugins::{FinishedCall, Plugin, PluginError, ToolCall};

fn db() -> [(&'static str, Vec<Value>, &'static str); 1] {
    let read_only = json!({ "readOnlyHint": true });
    let tools = vec![
        json!({ "name": "read", "annotations": read_only }),
        json!({ "name": "write" }),
        json!({ "name": "insert", "inputSchema": { "type": "object", "required": ["row"] } }),
        json!({ "name": "redraw", "description": "Redraw the chart", "annotations": read_only, "_meta": { "ui": { "visibility": ["app"] } } }),
        json!({ "name": "pay", "_meta": { "anthropic/requiresUserInteraction": true } }),
    ];
    [("db", tools, "")]
}

/// The backend answers with the params that it got.
fn ran(result: &Value, tool: &str) -> bool {
    result["name"] == tool
}

fn refusal(result: &Value) -> &str {
    assert_eq!(result["isError"], true, "{result}");
    result["content"][0]["text"].as_str().unwrap()
}

async fn every_way(host: &TestHost, name: &str) -> [Value; 3] {
    let wrapped = json!({ "name": name });
    [
        host.call(name, json!({})).await,
        host.call("call_tool", wrapped.clone()).await,
        host.call("call_read_tool", wrapped).await,
    ]
}

fn yes() -> Value {
    json!({ "action": "accept", "content": { "allow": true } })
}

#[tokio::test]
async fn every_way_reaches_the_backend_under_the_tools_own_name() {
    let host = Rig::new(json!({}), &db()).await.host("claude-code");
    for name in ["db__read", "db::read", "read", "mcp__router__db__read"] {
        assert!(
            every_way(&host, name)
                .await
                .iter()
                .all(|it| ran(it, "read")),
            "{name}"
        );
    }
    let [by_name, wrapped, as_read] = every_way(&host, "db__write").await;
    assert!(ran(&by_name, "write") && ran(&wrapped, "write"));
    assert!(refusal(&as_read).contains("not marked read-only"));
}

#[tokio::test]
async fn a_hidden_tool_is_refused_every_way_and_the_rule_is_named() {
    let profiles = json!({ "strict": { "hosts": ["codex"], "disabledTools": ["read"] } });
    let rig = Rig::new(
        json!({ "disabledTools": ["write"], "profiles": profiles }),
        &db(),
    )
    .await;
    for (name, rule) in [("db__write", "disabledTools"), ("db__read", "\"strict\"")] {
        for result in every_way(&rig.host("codex"), name).await {
            assert!(refusal(&result).contains(rule), "{result}");
        }
    }
    assert!(
        every_way(&rig.host("codex"), "read")
            .await
            .iter()
            .all(|it| it["isError"] == true)
    );
    assert!(ran(
        &rig.host("cursor").call("db__read", json!({})).await,
        "read"
    ));
}

#[tokio::test]
async fn only_a_filled_form_is_consent() {
    let rig = Rig::new(
        json!({ "mcpServers": { "db": { "confirmWrites": true } } }),
        &db(),
    )
    .await;
    for answer in [
        json!({ "action": "accept" }),
        json!({ "action": "accept", "content": {} }),
        json!({ "action": "accept", "content": { "allow": false } }),
        json!({ "action": "decline", "content": { "allow": true } }),
    ] {
        let host = rig.host("codex").answering(answer);
        assert!(refusal(&host.call("db__write", json!({})).await).contains("was not called"));
    }
    let host = rig.host("codex").answering(yes());
    assert!(ran(&host.call("db__read", json!({})).await, "read"));
    assert!(host.caller.questions.lock().is_empty());
    assert!(ran(&host.call("db__write", json!({})).await, "write"));
    let form: Value = host.caller.questions.lock()[0]
        .get("requestedSchema")
        .unwrap();
    assert_eq!(form["required"], json!(["allow"]));
}

#[tokio::test]
async fn marks_that_a_host_would_honour_hold_through_the_routers_tools() {
    let rig = Rig::new(json!({}), &db()).await;
    let host = rig.host("claude-code");
    let [by_the_app, wrapped, as_read] = every_way(&host, "db__redraw").await;
    assert!(ran(&by_the_app, "redraw"));
    assert!(refusal(&wrapped).contains("app page") && refusal(&as_read).contains("app page"));
    for search in [
        json!({ "query": "redraw the chart" }),
        json!({ "query": "db__redraw" }),
        json!({ "server": "db" }),
    ] {
        assert!(!names(&host.find(search).await).contains(&"db__redraw"));
    }
    assert!(!refusal(&host.call("db__redrew", json!({})).await).contains("db__redraw"));
    assert!(names(&host.list().await).contains(&"db__redraw"));

    let [by_name, wrapped, _] = every_way(&host, "db__pay").await;
    assert!(ran(&by_name, "pay") && refusal(&wrapped).contains("consent"));
    let willing = rig.host("claude-code").answering(yes());
    assert!(ran(
        &willing
            .call("call_tool", json!({ "name": "db__pay" }))
            .await,
        "pay"
    ));
}

#[derive(Clone, Default)]
struct Witness(Arc<Mutex<Vec<String>>>);

#[async_trait]
impl Plugin for Witness {
    fn name(&self) -> &str {
        "witness"
    }

    async fn before_call(&self, call: &mut ToolCall) -> Result<(), PluginError> {
        self.0.lock().push(format!("before {}", call.tool().tool));
        call.set_argument("row", &"from the plugin")
    }

    async fn after_call(&self, call: &FinishedCall<'_>) -> Result<(), PluginError> {
        self.0.lock().push(format!("{:?}", call.outcome));
        Ok(())
    }
}

#[tokio::test]
async fn policy_comes_before_plugins_and_plugins_before_consent() {
    let witness = Witness::default();
    let settings = json!({ "confirmTools": ["insert"] });
    let rig = Rig::with(settings, &db(), |builder| builder.plugin(witness.clone())).await;
    let host = rig.host("cursor").answering(yes());

    host.call("call_read_tool", json!({ "name": "db__insert" }))
        .await;
    let result = host.call("db__insert", json!({})).await;

    assert_eq!(result["arguments"], json!({ "row": "from the plugin" }));
    assert_eq!(*witness.0.lock(), ["Refused", "before insert", "Ok"]);
    let questions = host.caller.questions.lock();
    assert!(
        questions.len() == 1
            && questions[0]
                .text("message")
                .unwrap()
                .contains("from the plugin")
    );
}

#[tokio::test]
async fn a_call_that_cannot_work_is_answered_with_what_would() {
    let host = Rig::new(json!({}), &db()).await.host("cursor");
    assert!(refusal(&host.call("db__insert", json!({})).await).contains("Input schema"));
    assert!(refusal(&host.call("db__insert", json!([1])).await).contains("JSON object"));
    assert!(refusal(&host.call("db__wirte", json!({})).await).contains("nearest names: db__write"));
    assert!(ran(
        &host.call("db__insert", json!("{\"row\": 1}")).await,
        "insert"
    ));
}

#[tokio::test]
async fn a_link_that_would_lead_to_another_server_is_shaped() {
    let servers = ["one", "two"].map(|name| (name, vec![tool("get", "")], ""));
    let host = Rig::new(json!({}), &servers).await.host("cursor");
    let link =
        json!({ "result": { "content": [{ "type": "resource_link", "uri": "file:///a" }] } });
    assert_eq!(host.call("one__get", link.clone()).await, link["result"]);
    let second = host.call("two__get", link).await;
    assert_eq!(
        second["content"][0]["uri"],
        "mcp-router://via/two/file:///a"
    );
}
