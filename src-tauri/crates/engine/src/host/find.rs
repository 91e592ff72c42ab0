//! `find_tools`: a search, as text for the model and as structured content.

use std::fmt::Write;

use mcp_router_routing::RankedTool;
use mcp_router_telemetry::Door;
use serde::Serialize;
use serde_json::json;

use super::meta_tools::{CALL_READ_TOOL, CALL_TOOL, DEFAULT_LIMIT, FIND_TOOLS, MAX_LIMIT};
use super::{Connection, error_result, resolve};
use crate::Engine;
use crate::backend::Kind;
use crate::catalogue::View;
use crate::pipeline::{Decision, Request};
use crate::wire::{Json, Object};

const RESULTS_WITH_SCHEMA: usize = 3;
const ONE_LINE_CHARS: usize = 160;
const MAX_BRIEFING_BYTES: usize = 16 << 10;
const MAX_NAMED_AS_DOWN: usize = 10;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Hit<'a> {
    name: &'a str,
    server: &'a str,
    tool: &'a str,
    description: String,
    read_only: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_schema: Option<Json>,
}

impl Engine {
    pub(super) async fn find_tools(&self, connection: &Connection, arguments: &Object) -> Json {
        let view = self.first_view(connection, Kind::Tools).await;
        let (query, server) = (
            arguments.text("query").unwrap_or_default(),
            arguments.text("server").unwrap_or_default(),
        );
        if query.trim().is_empty() && server.is_empty() {
            return error_result(&format!(
                "{FIND_TOOLS} needs a \"query\": a string that says what you want to do."
            ));
        }
        // Models also send 5.0 and "5".
        let limit = arguments
            .get::<f64>("limit")
            .or_else(|| arguments.text("limit")?.parse().ok());
        let limit = limit.map_or(DEFAULT_LIMIT, |limit| (limit as usize).clamp(1, MAX_LIMIT));
        let mut request = Request::new(view.clone(), Door::FindTools, Some(&query));
        if !server.is_empty() {
            match tools_of(&view, &server) {
                Ok(tools) => request.candidates = Some(tools),
                Err(refusal) => return error_result(&refusal),
            }
        }
        let browsed = request
            .candidates
            .clone()
            .filter(|_| view.catalogue.settings.plugins.is_empty());
        let mut decision = self.route(request).await;
        // A search within one server also shows what else that has.
        for tool in browsed.into_iter().flatten().take(limit) {
            if !decision.ranked.iter().any(|ranked| ranked.tool == tool) {
                decision.ranked.push(RankedTool { tool, score: 0.0 });
            }
        }
        self.follow_decision(connection, &decision, limit).await;
        present(connection, &decision, limit, &self.pending(&view))
    }
}

fn tools_of(view: &View, server: &str) -> Result<Vec<usize>, String> {
    let backends = || view.backends.iter().map(|seen| &seen.backend);
    let is_meant = |name: &str| name.to_lowercase() == server.trim().to_lowercase();
    let Some(backend) = backends().find(|backend| {
        is_meant(&backend.name) || backend.entry().prefix.as_deref().is_some_and(is_meant)
    }) else {
        let names: Vec<_> = backends().map(|backend| &*backend.name).collect();
        return Err(format!(
            "There is no server {:?}. The servers are: {}.",
            one_line(server),
            names.join(", ")
        ));
    };
    Ok(view
        .tools
        .iter()
        .copied()
        .filter(|tool| view.tool(*tool).names.server == backend.name)
        .collect())
}

fn present(connection: &Connection, decision: &Decision, limit: usize, pending: &[String]) -> Json {
    let view = &decision.view;
    let mut text = match (decision.ranked.is_empty(), decision.fits) {
        (true, _) => "No tool fits. Try other words, or search one server.\n".to_owned(),
        (false, false) => {
            "No tool fits well. These are the nearest; try other words, or search one server.\n"
                .to_owned()
        }
        (false, true) => format!(
            "Best first. Run one with {CALL_TOOL}, or with {CALL_READ_TOOL} if it is read-only.\n"
        ),
    };
    let (mut hits, mut briefings) = (Vec::new(), String::new());
    for (place, ranked) in decision.ranked.iter().take(limit).enumerate() {
        let (listed, in_full) = (view.tool(ranked.tool), place < RESULTS_WITH_SCHEMA);
        let hit = Hit {
            name: &listed.names.name,
            server: &listed.names.server,
            tool: &listed.names.tool,
            description: if in_full {
                listed.tool.description.clone()
            } else {
                one_line(&listed.tool.description)
            },
            read_only: listed.read_only,
            input_schema: in_full.then(|| listed.tool.input_schema()).flatten(),
        };
        let _ = write!(
            text,
            "\n{}. {}{}: {}",
            place + 1,
            hit.name,
            if hit.read_only { " (read-only)" } else { "" },
            hit.description
        );
        if let Some(schema) = &hit.input_schema {
            let _ = writeln!(text, "\nInput schema: {schema}");
            briefings.extend(
                decision
                    .fits
                    .then(|| connection.briefing(view, listed.server, MAX_BRIEFING_BYTES))
                    .flatten(),
            );
        }
        hits.push(hit);
    }
    if hits.len() > RESULTS_WITH_SCHEMA {
        text += "\n\nSearch for a tool's name to get its input schema.";
    }
    if !pending.is_empty() {
        let _ = write!(
            text,
            "\n\nStill loading, so a later search may find more: {}.",
            pending.join(", ")
        );
    }
    for (server, error) in view.down().take(MAX_NAMED_AS_DOWN) {
        let _ = write!(
            text,
            "\n\n{}",
            resolve::down_message(server, &error)
                .lines()
                .next()
                .unwrap_or_default()
        );
    }
    let structured = Object::default()
        .with("tools", &hits)
        .with("pending", pending);
    let content = json!([{ "type": "text", "text": text + &briefings }]);
    Object::default()
        .with("content", &content)
        .with("structuredContent", &structured)
        .to_json()
}

/// The first line of a description, cut short if it is long.
pub(crate) fn one_line(description: &str) -> String {
    let line = description
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty())
        .unwrap_or_default();
    match line.char_indices().nth(ONE_LINE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}
