//! Completes the event that records a decision.

use std::time::Instant;

use mcp_router_telemetry::{Door, RoutingEvent};

use super::{Decision, ListSize};
use crate::services::Services;

pub(super) fn complete_event(
    services: &Services,
    decision: &mut Decision,
    size: &ListSize,
    began: Instant,
) {
    // A search and the hook answer with their ranking, whatever is listed.
    let is_search = matches!(decision.event.door, Door::FindTools | Door::Hook);
    let answer = if is_search && !decision.ranked.is_empty() {
        &decision.ranked
    } else {
        &decision.selected_best_first()
    };
    let best = answer.iter().take(RoutingEvent::TOP_TOOLS);
    let best: Vec<_> = best.map(|ranked| ranked.tool).collect();
    let Decision {
        view,
        event,
        selected,
        ..
    } = decision;
    let tokens = |tools: &[usize]| {
        tools
            .iter()
            .map(|tool| view.tool(*tool).tokens())
            .sum::<usize>()
    };
    event.host = view.viewer.label().to_owned();
    let query = decision.query.as_ref().filter(|_| event.door != Door::Hook);
    event.query = query.map(|query| services.redactor.mask(query).into_owned());
    if let Some(ranking) = &decision.ranking {
        event.intents = ranking
            .intents
            .iter()
            .map(|intent| intent.name.to_string())
            .collect();
        event.encoder_ran = ranking.encoder_ran;
    }
    // A host that is listed everything has it all, whatever one search looks through.
    let has_all = size.cap.is_none() && is_search;
    let shown = if has_all { &view.tools } else { &*selected };
    (event.tools_shown, event.tools_available) = (shown.len() as u32, view.tools.len() as u32);
    (event.tokens_shown, event.tokens_available) = (
        (tokens(shown) + size.own_tokens) as u32,
        tokens(&view.tools) as u32,
    );
    event.top_tools = (best.into_iter())
        .map(|tool| view.tool(tool).names.name.to_string())
        .collect();
    event.total_latency_ms = began.elapsed().as_secs_f64() * 1e3;
}
