//! Records in the words of OpenTelemetry's semantic conventions for MCP.

use opentelemetry::trace::{SpanContext, SpanKind, Status, TraceState};
use opentelemetry::{InstrumentationScope, KeyValue, SpanId, TraceFlags};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::SpanData;

use crate::span::Operation;
use crate::{Ending, Peer, RequestId};

const SERVICE: &str = "mcp-router";
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Stands for any value outside a known set, so that no peer can make series at will.
const OTHER: &str = "_OTHER";
const RESERVED_CODES: std::ops::RangeInclusive<i64> = -32768..=-32000;

const METHODS: [&str; 19] = [
    "tools/call",
    "tools/list",
    "completion/complete",
    "initialize",
    "logging/setLevel",
    "ping",
    "prompts/get",
    "prompts/list",
    "resources/list",
    "resources/read",
    "resources/subscribe",
    "resources/templates/list",
    "resources/unsubscribe",
    "server/discover",
    "tasks/cancel",
    "tasks/get",
    "tasks/list",
    "tasks/result",
    "tasks/update",
];

pub(crate) fn known_method(method: &str) -> &'static str {
    METHODS
        .into_iter()
        .find(|known| *known == method)
        .unwrap_or(OTHER)
}

/// With what `OTEL_RESOURCE_ATTRIBUTES` adds, by which a team tells its routers apart.
pub(crate) fn resource(instance: &str) -> Resource {
    Resource::builder()
        .with_service_name(SERVICE)
        .with_attribute(KeyValue::new("service.version", VERSION))
        .with_attribute(KeyValue::new("service.instance.id", instance.to_owned()))
        .build()
}

pub(crate) fn scope() -> InstrumentationScope {
    InstrumentationScope::builder(SERVICE)
        .with_version(VERSION)
        .build()
}

pub(crate) fn peer_labels(peer: &Peer) -> Vec<KeyValue> {
    let mut labels = Vec::with_capacity(12);
    labels.push(KeyValue::new(
        "network.transport",
        if peer.over_http { "tcp" } else { "pipe" },
    ));
    if peer.over_http {
        labels.push(KeyValue::new("network.protocol.name", "http"));
    }
    if !peer.is_host {
        labels.push(KeyValue::new("mcp_router.server", peer.name.clone()));
    }
    labels
}

pub(crate) fn metric_labels(operation: &Operation) -> Vec<KeyValue> {
    shared_attributes(operation, |code| match RESERVED_CODES.contains(&code) {
        true => code.to_string(),
        false => OTHER.to_owned(),
    })
}

fn shared_attributes(operation: &Operation, word_code: fn(i64) -> String) -> Vec<KeyValue> {
    let request = &operation.request;
    let mut all = peer_labels(&request.peer);
    all.push(KeyValue::new("mcp.method.name", request.method));
    all.extend((request.revision).map(|it| KeyValue::new("mcp.protocol.version", it)));
    let mut name_key = "gen_ai.prompt.name";
    if request.method == "tools/call" {
        name_key = "gen_ai.tool.name";
        all.push(KeyValue::new("gen_ai.operation.name", "execute_tool"));
    }
    all.extend((request.name.clone()).map(|name| KeyValue::new(name_key, name)));
    let error = match operation.ending {
        Ending::Ok => return all,
        Ending::ToolError => "tool_error".to_owned(),
        Ending::Timeout => "timeout".to_owned(),
        Ending::Unavailable => "unavailable".to_owned(),
        Ending::Cancelled => "cancelled".to_owned(),
        Ending::Error(code) => {
            all.push(KeyValue::new("rpc.response.status_code", word_code(code)));
            word_code(code)
        }
    };
    all.push(KeyValue::new("error.type", error));
    all
}

pub(crate) fn span(operation: &Operation, instance: &str) -> SpanData {
    let Operation {
        request,
        context,
        parent,
        ..
    } = operation;
    let mut attributes = shared_attributes(operation, |code| code.to_string());
    attributes.extend(request.id.as_ref().map(|id| match id {
        RequestId::Number(number) => KeyValue::new("jsonrpc.request.id", number.to_string()),
        RequestId::Text(text) => KeyValue::new("jsonrpc.request.id", text.clone()),
    }));
    // Not the `Mcp-Session-Id`, with which a reader of the traces could join the session.
    let session = request.session.map(|number| format!("{instance}-{number}"));
    attributes.extend(session.map(|id| KeyValue::new("mcp.session.id", id)));
    let mut span_kind = SpanKind::Client;
    if request.peer.is_host {
        span_kind = SpanKind::Server;
        attributes.push(KeyValue::new("mcp_router.host", request.peer.name.clone()));
    }
    SpanData {
        span_context: SpanContext::new(
            context.trace,
            context.span,
            TraceFlags::SAMPLED,
            false,
            TraceState::NONE,
        ),
        parent_span_id: parent.map_or(SpanId::INVALID, |parent| parent.span),
        parent_span_is_remote: parent.is_some_and(|parent| parent.is_remote),
        span_kind,
        name: match &request.name {
            Some(name) => format!("{} {name}", request.method).into(),
            None => request.method.into(),
        },
        start_time: operation.began_at,
        end_time: operation.began_at + operation.duration,
        attributes,
        dropped_attributes_count: 0,
        events: Default::default(),
        links: Default::default(),
        // With no description, since an error's text may quote the arguments.
        status: match operation.ending {
            Ending::Ok => Status::Unset,
            _ => Status::error(""),
        },
        instrumentation_scope: scope(),
    }
}
