//! The table of the router's own tools. They always answer, whether or not they are listed.

use std::sync::LazyLock;

use futures::future::BoxFuture;
use mcp_router_routing::Outline;
use serde_json::{Value, json};

use super::find::{self, DEFAULT_LIMIT, MAX_LIMIT};
use super::{Call, Dispatcher, Mode};
use crate::catalogue::{BYTES_PER_TOKEN, Reach, View};
use crate::wire::content::error_result;
use crate::wire::{Object, Outcome};

pub(crate) const FIND_TOOLS: &str = "find_tools";
pub(crate) const CALL_TOOL: &str = "call_tool";
pub(super) const CALL_READ_TOOL: &str = "call_read_tool";

/// With more servers than this, the description only names them.
const MAX_DESCRIBED_SERVERS: usize = 40;
const TOKENS_PER_DESCRIBED_SERVER: usize = 25;

pub(super) struct OwnTool {
    pub name: &'static str,
    listed_in: &'static [Mode],
    /// From the mode, and the text of [`server_list`].
    pub definition: fn(Mode, &str) -> Value,
    pub handler: for<'a> fn(&'a Dispatcher, Call<'a>) -> BoxFuture<'a, Outcome>,
}

static TABLE: [OwnTool; 3] = [
    OwnTool {
        name: FIND_TOOLS,
        listed_in: &[Mode::Routed, Mode::All],
        definition: find_tools,
        handler: |_, call| Box::pin(async move { Ok(find::answer(call).await) }),
    },
    OwnTool {
        name: CALL_TOOL,
        listed_in: &[Mode::Routed],
        definition: call_tool,
        handler: |dispatcher, call| Box::pin(call_named(dispatcher, call, Reach::ThroughRouter)),
    },
    OwnTool {
        name: CALL_READ_TOOL,
        listed_in: &[Mode::Routed],
        definition: call_read_tool,
        handler: |dispatcher, call| Box::pin(call_named(dispatcher, call, Reach::ReadOnly)),
    },
];

pub(crate) fn own_names() -> Vec<&'static str> {
    TABLE.iter().map(|tool| tool.name).collect()
}

pub(super) fn named(name: &str) -> Option<&'static OwnTool> {
    TABLE.iter().find(|tool| tool.name == name)
}

pub(super) fn listed_in(mode: Mode) -> impl Iterator<Item = &'static OwnTool> {
    TABLE
        .iter()
        .filter(move |tool| tool.listed_in.contains(&mode))
}

/// An estimate of what the listed ones cost the model.
pub(super) fn tokens(view: &View, mode: Mode) -> usize {
    fn fixed(mode: Mode) -> usize {
        let definitions = listed_in(mode).map(|tool| (tool.definition)(mode, ""));
        Value::from_iter(definitions).to_string().len() / BYTES_PER_TOKEN
    }
    static FIXED: LazyLock<[usize; 2]> = LazyLock::new(|| [Mode::Routed, Mode::All].map(fixed));
    match mode {
        Mode::Routed => {
            FIXED[0] + view.servers.len().min(MAX_DESCRIBED_SERVERS) * TOKENS_PER_DESCRIBED_SERVER
        }
        Mode::All => FIXED[1],
        Mode::Plain => 0,
    }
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
            "Search all the tools of the servers below; most are not listed. Say what you want to do, in plain words, \
             and run a result with {CALL_TOOL}. Search for a tool's name to get its input schema."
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
                "query": { "type": "string", "description": "What you want to do, or a tool's name" },
                "limit": { "type": "integer", "minimum": 1, "maximum": MAX_LIMIT, "default": DEFAULT_LIMIT },
                "server": { "type": "string", "description": "Search only this server" },
            },
            "required": ["query"],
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
    dispatcher
        .call(
            Call {
                name,
                arguments,
                ..call
            },
            reach,
        )
        .await
}
