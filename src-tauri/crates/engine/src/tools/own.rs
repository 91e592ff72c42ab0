//! The table of the router's own tools. They always answer, whether or not they are listed.

use std::sync::LazyLock;

use futures::FutureExt;
use futures::future::BoxFuture;
use mcp_router_routing::Outline;
use serde_json::{Value, json};

use super::find::{self, DEFAULT_LIMIT, MAX_LIMIT};
use super::phrases::MAX_PHRASES;
use super::{Call, Dispatcher, Mode, ToolSession, results};
use crate::catalogue::{BYTES_PER_TOKEN, Reach, View};
use crate::services::Applied;
use crate::wire::content::error_result;
use crate::wire::{Object, Outcome};

pub(crate) const FIND_TOOLS: &str = "find_tools";
pub(crate) const CALL_TOOL: &str = "call_tool";
pub(super) const CALL_READ_TOOL: &str = "call_read_tool";
pub(super) const READ_RESULT: &str = "read_result";

/// With more servers than this, the description only names them.
const MAX_DESCRIBED_SERVERS: usize = 40;
const TOKENS_PER_DESCRIBED_SERVER: usize = 25;

pub(super) struct OwnTool {
    pub name: &'static str,
    is_listed: fn(Mode, &View) -> bool,
    /// From the mode, and the text of [`server_list`].
    pub definition: fn(Mode, &str) -> Value,
    pub handler: for<'a> fn(&'a Dispatcher, Call<'a>) -> BoxFuture<'a, Outcome>,
}

const TABLE_LEN: usize = 4;

static TABLE: [OwnTool; TABLE_LEN] = [
    OwnTool {
        name: FIND_TOOLS,
        is_listed: |mode, _| mode != Mode::Plain,
        definition: find_tools,
        handler: |dispatcher, call| {
            Box::pin(dispatcher.recorded(call, |call| find::answer(call).map(Ok)))
        },
    },
    OwnTool {
        name: CALL_TOOL,
        is_listed: |mode, _| mode == Mode::Routed,
        definition: call_tool,
        handler: |dispatcher, call| Box::pin(call_named(dispatcher, call, Reach::ThroughRouter)),
    },
    OwnTool {
        name: CALL_READ_TOOL,
        is_listed: |mode, _| mode == Mode::Routed,
        definition: call_read_tool,
        handler: |dispatcher, call| Box::pin(call_named(dispatcher, call, Reach::ReadOnly)),
    },
    OwnTool {
        name: READ_RESULT,
        is_listed: |_, view| results::is_in_use(view),
        definition: results::definition,
        handler: |dispatcher, call| {
            Box::pin(dispatcher.recorded(call, |call| {
                results::read(&dispatcher.results, call).map(Ok)
            }))
        },
    },
];

/// Where no result is limited, a server's tool may be called `read_result`, as it always could.
pub(crate) fn own_names(applied: &Applied) -> Vec<&'static str> {
    let limits = (applied.entries()).any(|entry| applied.config.result_limit_for(entry).is_some());
    let names = TABLE.iter().map(|tool| tool.name);
    names
        .filter(|name| limits || *name != READ_RESULT)
        .collect()
}

pub(super) fn named(name: &str, session: &ToolSession) -> Option<&'static OwnTool> {
    let own = TABLE.iter().find(|tool| tool.name == name);
    let is_a_servers = |view: &View| !results::is_in_use(view) && view.resolve(name).is_some();
    own.filter(|_| name != READ_RESULT || !is_a_servers(&session.view()))
}

pub(super) fn listed_in(mode: Mode, view: &View) -> impl Iterator<Item = &'static OwnTool> {
    TABLE
        .iter()
        .filter(move |tool| (tool.is_listed)(mode, view))
}

/// An estimate of what the listed ones cost the model.
pub(super) fn tokens(view: &View, mode: Mode) -> usize {
    static BYTES: LazyLock<[[usize; 2]; TABLE_LEN]> = LazyLock::new(|| {
        let bytes = |tool: &OwnTool, mode| (tool.definition)(mode, "").to_string().len() + 1;
        (TABLE.each_ref()).map(|tool| [Mode::Routed, Mode::All].map(|mode| bytes(tool, mode)))
    });
    let listed = (TABLE.iter().zip(&*BYTES)).filter(|(tool, _)| (tool.is_listed)(mode, view));
    let bytes: usize = listed
        .map(|(_, bytes)| bytes[usize::from(mode != Mode::Routed)])
        .sum();
    let described = match mode {
        Mode::Routed => view.servers.len().min(MAX_DESCRIBED_SERVERS),
        _ => 0,
    };
    bytes / BYTES_PER_TOKEN + described * TOKENS_PER_DESCRIBED_SERVER
}

/// The servers, for the description of `find_tools`. With an outline, each has a summary.
pub(super) fn server_list(view: &View, outline: Option<&Outline>) -> String {
    let servers = (view.servers.iter()).filter(|server| !view.server(**server).tools.is_empty());
    let name = |server: &usize| view.server(*server).entry.name.as_str();
    let list: String = match outline.filter(|_| view.servers.len() <= MAX_DESCRIBED_SERVERS) {
        Some(outline) => servers
            .map(|it| format!("\n- {}: {}", name(it), outline.summary(*it)))
            .collect(),
        None => format!(" {}", servers.map(name).collect::<Vec<_>>().join(", ")),
    };
    match &view.setup_note {
        _ if !list.trim().is_empty() => list,
        Some(note) => format!(" none. {note}"),
        None => " none yet".to_owned(),
    }
}

fn find_tools(mode: Mode, server_list: &str) -> Value {
    let purpose = match mode {
        Mode::Routed => format!(
            "Search all the tools of the servers below; most are not listed. Say what you want to do, with one of \
             \"queries\" for each step, and run a result with {CALL_TOOL}. Search for a tool's name to get its input schema."
        ),
        _ => "Search the tools of the servers below by meaning, when their names do not tell which one fits.".to_owned(),
    };
    let mut definition = json!({
        "name": FIND_TOOLS,
        "title": "Find tools",
        "description": format!("{purpose}\nServers:{server_list}"),
        "inputSchema": {
            "type": "object",
            "properties": {
                "query": { "type": "string", "description": "What you want to do, or a tool's name. In English, unless the tools are in another language" },
                "queries": { "type": "array", "items": { "type": "string" }, "maxItems": MAX_PHRASES, "description": "In place of query: one phrase for each step of a task" },
                "limit": { "type": "integer", "minimum": 1, "maximum": MAX_LIMIT, "default": DEFAULT_LIMIT },
                "server": { "type": "string", "description": "Search only this server" },
            },
        },
        "annotations": { "readOnlyHint": true, "openWorldHint": false },
    });
    if mode == Mode::All {
        definition["_meta"] = json!({ "anthropic/alwaysLoad": true });
    }
    definition
}

fn call_tool(_: Mode, _: &str) -> Value {
    json!({
        "name": CALL_TOOL,
        "title": "Call a tool",
        "description": format!("Run any tool that {FIND_TOOLS} found, whether or not it is listed."),
        "inputSchema": call_schema(),
        "annotations": { "readOnlyHint": false, "destructiveHint": true },
    })
}

fn call_read_tool(_: Mode, _: &str) -> Value {
    json!({
        "name": CALL_READ_TOOL,
        "title": "Call a read-only tool",
        "description": format!("Run a tool that {FIND_TOOLS} marked read-only. Prefer this to {CALL_TOOL}: it may need no approval."),
        "inputSchema": call_schema(),
        "annotations": { "readOnlyHint": true },
    })
}

fn call_schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "name": { "type": "string", "description": "The tool's name, as find_tools gave it" },
            "arguments": { "type": "object", "description": "The tool's arguments", "additionalProperties": true },
        },
        "required": ["name"],
    })
}

async fn call_named(dispatcher: &Dispatcher, call: Call<'_>, reach: Reach) -> Outcome {
    let mut wrapped = Object::of(call.arguments.as_deref());
    let Some(name) = wrapped.text("name") else {
        return Ok(error_result(&format!(
            "{} needs the \"name\" of a tool, as {FIND_TOOLS} gives it.",
            call.name
        )));
    };
    let arguments = wrapped.take("arguments");
    let call = Call {
        name,
        arguments,
        ..call
    };
    // A host that never fetches a changed list has no other way to it.
    match named(&call.name, call.session).filter(|own| own.name == READ_RESULT) {
        Some(own) => (own.handler)(dispatcher, call).await,
        None => dispatcher.call(call, reach).await,
    }
}
