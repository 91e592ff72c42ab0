//! Hands a decision to the plugins, and keeps what they return within what the host may see.

use std::collections::HashSet;
use std::time::Duration;

use mcp_router_routing::RankedTool;

use super::{Decision, Request};
use crate::plugins::{Chain, FilterRequest, Selection};

pub(super) async fn before(plugins: &Chain, request: &mut Request, candidates: &mut Vec<usize>) {
    let view = &request.view;
    if plugins.is_empty() {
        return;
    }
    let mut filtered = FilterRequest {
        host: view.viewer.label().to_owned(),
        door: request.door,
        query: request.query.clone().unwrap_or_default(),
        candidates: candidates
            .iter()
            .map(|tool| view.tool(*tool).names.clone())
            .collect(),
    };
    plugins.before_filter(&mut filtered).await;
    let kept: HashSet<_> = filtered.candidates.iter().map(|tool| &tool.name).collect();
    candidates.retain(|tool| kept.contains(&view.tool(*tool).names.name));
    if request.query.is_some() || !filtered.query.is_empty() {
        request.query = Some(filtered.query);
    }
}

pub(super) async fn after(
    plugins: &Chain,
    request: &Request,
    decision: &mut Decision,
    cap: usize,
    duration: Duration,
) {
    let view = &request.view;
    if plugins.is_empty() {
        return;
    }
    let mut selection = Selection {
        host: view.viewer.label().to_owned(),
        door: request.door,
        query: request.query.clone().unwrap_or_default(),
        duration,
        tools: decision
            .selected
            .iter()
            .map(|tool| view.tool(*tool).names.name.clone())
            .collect(),
    };
    plugins.after_filter(&mut selection).await;
    let mut touched = HashSet::new();
    let allowed = selection.tools.iter().filter_map(|name| view.named(name));
    let selected: Vec<_> = allowed
        .filter(|tool| touched.insert(*tool))
        .take(cap)
        .collect();
    if selected == decision.selected {
        return;
    }
    // A search follows suit: the plugins' selection first, and nothing that they removed.
    touched.extend(&decision.selected);
    let ranked = std::mem::take(&mut decision.ranked);
    let score = |tool| {
        ranked
            .iter()
            .find(|ranked| ranked.tool == tool)
            .map_or(0.0, |ranked| ranked.score)
    };
    decision.ranked = selected
        .iter()
        .filter(|tool| view.offers(**tool))
        .map(|&tool| RankedTool {
            tool,
            score: score(tool),
        })
        .collect();
    decision.ranked.extend(
        ranked
            .iter()
            .filter(|ranked| !touched.contains(&ranked.tool)),
    );
    decision.selected = selected;
}
