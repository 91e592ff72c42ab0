//! A backend that runs in memory, for tests of the layers above.

use std::sync::Arc;

use serde_json::{Value, json};

use super::instance::{Instance, Phase};
use super::scope::Scope;
use super::session::Session;
use super::tool::{Tool, Tools};
use super::{Backend, inbound};
use crate::wire::{self, Link, Message, Object};

impl Backend {
    /// Lists these tools, and answers each call with its `result` argument, or else with its params.
    pub(crate) fn run_in_memory(self: &Arc<Self>, tools: &[Value], instructions: &str) {
        let tools: Vec<_> = tools.iter().cloned().map(whole).collect();
        let (near, mut far) = Link::pair();
        let session = Arc::new(Session::new(
            near.outgoing.downgrade(),
            false,
            Default::default(),
        ));
        let instance = Arc::new(Instance::new(Scope::default()));
        instance.enter(Phase::Running(session.clone()));
        let mut state = self.state.lock();
        state.instances.push(instance.clone());
        state.known.update(Default::default(), |listing| {
            listing.tools = Arc::new(Tools::new(tools.iter().map(wire::json).collect()));
            listing.greeting.instructions = instructions.to_owned();
        });
        self.services.lists_changed();
        let (backend, listed) = (self.clone(), json!({ "tools": tools }));
        tokio::spawn(async move {
            let _near = near;
            while let Some(frame) = far.incoming.recv().await {
                let Message::Request { id, method, params } = frame.message else {
                    continue;
                };
                let params = Object::of(params.as_deref());
                let given =
                    (params.get::<Object>("arguments")).and_then(|mut all| all.take("result"));
                let result = match method.as_str() {
                    "tools/list" => wire::json(&listed),
                    _ => given.unwrap_or_else(|| params.to_json()),
                };
                let answer = Message::response(id, Ok(result));
                inbound::handle(&backend, &instance, &session, answer.into());
            }
        });
    }
}

/// A definition with a schema, if it has none.
pub(crate) fn whole(mut definition: Value) -> Value {
    if definition["inputSchema"].is_null() {
        definition["inputSchema"] = json!({ "type": "object" });
    }
    definition
}

pub(crate) fn tool(definition: Value) -> Arc<Tool> {
    Tools::new(vec![wire::json(&whole(definition))])
        .valid
        .remove(0)
}
