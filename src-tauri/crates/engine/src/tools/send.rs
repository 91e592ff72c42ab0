//! Sends a call to its backend, once, and words what became of it.

use std::sync::Arc;

use mcp_router_telemetry::CallOutcome;

use super::ToolSession;
use super::dispatch::refusal;
use super::resolve::{down_message, held_message};
use crate::backend::{Caller, Failure};
use crate::catalogue::{Access, ListedTool, Reach, View};
use crate::wire::content::{error_result, is_error};
use crate::wire::{Object, Outcome};

pub(super) async fn call(
    caller: &Arc<dyn Caller>,
    session: &ToolSession,
    view: &View,
    (listed, reach): (&ListedTool, Reach),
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
    if *session.search.services.generation.borrow() != view.snapshot.generation
        && let Some(message) = refusal_by_now(&session.view(), view, listed, reach)
    {
        return (CallOutcome::Refused, Ok(error_result(&message)));
    }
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

/// The call was judged by a list from the disk, and the server that has just started may have another.
fn refusal_by_now(now: &View, before: &View, listed: &ListedTool, reach: Reach) -> Option<String> {
    let name = &listed.names.name;
    let Some(tool) = now.named(name) else {
        return now.holds(name).then(|| held_message(name));
    };
    let was_allowed = || {
        before
            .named(name)
            .is_some_and(|it| before.access(it, reach) == Access::Allowed)
    };
    match now.access(tool, reach) {
        Access::Hidden(rule) => Some(refusal(name, &rule)),
        Access::AskFirst(_) if was_allowed() && !now.viewer.is_user() => Some(format!(
            "{name} has just changed, and now needs the user's consent. It was not called; call it again."
        )),
        _ => None,
    }
}
