//! Routing for callers that are no host: the playground, the command line, and embedding programs.

use std::time::Duration;

use mcp_router_config::ToolPatterns;
use mcp_router_routing::RankedTool;
use mcp_router_telemetry::Door;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::backend::Kind;
use crate::host::{FIRST_LIST_WAIT, one_line};
use crate::pipeline::{Decision, Request};
use crate::wire::Json;
use crate::workspace::Viewer;
use crate::{Engine, ExplainedTool, Explanation};

/// A tool to offer a model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RelevantTool {
    /// The name to call it by, as with [`Engine::try_tool`].
    pub name: String,
    pub server: String,
    /// The server's own name for it.
    pub tool: String,
    pub score: f32,
    /// Its MCP definition, under `name`.
    pub definition: Json,
}

impl Engine {
    /// The tools that a host would be listed for this message, best first.
    ///
    /// `exclude` names tools as router.json does. Cancelling ends the wait for backends that are
    /// starting and for the router model; the built-in choice is then returned.
    pub async fn relevant_tools(
        &self,
        message: &str,
        exclude: &[&str],
        cancel: &CancellationToken,
    ) -> Vec<RelevantTool> {
        let (engine, waiting) = (self.clone(), cancel.clone());
        self.run(async move {
            let is_loaded = || {
                !engine
                    .backends()
                    .iter()
                    .any(|backend| backend.is_loading(&Viewer::default(), Kind::Tools))
            };
            waiting
                .run_until_cancelled(
                    engine
                        .services()
                        .wait_until(Instant::now() + FIRST_LIST_WAIT, is_loaded),
                )
                .await
        })
        .await;
        let view = self.view_as(Viewer::default());
        let exclude: ToolPatterns = exclude.iter().map(ToString::to_string).collect();
        let is_wanted = |tool: &usize| {
            !exclude.matches(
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
        let Decision {
            ranked, selected, ..
        } = self.route(request).await;
        let in_order = ranked
            .iter()
            .copied()
            .filter(|ranked| selected.contains(&ranked.tool));
        let unranked = selected
            .iter()
            .filter(|tool| !ranked.iter().any(|ranked| ranked.tool == **tool));
        let best_first = in_order.chain(unranked.map(|&tool| RankedTool { tool, score: 0.0 }));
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
        best_first
            .filter(|ranked| is_wanted(&ranked.tool))
            .map(relevant)
            .collect()
    }

    /// Routes a query over all servers, and gives the reasons for the first `limit` tools.
    pub async fn explain(&self, query: &str, limit: usize) -> Explanation {
        let decision = self
            .route(Request::new(
                self.view_as(Viewer::default()),
                Door::Route,
                Some(query),
            ))
            .await;
        self.explanation(decision, limit)
    }

    /// The same without a trace in telemetry, for measuring.
    pub async fn explain_unrecorded(&self, query: &str, limit: usize) -> Explanation {
        let (engine, request) = (
            self.clone(),
            Request::new(self.view_as(Viewer::default()), Door::Route, Some(query)),
        );
        self.explanation(
            self.run(async move { engine.decide(request).await }).await,
            limit,
        )
    }

    /// Waits for unknown lists and for the semantic index, and returns what is still loading after `patience`.
    pub async fn settle(&self, patience: Duration) -> Vec<String> {
        let engine = self.clone();
        self.run(async move {
            engine
                .backends()
                .iter()
                .for_each(|backend| backend.start_if_unlisted());
            let pending = || {
                let view = engine.view_as(Viewer::default());
                let mut pending = engine.pending(&view);
                let others = Kind::BESIDES_TOOLS
                    .into_iter()
                    .flat_map(|kind| view.loading(kind));
                pending.extend(others.map(|backend| backend.name.to_string()));
                pending.sort();
                pending.dedup();
                pending
            };
            engine
                .services()
                .wait_until(Instant::now() + patience, || pending().is_empty())
                .await;
            pending()
        })
        .await
    }

    fn explanation(&self, decision: Decision, limit: usize) -> Explanation {
        let Decision {
            view,
            ranking,
            ranked,
            fits,
            selected,
            event,
            ..
        } = decision;
        let explain = |ranked: &RankedTool| {
            let listed = view.tool(ranked.tool);
            ExplainedTool {
                name: listed.names.name.to_string(),
                server: listed.names.server.to_string(),
                tool: listed.names.tool.to_string(),
                description: one_line(&listed.tool.description),
                score: ranked.score,
                reasons: ranking
                    .as_ref()
                    .map(|ranking| ranking.reasons(ranked.tool))
                    .unwrap_or_default(),
                listed: selected.contains(&ranked.tool),
            }
        };
        Explanation {
            tools: ranked.iter().take(limit).map(explain).collect(),
            intents: ranking.map(|ranking| ranking.intents).unwrap_or_default(),
            pending: self.pending(&view),
            decision: event,
            fits,
        }
    }
}
