//! Routing for callers that are no host: the playground, the command line, and embedding programs.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use mcp_router_config::ToolPatterns;
use mcp_router_routing::RankedTool;
use mcp_router_telemetry::Door;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::backend::Kind;
use crate::search::{Decision, Request, Search, decide};
use crate::tools::FIRST_LIST_WAIT;
use crate::wire::Json;
use crate::wire::content::one_line;
use crate::workspace::Viewer;
use crate::{ExplainedTool, Explanation};

/// A tool to offer a model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RelevantTool {
    /// The name to call it by, as with [`Engine::try_tool`](crate::Engine::try_tool).
    pub name: String,
    pub server: String,
    /// The server's own name for it.
    pub tool: String,
    pub score: f32,
    /// Its MCP definition, under `name`.
    pub definition: Json,
}

pub(crate) async fn relevant_tools(
    search: &Arc<Search>,
    message: &str,
    exclude: &[&str],
    cancel: &CancellationToken,
) -> Vec<RelevantTool> {
    let (catalogue, deadline) = (search.catalogue.clone(), Instant::now() + FIRST_LIST_WAIT);
    let loading = async move {
        catalogue
            .wait_for_lists(&Viewer::default(), Kind::Tools, deadline)
            .await
    };
    (search
        .services
        .run(cancel.clone().run_until_cancelled_owned(loading)))
    .await;
    let view = search.catalogue.view(Viewer::default());
    let exclude: ToolPatterns = exclude.iter().map(ToString::to_string).collect();
    let is_wanted = |tool: &usize| {
        view.offers(*tool)
            && !exclude.matches(
                &view.server(view.tool(*tool).server).entry,
                &view.tool(*tool).tool.name,
            )
    };
    let candidates = Some(view.tools.iter().copied().filter(is_wanted).collect());
    let request = Request {
        candidates,
        cancel: cancel.clone(),
        ..Request::new(view.clone(), Door::Library, Some(message))
    };
    let best_first = search.route(request).await.selected_best_first();
    let relevant = |RankedTool { tool, score }| {
        let listed = view.tool(tool);
        RelevantTool {
            name: listed.names.name.to_string(),
            server: listed.names.server.to_string(),
            tool: listed.names.tool.to_string(),
            definition: listed
                .tool
                .members()
                .with("name", &listed.names.name)
                .to_json(),
            score,
        }
    };
    (best_first.into_iter())
        .filter(|ranked| is_wanted(&ranked.tool))
        .map(relevant)
        .collect()
}

pub(crate) async fn explain(search: &Arc<Search>, query: &str, limit: usize) -> Explanation {
    let decision = search.route(request_for(search, query)).await;
    let tools = listed_and_runners_up(&decision, limit);
    explanation(search, decision, &tools)
}

/// Best first. A runner-up never takes the place of a listed tool, if `limit` has room for them all.
fn listed_and_runners_up(decision: &Decision, limit: usize) -> Vec<RankedTool> {
    let mut unranked: HashSet<_> = decision.selected.iter().collect();
    let mut spare = limit.checked_sub(unranked.len()).unwrap_or(limit);
    let mut tools = decision.ranked.clone();
    tools.retain(|ranked| {
        unranked.remove(&ranked.tool) || spare.checked_sub(1).map(|left| spare = left).is_some()
    });
    let rest = decision.selected_best_first().into_iter();
    tools.extend(rest.filter(|listed| unranked.contains(&listed.tool)));
    tools.truncate(limit);
    tools
}

/// Gives the ranking alone, so that being listed does not pass for being found.
pub(crate) async fn explain_unrecorded(
    search: &Arc<Search>,
    query: &str,
    limit: usize,
) -> Explanation {
    let (shared, request) = (search.clone(), request_for(search, query));
    let decision = search
        .services
        .run(async move { decide(&shared, request).await });
    let decision = decision.await;
    let tools: Vec<_> = decision.ranked.iter().copied().take(limit).collect();
    explanation(search, decision, &tools)
}

fn request_for(search: &Search, query: &str) -> Request {
    Request::new(
        search.catalogue.view(Viewer::default()),
        Door::Route,
        Some(query),
    )
}

pub(crate) async fn settle(search: &Arc<Search>, patience: Duration) -> Vec<String> {
    let (services, search) = (&search.services, search.clone());
    let settling = async move {
        (search.catalogue.backends.enabled().iter())
            .for_each(|backend| backend.start_if_unlisted());
        let pending = || {
            let view = search.catalogue.view(Viewer::default());
            let mut pending = search.pending(&view);
            let others = Kind::BESIDES_TOOLS
                .into_iter()
                .flat_map(|kind| view.loading(kind));
            pending.extend(others.map(|backend| backend.name.to_string()));
            pending.sort();
            pending.dedup();
            pending
        };
        (search.services)
            .wait_until(Instant::now() + patience, || pending().is_empty())
            .await;
        pending()
    };
    services.run(settling).await
}

fn explanation(search: &Search, decision: Decision, tools: &[RankedTool]) -> Explanation {
    let Decision {
        view,
        ranking,
        ranked,
        fits,
        selected,
        event,
        ..
    } = decision;
    let matched: HashSet<_> = ranked.iter().map(|ranked| ranked.tool).collect();
    let explain = |ranked: &RankedTool| {
        let listed = view.tool(ranked.tool);
        let mut reasons = (ranking.as_ref())
            .filter(|_| matched.contains(&ranked.tool))
            .map(|ranking| ranking.reasons(ranked.tool))
            .unwrap_or_default();
        reasons.extend(listed.always_include.then(|| "pinned".to_owned()));
        ExplainedTool {
            name: listed.names.name.to_string(),
            server: listed.names.server.to_string(),
            tool: listed.names.tool.to_string(),
            description: one_line(&listed.tool.description),
            score: ranked.score,
            reasons,
            listed: selected.contains(&ranked.tool),
        }
    };
    Explanation {
        tools: tools.iter().map(explain).collect(),
        intents: ranking.map(|ranking| ranking.intents).unwrap_or_default(),
        pending: search.pending(&view),
        decision: event,
        fits,
    }
}
