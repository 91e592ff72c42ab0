//! `find_tools`: a search, and its result both as text and as structured content.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use mcp_router_telemetry::Door;
use serde::Serialize;
use serde_json::json;
use tokio::time::Instant;

use super::own::{CALL_READ_TOOL, CALL_TOOL, FIND_TOOLS};
use super::phrases::{self, Asked};
use super::resolve::down_message;
use super::{Call, FIRST_LIST_WAIT, Mode, ToolSession, renewal};
use crate::backend::Kind;
use crate::catalogue::View;
use crate::search::{Decision, Request};
use crate::wire::content::{error_result, one_line};
use crate::wire::{Json, Object};

pub(super) const DEFAULT_LIMIT: usize = 8;
pub(super) const MAX_LIMIT: usize = 50;
pub(super) const RESULTS_WITH_SCHEMA: usize = 3;
const MAX_NAMED_AS_DOWN: usize = 10;
const FETCH_WAIT: Duration = Duration::from_secs(2);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Hit<'a> {
    name: &'a str,
    server: &'a str,
    tool: &'a str,
    description: String,
    read_only: bool,
    /// The steps that it serves, from 1.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    steps: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_schema: Option<Json>,
}

#[derive(Serialize)]
struct Step<'a> {
    query: &'a str,
    fits: bool,
}

pub(super) async fn answer(call: Call<'_>) -> Json {
    let (session, arguments) = (call.session, Object::of(call.arguments.as_deref()));
    let asked = match phrases::read(&arguments) {
        Ok(asked) => asked,
        Err(refusal) => return error_result(&refusal),
    };
    let server = arguments.text("server").unwrap_or_default();
    if asked.query.trim().is_empty() && server.is_empty() {
        return error_result(&format!(
            "{FIND_TOOLS} needs a \"query\": a string that says what you want to do. Or give \"queries\", with one for each step."
        ));
    }
    // Models also send 5.0 and "5".
    let limit = (arguments.get::<f64>("limit")).or_else(|| arguments.text("limit")?.parse().ok());
    let limit = limit.map_or(DEFAULT_LIMIT, |limit| (limit as usize).clamp(1, MAX_LIMIT));
    let view = session.first_view(Kind::Tools).await;
    let server = match (!server.is_empty())
        .then(|| server_named(&view, &server))
        .transpose()
    {
        Ok(server) => server,
        Err(refusal) => return error_result(&refusal),
    };
    let decision = search(session, view, &asked, server.as_deref()).await;
    session.note_search(&decision, limit);
    session.follow(&decision, limit).await;
    session.wait_for_fetch(FETCH_WAIT).await;
    present(session, &decision, limit)
}

/// Lists from the disk are renewed when one server is asked about, or when no tool fits.
async fn search(
    session: &ToolSession,
    mut view: Arc<View>,
    asked: &Asked,
    server: Option<&str>,
) -> Decision {
    let route = |view: Arc<View>| {
        let of_server = |name: &str| {
            let tools = view.tools.iter().copied();
            tools
                .filter(|tool| *view.tool(*tool).names.server == *name)
                .collect()
        };
        session.search.route(Request {
            candidates: server.map(of_server),
            browses: server.is_some(),
            has_steps: asked.has_steps,
            ..Request::new(view.clone(), Door::FindTools, Some(&asked.query))
        })
    };
    let renewed = || session.view_by(Kind::Tools, Instant::now() + FIRST_LIST_WAIT);
    if server.is_some() && renewal::renew_cached_lists(&view, server) {
        view = renewed().await;
    }
    let decision = route(view.clone()).await;
    let all_fit = decision.fits && decision.steps().iter().all(|step| step.fits);
    if all_fit || !renewal::renew_cached_lists(&view, server) {
        return decision;
    }
    match renewed().await {
        same if same.snapshot.index.digest == view.snapshot.index.digest => decision,
        changed => route(changed).await,
    }
}

fn server_named(view: &View, server: &str) -> Result<Arc<str>, String> {
    let is_meant = |name: &str| name.to_lowercase() == server.trim().to_lowercase();
    let meant = view.all_backends().filter(|backend| {
        is_meant(&backend.name) || backend.entry().prefix.as_deref().is_some_and(is_meant)
    });
    let meant = meant.min_by_key(|backend| (*backend.name != *server, !is_meant(&backend.name)));
    meant.map(|backend| backend.name.clone()).ok_or_else(|| {
        let names: Vec<_> = view.all_backends().map(|backend| &*backend.name).collect();
        let note = view.setup_note.as_deref().unwrap_or_default();
        let (server, names) = (one_line(server), names.join(", "));
        format!("There is no server {server:?}. The servers are: {names}.\n{note}")
            .trim_end()
            .to_owned()
    })
}

/// Hosts show the model only one of the two forms, so each has everything.
fn present(session: &ToolSession, decision: &Decision, limit: usize) -> Json {
    let view = &decision.view;
    let (shown, results) = (decision.shown(limit), decision.results(limit));
    let steps: Vec<_> = (decision.steps().iter().zip(&results))
        .map(|(step, tools)| Step {
            query: step.query(),
            fits: step.fits && !tools.is_empty(),
        })
        .collect();
    // The best of each step come first.
    let with_schema = RESULTS_WITH_SCHEMA.max(steps.iter().filter(|step| step.fits).count());
    let found = || shown.iter().map(|tool| view.tool(*tool));
    let hits: Vec<_> = (found().enumerate())
        .map(|(place, listed)| {
            let (description, in_full) = (&listed.tool.description, place < with_schema);
            let serves = |step: &usize| results[step - 1].contains(&shown[place]);
            Hit {
                name: &listed.names.name,
                server: &listed.names.server,
                tool: &listed.names.tool,
                description: if in_full {
                    description.clone()
                } else {
                    one_line(description)
                },
                read_only: listed.read_only,
                steps: (1..=steps.len()).filter(serves).collect(),
                input_schema: in_full.then(|| listed.tool.input_schema()).flatten(),
            }
        })
        .collect();
    let pending = session.search.pending(view);
    let mut notes = vec![verdict(decision)];
    let unfit = (1..)
        .zip(&steps)
        .filter(|(_, step)| decision.fits && !step.fits);
    notes.extend(unfit.map(|(number, step)| {
        let query = one_line(step.query);
        format!(
            "No tool fits step {number} ({query:?}) well. Try other words, or search one server."
        )
    }));
    if decision
        .ranking
        .as_ref()
        .is_some_and(|it| !it.is_readable())
    {
        notes.push("Few of these words are known. Search in English, in plain words.".into());
    }
    if hits.len() > with_schema {
        notes.push("Search for a tool's name to get its input schema.".into());
    }
    if !pending.is_empty() {
        notes.push(format!(
            "Still loading, so a later search may find more: {}.",
            pending.join(", ")
        ));
    }
    notes.extend(
        view.down()
            .take(MAX_NAMED_AS_DOWN)
            .filter_map(|(server, error)| {
                down_message(server, &error)
                    .lines()
                    .next()
                    .map(String::from)
            }),
    );
    notes.extend(view.setup_note.clone());
    // Even the name of a new tool is the server's text.
    let holding = (view.servers.iter().map(|it| view.server(*it))).filter(|it| !it.held.is_empty());
    notes.extend(holding.take(MAX_NAMED_AS_DOWN).map(|server| {
        let (name, count) = (&server.entry.name, server.held.len());
        format!("The server \"{name}\" has new or changed tools ({count}); each waits for the user to accept it.")
    }));
    let best = found().take(with_schema).filter(|_| decision.fits);
    notes.extend(
        best.filter_map(|listed| session.instructions.take_due(view.server(listed.server))),
    );

    let mut structured = (Object::default()
        .with("tools", &hits)
        .with("pending", &pending))
    .with("notes", &notes);
    if !steps.is_empty() {
        structured.set("steps", &steps);
    }
    Object::default()
        .with(
            "content",
            &json!([{ "type": "text", "text": as_text(&hits, &notes) }]),
        )
        .with("structuredContent", &structured)
        .to_json()
}

fn verdict(decision: &Decision) -> String {
    let view = &decision.view;
    match (decision.ranked.first(), decision.fits) {
        (None, _) => "No tool fits. Try other words, or search one server.".into(),
        (_, false) => {
            "No tool fits well. These are the nearest; try other words, or search one server."
                .into()
        }
        _ if Mode::of(view) == Mode::Routed => {
            format!(
                "Best first. Run one with {CALL_TOOL}, or with {CALL_READ_TOOL} if it is read-only."
            )
        }
        (Some(best), _) => {
            let name = view.name_in_host(&view.tool(best.tool).names.name);
            format!("Best first. Call one as you call your other tools; the first is {name}.")
        }
    }
}

/// The first note, the hits, and then the other notes.
fn as_text(hits: &[Hit], notes: &[String]) -> String {
    let mut text = format!("{}\n", notes[0]);
    for (place, hit) in (1..).zip(hits) {
        let mark = if hit.read_only { " (read-only)" } else { "" };
        let steps: String = hit
            .steps
            .iter()
            .map(|step| format!(" [step {step}]"))
            .collect();
        let _ = write!(
            text,
            "\n{place}. {}{mark}{steps}: {}",
            hit.name, hit.description
        );
        if let Some(schema) = &hit.input_schema {
            let _ = writeln!(text, "\nInput schema: {schema}");
        }
    }
    text.extend(notes[1..].iter().map(|note| format!("\n\n{note}")));
    text
}
