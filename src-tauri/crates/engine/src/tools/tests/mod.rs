//! The dispatcher and the listed set, over backends that run in memory.

mod dispatch;
mod listed;

use std::sync::Arc;

use async_trait::async_trait;
use mcp_router_config::{Paths, Settings};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Call, ToolSession};
use crate::backend::{Caller, Envelope};
use crate::control::Control;
use crate::wire::{self, Object, Outcome, RpcError};
use crate::workspace::Viewer;
use crate::{Engine, EngineBuilder};

struct Rig {
    control: Arc<Control>,
    folder: Arc<TempDir>,
}

impl Rig {
    /// Each server is its name, its tools and its instructions.
    async fn new(settings: Value, servers: &[(&str, Vec<Value>, &str)]) -> Self {
        Self::with(settings, servers, |builder| builder).await
    }

    async fn with(
        mut settings: Value,
        servers: &[(&str, Vec<Value>, &str)],
        change: impl FnOnce(EngineBuilder) -> EngineBuilder,
    ) -> Self {
        settings["telemetry"] = json!({ "enabled": false });
        for (name, ..) in servers {
            settings["mcpServers"][name]["command"] = json!("never-started");
        }
        let folder = tempfile::tempdir().unwrap();
        let builder = Engine::builder(Paths::rooted_in(folder.path()))
            .settings(Settings::parse(&settings.to_string()).unwrap().settings)
            .on_demand_only()
            .without_encoder();
        let control = change(builder).start().await.unwrap().into_control();
        for (name, tools, instructions) in servers {
            control
                .backends
                .get(name)
                .unwrap()
                .run_in_memory(tools, instructions);
        }
        Self {
            control,
            folder: Arc::new(folder),
        }
    }

    fn host(&self, client: &str) -> TestHost {
        let viewer = Viewer {
            client: Some(client.into()),
            ..Viewer::default()
        };
        TestHost {
            control: self.control.clone(),
            _folder: self.folder.clone(),
            session: ToolSession::new(&self.control.search, viewer.clone()),
            caller: Arc::new(TestCaller {
                viewer,
                ..TestCaller::default()
            }),
        }
    }
}

struct TestHost {
    control: Arc<Control>,
    session: ToolSession,
    caller: Arc<TestCaller>,
    _folder: Arc<TempDir>,
}

impl TestHost {
    fn answering(self, answer: Value) -> Self {
        *self.caller.answer.lock() = Some(answer);
        self
    }

    async fn call(&self, name: &str, arguments: Value) -> Value {
        let call = Call {
            caller: &(self.caller.clone() as Arc<dyn Caller>),
            session: &self.session,
            name: name.to_owned(),
            arguments: Some(wire::json(&arguments)),
            rest: Object::default(),
        };
        let result = self.control.hosts.dispatcher.answer(call).await.unwrap();
        serde_json::from_str(result.get()).unwrap()
    }

    async fn find(&self, arguments: Value) -> Value {
        self.call("find_tools", arguments).await["structuredContent"].take()
    }

    async fn list(&self) -> Value {
        serde_json::from_str(self.session.list().await.0.get()).unwrap()
    }

    fn greeting(&self) -> String {
        self.session.instructions.greeting(&self.session.view())
    }
}

#[derive(Default)]
struct TestCaller {
    viewer: Viewer,
    envelope: Envelope,
    answer: Mutex<Option<Value>>,
    questions: Mutex<Vec<Object>>,
}

#[async_trait]
impl Caller for TestCaller {
    fn viewer(&self) -> Viewer {
        self.viewer.clone()
    }

    fn envelope(&self) -> &Envelope {
        &self.envelope
    }

    async fn ask(&self, method: &str, params: Object) -> Outcome {
        self.questions.lock().push(params);
        let answer = self.answer.lock().as_ref().map(wire::json);
        answer.ok_or_else(|| RpcError::method_not_found(method))
    }

    fn notify(&self, _: &str, _: Object) {}
}

fn tool(name: &str, description: &str) -> Value {
    json!({ "name": name, "description": description })
}

fn names(holder: &Value) -> Vec<&str> {
    let tools = holder["tools"].as_array().unwrap();
    tools
        .iter()
        .map(|tool| tool["name"].as_str().unwrap())
        .collect()
}
