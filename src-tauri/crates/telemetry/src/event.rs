//! What is recorded: one event for each routing decision, and one for each call.

use std::fmt;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Either kind of event. As JSON it is one flat object, with `"event": "routing"` or `"call"`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "camelCase")]
pub enum Event {
    Routing(Box<RoutingEvent>),
    Call(CallEvent),
}

impl Event {
    pub fn time(&self) -> Timestamp {
        match self {
            Self::Routing(event) => event.time,
            Self::Call(event) => event.time,
        }
    }
}

impl From<RoutingEvent> for Event {
    fn from(event: RoutingEvent) -> Self {
        Self::Routing(Box::new(event))
    }
}

impl From<CallEvent> for Event {
    fn from(event: CallEvent) -> Self {
        Self::Call(event)
    }
}

/// An event, with what its released type has no place for.
#[derive(Clone, Serialize)]
pub(crate) struct Recorded {
    #[serde(flatten)]
    pub event: Event,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub profiles: Arc<[String]>,
    /// The called tool was offered only because of what routing had learned.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub learned: bool,
}

/// One routing decision.
#[derive(Debug, Clone, Default, PartialEq, Serialize, serde::Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RoutingEvent {
    #[ts(type = "string")]
    pub time: Timestamp,
    pub host: String,
    pub door: Door,
    /// Never stored for a hook's prompt, nor while `storeQueries` is off.
    pub query: Option<String>,
    pub intents: Vec<String>,
    pub encoder_ran: bool,
    /// There were more servers than `routingThreshold`, and servers were picked.
    pub routing_ran: bool,
    /// At or below the threshold, or smart routing off: no server picking.
    pub bypassed_routing: bool,
    /// The cap cut tools from the selection.
    pub capped: bool,
    /// `None` when routing was bypassed.
    pub pick_source: Option<PickSource>,
    /// How many servers were passed on to tool selection.
    pub selected_server_count: u32,
    /// The servers that were picked, before any recovery. All of them when routing was bypassed.
    pub servers: Vec<String>,
    /// The whole decision: summaries, picking, fetching tools.
    pub total_latency_ms: f64,
    /// Time in the router model's call, if there was one.
    pub llm_router_latency_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub llm_router_usage: Option<TokenUsage>,
    /// The picked servers gave no tools, before any recovery.
    pub selective_tools_were_empty: bool,
    /// Fetching a picked server's tools failed.
    pub selective_fetch_had_error: bool,
    /// The whole catalogue was used to recover.
    pub fell_back_to_full_tool_list: bool,
    pub fallback_reason: FallbackReason,
    /// The picked servers to blame for a `selective_` reason.
    pub failed_servers: Vec<String>,
    pub tools_shown: u32,
    pub tools_available: u32,
    /// An estimate of what the shown tools' definitions cost the model, meta-tools included.
    pub tokens_shown: u32,
    /// The same estimate for every tool that the host could have been shown.
    pub tokens_available: u32,
    /// The exposed names of the first tools shown, best first.
    pub top_tools: Vec<String>,
}

impl RoutingEvent {
    /// How many of [`top_tools`](Self::top_tools) are stored.
    pub const TOP_TOOLS: usize = 8;
}

/// One call to a backend's tool. Its arguments and its result are never part of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CallEvent {
    /// When it ended.
    #[ts(type = "string")]
    pub time: Timestamp,
    pub host: String,
    pub server: String,
    /// The tool's name on its server.
    pub tool: String,
    /// The name that hosts see.
    pub name: String,
    pub duration_ms: f64,
    pub outcome: CallOutcome,
    #[ts(type = "number")]
    pub result_bytes: u64,
    /// The tool's place in this host's last routing, from 1. `None` if that did not rank it.
    pub rank: Option<u32>,
    /// The host had been shown this tool. A call to any other tool is a miss.
    pub offered: bool,
}

/// What the router model's provider reported for one call.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, serde::Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RouterModelUsage")]
pub struct TokenUsage {
    pub input_tokens: u32,
    pub output_tokens: u32,
    pub total_tokens: u32,
}

/// How a request reached the router.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Door {
    #[default]
    FindTools,
    /// The user's prompt, from the prompt hook.
    Hook,
    /// A host asked for its tool list.
    List,
    /// A program that embeds the engine.
    Library,
    /// The `route` command or the playground. No model saw the answer, so it saved no tokens.
    Route,
}

/// Who picked the servers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PickSource {
    /// The router model.
    Llm,
    /// The built-in choice, with or without the encoder.
    Keyword,
}

/// What went wrong in a decision. A `Selective` reason wins over an `Llm` one.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "snake_case")]
pub enum FallbackReason {
    #[default]
    None,
    LlmTimeout,
    LlmAbort,
    LlmError,
    LlmEmptyOutput,
    SelectiveToolsEmpty,
    SelectiveFetchError,
}

impl fmt::Display for FallbackReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&word(self))
    }
}

/// How a call ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CallOutcome {
    #[default]
    Ok,
    /// The tool answered with `isError`.
    ToolError,
    /// The backend was down, went away, or answered with a protocol error.
    Failed,
    Timeout,
    Cancelled,
    /// A plugin, the user or the router itself stopped the call before it was sent.
    Refused,
}

impl CallOutcome {
    /// Whether the server is at fault. Cancelled and refused calls were stopped on purpose.
    pub fn is_error(self) -> bool {
        matches!(self, Self::ToolError | Self::Failed | Self::Timeout)
    }
}

/// The word that one of the enums above has in JSON.
pub(crate) fn word(value: &impl Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(serde_json::Value::String(word)) => word,
        _ => unreachable!("an enum without fields is a JSON string"),
    }
}
