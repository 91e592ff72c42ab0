//! Chooses the servers for a request, and falls back when the choice cannot be had or used.

use std::time::Instant;

use mcp_router_routing::Ranking;
use mcp_router_telemetry::{FallbackReason, PickSource, RoutingEvent};

use super::router_model::{self, Candidate};
use super::{Request, Search};
use crate::catalogue::View;

pub(crate) enum Picker {
    /// The router model, if there is one.
    Model,
    BuiltIn,
    /// The servers that the model picked for the same query before.
    Earlier(Vec<String>),
}

/// `None` means the whole catalogue.
pub(super) async fn servers(
    search: &Search,
    request: &Request,
    ranking: &mut Ranking,
    event: &mut RoutingEvent,
) -> Option<Vec<usize>> {
    let view = &request.view;
    let by_name = match &request.picker {
        Picker::Model => ask_router_model(search, request, event).await,
        Picker::BuiltIn => Vec::new(),
        Picker::Earlier(names) => names.clone(),
    };
    let mut picked = view.servers.clone();
    picked.retain(|server| by_name.contains(&view.server(*server).entry.name));
    if !picked.is_empty() {
        event.pick_source = Some(PickSource::Llm);
        ranking.raise(&picked);
    } else if ranking.servers.is_empty() {
        // The request points to no server, which is no server's fault.
        event.servers = names(view, &view.servers);
        return None;
    } else {
        picked = ranking.servers.clone();
    }
    event.servers = names(view, &picked);
    let mut troubled = picked.clone();
    troubled.retain(|server| view.server(*server).backend.trouble(&view.viewer).is_some());
    event.selective_fetch_had_error = !troubled.is_empty();
    event.selective_tools_were_empty = picked
        .iter()
        .all(|server| view.server(*server).tools.is_empty());
    (event.fallback_reason, event.failed_servers) = match (
        event.selective_fetch_had_error,
        event.selective_tools_were_empty,
    ) {
        (true, _) => (FallbackReason::SelectiveFetchError, names(view, &troubled)),
        (false, true) => (FallbackReason::SelectiveToolsEmpty, names(view, &picked)),
        (false, false) => return Some(picked),
    };
    event.fell_back_to_full_tool_list = true;
    None
}

/// No names if there is no model, or no usable answer.
async fn ask_router_model(
    search: &Search,
    request: &Request,
    event: &mut RoutingEvent,
) -> Vec<String> {
    let (view, applied) = (&request.view, &request.view.snapshot.applied);
    let Some(model) = &applied.config.router_model else {
        return Vec::new();
    };
    let outline = view.snapshot.outline(&search.services).await;
    let candidate = |&server: &usize| Candidate {
        name: &view.server(server).entry.name,
        summary: outline.summary(server),
    };
    let candidates: Vec<_> = view.servers.iter().map(candidate).collect();
    let (began, query) = (Instant::now(), request.query.as_deref().unwrap_or_default());
    let client = search.router_model.under(applied);
    let asking = router_model::ask(&search.services, model, &client, query, &candidates);
    let answer = request.cancel.run_until_cancelled(asking).await;
    event.llm_router_latency_ms = Some(began.elapsed().as_secs_f64() * 1e3);
    event.fallback_reason = match answer {
        None => FallbackReason::LlmAbort,
        Some(Err(error)) => {
            tracing::debug!("{error}");
            error.reason()
        }
        Some(Ok(answer)) => {
            event.llm_router_usage = answer.usage;
            if !answer.servers.is_empty() {
                return answer.servers;
            }
            FallbackReason::LlmEmptyOutput
        }
    };
    Vec::new()
}

pub(super) fn names(view: &View, servers: &[usize]) -> Vec<String> {
    servers
        .iter()
        .map(|server| view.server(*server).entry.name.clone())
        .collect()
}
