//! Sends a call to its backend, once, and words what became of it.

use std::sync::Arc;

use mcp_router_telemetry::CallOutcome;

use super::ToolSession;
use super::resolve::down_message;
use crate::backend::{Caller, Failure};
use crate::catalogue::{ListedTool, View};
use crate::wire::content::{error_result, is_error};
use crate::wire::{Object, Outcome};

pub(super) async fn call(
    caller: &Arc<dyn Caller>,
    session: &ToolSession,
    view: &View,
    listed: &ListedTool,
    mut params: Object,
) -> (CallOutcome, Outcome) {
    let (server, name) = (view.server(listed.server), &listed.names.server);
    if !server.listing.greeting.offers("tasks") {
        params.take("task");
    }
    let mut backend = server.backend.clone();
    let lease = loop {
        match backend.acquire(&view.viewer).await {
            Ok(lease) => break lease,
            // If its entry was edited before the call was sent, the call goes to what replaced it.
            Err(error) => match session.view().backend(name) {
                Some(successor) if !Arc::ptr_eq(successor, &backend) => backend = successor.clone(),
                _ => {
                    return (
                        CallOutcome::Failed,
                        Ok(error_result(&down_message(name, &error))),
                    );
                }
            },
        }
    };
    let lost = |cause: &Failure| {
        Ok(error_result(&format!(
            "The server \"{name}\" did not finish the call, which may have run and was not repeated: {cause}"
        )))
    };
    match backend.forward(&lease, "tools/call", params, caller).await {
        Ok(result) if is_error(&result) => (CallOutcome::ToolError, Ok(result)),
        Ok(result) => (CallOutcome::Ok, Ok(result)),
        Err(Failure::Answered(error)) => (CallOutcome::Failed, Err(error)),
        Err(cause @ Failure::Timeout(_)) => (CallOutcome::Timeout, lost(&cause)),
        Err(cause @ Failure::Down(_)) => (CallOutcome::Failed, lost(&cause)),
        Err(Failure::NotRun(cause)) => {
            let text = format!("The server \"{name}\" did not run the call: {cause}");
            (CallOutcome::Failed, Ok(error_result(&text)))
        }
    }
}
