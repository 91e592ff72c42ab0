//! Each feature of `server-everything` gives the official client the same answer through the router
//! as directly, apart from the prefix on names.

use mcp_router_testkit::{Client, Home, Reply, Sdk, Value, json, npm_server, strings, wait_for};

const PREFIX: &str = "everything__";
const DOCUMENT: &str = "demo://resource/static/document/features.md";

struct Pair {
    direct: Sdk,
    routed: Sdk,
}

impl Pair {
    fn connect(home: &Home, [direct, entry]: [Value; 2]) -> Self {
        let sampled = json!({"role": "assistant", "model": "m", "content": {"type": "text", "text": "sampled"}});
        let client = Client::new()
            .workspace(&home.make_folder("project"))
            .answers("sampling/createMessage", sampled)
            .answers(
                "elicitation/create",
                json!({"action": "accept", "content": {"name": "typed", "check": true}}),
            )
            .capability("elicitation", json!({"form": {}, "url": {}}));
        home.configure(json!({"smartRouting": false, "backends": [entry]}));
        // Instructions are given in the greeting, so they must be known before it.
        home.host().settled().quit();
        Self {
            direct: home.sdk_to(direct, client.clone()),
            routed: home.sdk(client),
        }
    }

    /// Asserts that both give the same response, and returns it.
    #[track_caller]
    fn same(&self, method: &str, argument: Value) -> Value {
        let mut prefixed = argument.clone();
        for pointer in ["/name", "/ref/name"] {
            if let Some(Value::String(name)) = prefixed.pointer_mut(pointer) {
                name.insert_str(0, PREFIX);
            }
        }
        let (direct, routed) = (
            self.direct.invoke(method, argument.clone()).0,
            self.routed.invoke(method, prefixed).0,
        );
        for member in ["result", "error"] {
            assert_eq!(
                comparable(&routed[member]),
                comparable(&direct[member]),
                "{method} {argument}"
            );
        }
        direct
    }

    #[track_caller]
    fn succeeds(&self, method: &str, argument: Value) -> Value {
        Reply(self.same(method, argument)).result()
    }

    #[track_caller]
    fn call(&self, tool: &str, arguments: Value) -> Value {
        self.succeeds("callTool", json!({"name": tool, "arguments": arguments}))
    }

    /// Asserts that the first message of this method with `text` in it is the same for both.
    #[track_caller]
    fn both_receive(&self, method: &str, text: &str) {
        let [direct, routed] = [&self.direct, &self.routed].map(|client| {
            let find = || {
                client
                    .received(method)
                    .into_iter()
                    .find(|message| message.to_string().contains(text))
            };
            comparable(&wait_for(&format!("{method} arrives"), find)["params"])
        });
        assert_eq!(routed, direct, "{method}");
    }
}

/// Takes out the prefix, and what the server makes up anew each time: clock times and session ids.
fn comparable(value: &Value) -> Value {
    match value {
        Value::String(text) => {
            let lasting = [" created at ", " session "]
                .iter()
                .fold(text.as_str(), |text, mark| text.split(mark).next().unwrap());
            json!(lasting.strip_prefix(PREFIX).unwrap_or(lasting))
        }
        Value::Array(items) => items.iter().map(comparable).collect(),
        Value::Object(members) => members
            .iter()
            .map(|(key, value)| (key.clone(), comparable(value)))
            .collect(),
        other => other.clone(),
    }
}

fn tools_agree(pair: &Pair) {
    pair.call("echo", json!({"message": "naïve 🦀"}));
    pair.call("get-sum", json!({"a": 0.1, "b": 1e21}));
    pair.call("get-tiny-image", json!({}));
    pair.call(
        "get-annotated-message",
        json!({"messageType": "error", "includeImage": true}),
    );
    pair.call("get-structured-content", json!({"location": "Chicago"}));
    pair.call("get-resource-links", json!({"count": 4}));
    pair.call("get-resource-reference", json!({"resourceId": 2}));
    let refused = pair.same(
        "callTool",
        json!({"name": "get-sum", "arguments": {"a": "one", "b": 2}}),
    );
    assert_eq!(refused["result"]["isError"], true);
    pair.call(
        "trigger-long-running-operation",
        json!({"duration": 1, "steps": 4}),
    );
    pair.both_receive("notifications/progress", "");

    let [direct, routed] = [&pair.direct, &pair.routed]
        .map(|client| comparable(&client.invoke("listTools", json!({})).result()["tools"]));
    for definition in direct.as_array().unwrap() {
        assert!(
            routed.as_array().unwrap().contains(definition),
            "{definition}"
        );
    }
}

fn prompts_agree(pair: &Pair) {
    assert_eq!(
        strings(&pair.succeeds("listPrompts", json!({}))["prompts"], "name").len(),
        4
    );
    pair.succeeds("getPrompt", json!({"name": "simple-prompt"}));
    pair.succeeds(
        "getPrompt",
        json!({"name": "args-prompt", "arguments": {"city": "Oslo"}}),
    );
    pair.succeeds("getPrompt", json!({"name": "resource-prompt", "arguments": {"resourceType": "Text", "resourceId": "3"}}));
    assert!(
        pair.same("getPrompt", json!({"name": "args-prompt", "arguments": {}}))["error"]
            .is_object()
    );
    let partial = json!({
        "ref": {"type": "ref/prompt", "name": "completable-prompt"},
        "argument": {"name": "name", "value": ""},
        "context": {"arguments": {"department": "Sales"}},
    });
    assert_eq!(pair.succeeds("complete", partial)["completion"]["total"], 3);
}

fn resources_agree(pair: &Pair) {
    for uri in strings(
        &pair.succeeds("listResources", json!({}))["resources"],
        "uri",
    ) {
        pair.succeeds("readResource", json!({"uri": uri}));
    }
    let template = &strings(
        &pair.succeeds("listResourceTemplates", json!({}))["resourceTemplates"],
        "uriTemplate",
    )[0];
    pair.succeeds(
        "readResource",
        json!({"uri": template.replace("{resourceId}", "5")}),
    );
    pair.succeeds("complete", json!({"ref": {"type": "ref/resource", "uri": template}, "argument": {"name": "resourceId", "value": "5"}}));

    let link = pair.call(
        "gzip-file-as-resource",
        json!({"name": "a.gz", "data": "data:text/plain,squeeze"}),
    );
    pair.succeeds("readResource", json!({"uri": link["content"][0]["uri"]}));
    pair.both_receive("notifications/resources/list_changed", "");

    pair.succeeds("setLoggingLevel", json!("debug"));
    pair.succeeds("subscribeResource", json!({"uri": DOCUMENT}));
    pair.call("toggle-subscriber-updates", json!({}));
    pair.both_receive("notifications/resources/updated", DOCUMENT);
    pair.succeeds("unsubscribeResource", json!({"uri": DOCUMENT}));
    pair.both_receive("notifications/message", "Received Subscribe");
}

fn server_requests_agree(pair: &Pair) {
    assert!(
        pair.call("get-roots-list", json!({}))
            .to_string()
            .contains("project")
    );
    pair.call("trigger-sampling-request", json!({"prompt": "hello"}));
    pair.both_receive("sampling/createMessage", "hello");
    pair.call("trigger-elicitation-request", json!({}));
    pair.both_receive("elicitation/create", "requestedSchema");
    // The address is only shown to the user; nothing opens it.
    pair.call(
        "trigger-url-elicitation",
        json!({"url": "https://example.invalid/", "elicitationId": "one"}),
    );
    pair.both_receive("elicitation/create", "example.invalid");
}

fn everything_agrees(pair: &Pair) {
    pair.succeeds("ping", Value::Null);
    let [direct, routed] = [&pair.direct, &pair.routed]
        .map(|client| client.invoke("getInstructions", Value::Null).result());
    assert!(
        routed
            .as_str()
            .unwrap()
            .contains(direct.as_str().unwrap().trim())
    );
    tools_agree(pair);
    prompts_agree(pair);
    resources_agree(pair);
    server_requests_agree(pair);
}

#[test]
fn over_stdio() {
    let home = Home::new();
    let entry = npm_server("everything", &[]);
    everything_agrees(&Pair::connect(&home, [entry.clone(), entry]));
}

#[test]
fn over_http() {
    let home = Home::new();
    // One for each side, because one session's resource replaces another's of the same name.
    let servers = [(); 2].map(|()| home.everything_over("streamableHttp", 0));
    let entries = servers
        .each_ref()
        .map(|server| json!({"name": "everything", "url": server.url("/mcp")}));
    everything_agrees(&Pair::connect(&home, entries));
}
