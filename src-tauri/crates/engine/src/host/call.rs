//! A tool call, by name or through a meta-tool: checks, plugins, the user's consent, the backend, the record.

use std::sync::Arc;

use mcp_router_telemetry::CallOutcome;
use serde::Deserialize;

use super::meta_tools::{CALL_READ_TOOL, CALL_TOOL, FIND_TOOLS};
use super::record::Record;
use super::resolve::down_message;
use super::results::{error_result, mentions};
use super::{Caller, Connection, resources};
use crate::Engine;
use crate::backend::{Backend, Failure};
use crate::catalogue::{ListedTool, View};
use crate::plugins::ToolCall;
use crate::wire::{Json, Object, Outcome, RpcError};

/// A call as it was asked for.
pub(crate) struct Asked {
    pub name: String,
    pub arguments: Option<Json>,
    /// The other members of the request's params, which pass through.
    pub rest: Object,
    pub must_be_read_only: bool,
}

impl Engine {
    pub(super) async fn answer_call(
        &self,
        connection: &Connection,
        caller: &Arc<Caller>,
        mut params: Object,
    ) -> Outcome {
        let name = params
            .text("name")
            .ok_or_else(|| RpcError::invalid_params("tools/call needs the \"name\" of a tool"))?;
        let arguments = params.take("arguments");
        let asked = match name.as_str() {
            FIND_TOOLS => {
                return Ok(Box::pin(
                    self.find_tools(connection, &Object::of(arguments.as_deref())),
                )
                .await);
            }
            CALL_TOOL | CALL_READ_TOOL => {
                let mut wrapped = Object::of(arguments.as_deref());
                let Some(inner) = wrapped.text("name") else {
                    return Ok(error_result(&format!(
                        "{name} needs the \"name\" of a tool, as {FIND_TOOLS} gives it."
                    )));
                };
                Asked {
                    name: inner,
                    arguments: wrapped.take("arguments"),
                    rest: params,
                    must_be_read_only: name == CALL_READ_TOOL,
                }
            }
            _ => Asked {
                name,
                arguments,
                rest: params,
                must_be_read_only: false,
            },
        };
        self.call(caller, asked).await
    }

    pub(crate) async fn call(&self, caller: &Arc<Caller>, asked: Asked) -> Outcome {
        let (view, tool) = match self.resolve_tool(caller, &asked.name).await {
            Ok(resolved) => resolved,
            Err(message) => return Ok(error_result(&message)),
        };
        let listed = view.tool(tool);
        let Some(arguments) = as_object(asked.arguments) else {
            return Ok(error_result(&format!(
                "The arguments of {} must be a JSON object.",
                listed.names.name
            )));
        };
        let call = ToolCall {
            host: view.viewer.label().to_owned(),
            tool: listed.names.clone(),
            arguments,
        };
        let mut record = Record::begin(self, caller, &view, call);
        let call = record.call();
        let (outcome, answer) = match self
            .vet(caller, &view, listed, call, asked.must_be_read_only)
            .await
        {
            Err(refusal) => (CallOutcome::Refused, Ok(error_result(&refusal))),
            Ok(()) => {
                let mut params = asked.rest.with("name", &listed.names.tool);
                params.set_raw("arguments", call.arguments.clone());
                if !view.server(listed.server).listing.greeting.offers("tasks") {
                    params.take("task");
                }
                self.send_call(
                    caller,
                    &view,
                    view.server(listed.server).backend.clone(),
                    params,
                )
                .await
            }
        };
        record.end(outcome, answer.as_ref().ok()).await;
        match caller.host() {
            Some(host) => answer
                .map(|result| resources::expose_links(host, &view, &listed.names.server, result)),
            None => answer,
        }
    }

    /// An error is the refusal, worded for the model.
    async fn vet(
        &self,
        caller: &Caller,
        view: &View,
        listed: &ListedTool,
        call: &mut ToolCall,
        must_be_read_only: bool,
    ) -> Result<(), String> {
        let name = &listed.names.name;
        if must_be_read_only && !listed.read_only {
            return Err(format!(
                "{name} is not marked read-only, so {CALL_READ_TOOL} does not run it. Use {CALL_TOOL}."
            ));
        }
        view.catalogue.settings.plugins.before_call(call).await?;
        if !listed.tool.required.is_empty() {
            let given = Object::of(Some(&call.arguments));
            let missing: Vec<_> = listed
                .tool
                .required
                .iter()
                .filter(|required| !given.has(required))
                .collect();
            if !missing.is_empty() {
                let schema = listed.tool.input_schema().unwrap_or_default();
                return Err(format!(
                    "{name} was not called: it lacks the required {missing:?}.\nInput schema: {schema}"
                ));
            }
        }
        if listed.confirm && caller.host().is_some() {
            Box::pin(self.confirm(caller, call)).await?;
        }
        Ok(())
    }

    async fn send_call(
        &self,
        caller: &Arc<Caller>,
        view: &View,
        mut backend: Arc<Backend>,
        params: Object,
    ) -> (CallOutcome, Outcome) {
        let server = backend.name.clone();
        let lease = loop {
            match backend.acquire(&view.viewer).await {
                Ok(lease) => break lease,
                // Its entry was edited before the call was sent, so the call goes to what replaced it.
                Err(error) => match self.backend(&server) {
                    Ok(successor)
                        if !Arc::ptr_eq(&successor, &backend) && successor.admits(&view.viewer) =>
                    {
                        backend = successor
                    }
                    _ => {
                        return (
                            CallOutcome::Failed,
                            Ok(error_result(&down_message(&server, &error))),
                        );
                    }
                },
            }
        };
        let lost = |cause: &Failure| {
            Ok(error_result(&format!(
                "The server \"{server}\" did not finish the call, which may have run and was not repeated: {cause}"
            )))
        };
        match backend.forward(&lease, "tools/call", params, caller).await {
            Ok(result) if is_error(&result) => (CallOutcome::ToolError, Ok(result)),
            Ok(result) => {
                self.services().tasks.note(caller, &server, &result);
                (CallOutcome::Ok, Ok(result))
            }
            Err(Failure::Answered(error)) => (CallOutcome::Failed, Err(error)),
            Err(cause @ Failure::Timeout(_)) => (CallOutcome::Timeout, lost(&cause)),
            Err(cause @ Failure::Down(_)) => (CallOutcome::Failed, lost(&cause)),
        }
    }
}

/// Models sometimes send the arguments as a string of JSON.
fn as_object(arguments: Option<Json>) -> Option<Json> {
    let text = match arguments {
        Some(raw) if raw.get().starts_with('{') => return Some(raw),
        Some(raw) => serde_json::from_str::<Option<String>>(raw.get())
            .ok()?
            .unwrap_or_default(),
        None => String::new(),
    };
    let text = if text.trim().is_empty() { "{}" } else { &text };
    serde_json::from_str::<Json>(text)
        .ok()
        .filter(|raw| raw.get().starts_with('{'))
}

fn is_error(result: &Json) -> bool {
    #[derive(Deserialize)]
    struct Flag {
        #[serde(rename = "isError")]
        is_error: bool,
    }
    mentions(result, "\"isError\"")
        && serde_json::from_str::<Flag>(result.get()).is_ok_and(|flag| flag.is_error)
}
