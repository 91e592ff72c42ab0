//! What is said about a decision: its event, and what it could not yet take into account.

use std::time::Instant;

use mcp_router_telemetry::{Door, RoutingEvent};

use super::Decision;
use crate::Engine;
use crate::backend::Kind;
use crate::catalogue::View;
use crate::host::meta_tool_tokens;

impl Engine {
    pub(super) fn complete_event(&self, decision: &mut Decision, began: Instant) {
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
        let meta_tokens = if view.catalogue.settings.config.smart_routing {
            meta_tool_tokens(view)
        } else {
            0
        };
        event.host = view.viewer.label().to_owned();
        let query = decision.query.as_ref().filter(|_| event.door != Door::Hook);
        event.query = query.map(|query| self.services().redactor.mask(query).into_owned());
        if let Some(ranking) = &decision.ranking {
            event.intents = ranking
                .intents
                .iter()
                .map(|intent| intent.name.to_string())
                .collect();
            event.encoder_ran = ranking.encoder_ran;
        }
        (event.tools_shown, event.tools_available) =
            (selected.len() as u32, view.tools.len() as u32);
        (event.tokens_shown, event.tokens_available) = (
            (tokens(selected) + meta_tokens) as u32,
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

    /// What is still loading, so that a search may be incomplete.
    pub(crate) fn pending(&self, view: &View) -> Vec<String> {
        let mut pending: Vec<_> = view
            .loading(Kind::Tools)
            .map(|backend| backend.name.to_string())
            .collect();
        // A list that has arrived since the view was made is missing from it just the same.
        let arrived = view
            .backends
            .iter()
            .filter(|seen| seen.listing.is_none() && seen.backend.listing(&view.viewer).is_some());
        pending.extend(arrived.map(|seen| seen.backend.name.to_string()));
        if self.0.semantic.is_pending(&view.catalogue) {
            pending.push("semantic index".to_owned());
        }
        pending
    }
}
