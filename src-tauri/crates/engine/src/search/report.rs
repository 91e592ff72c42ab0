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
    let Decision {
        view,
        event,
        selected,
        ranked,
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
    let has_all = size.cap.is_none() && matches!(event.door, Door::FindTools | Door::Hook);
    let shown = if has_all { &view.tools } else { &*selected };
    (event.tools_shown, event.tools_available) = (shown.len() as u32, view.tools.len() as u32);
    (event.tokens_shown, event.tokens_available) = (
        (tokens(shown) + size.own_tokens) as u32,
        tokens(&view.tools) as u32,
    );
    let unranked = selected.iter().copied().filter(|_| ranked.is_empty());
    let best = ranked
        .iter()
        .map(|ranked| ranked.tool)
        .chain(unranked)
        .take(RoutingEvent::TOP_TOOLS);
    event.top_tools = best
        .map(|tool| view.tool(tool).names.name.to_string())
        .collect();
    event.total_latency_ms = began.elapsed().as_secs_f64() * 1e3;
}
