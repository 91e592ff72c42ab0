//! The span of a host's request, for `telemetry.otlp`.

use mcp_router_otlp::{Ending, Peer, Request, RequestId, Span, TraceParent};

use super::caller::HostCaller;
use super::{Connection, prompts};
use crate::backend::Caller;
use crate::tools::own_names;
use crate::wire::content::is_error;
use crate::wire::{Id, Object, Outcome};

pub(super) struct HostSpan<'a> {
    span: Span,
    connection: &'a Connection,
    is_tool_call: bool,
}

impl<'a> HostSpan<'a> {
    /// Continues the host's trace, and becomes the parent of the requests to servers.
    pub fn begin(
        connection: &'a Connection,
        caller: &mut HostCaller,
        id: &Id,
        method: &str,
        params: &Object,
    ) -> Option<Self> {
        // It is a stream that lasts until it is cancelled.
        if method == "subscriptions/listen" {
            return None;
        }
        let mut parent = None;
        let mut span = connection.hosts.services.otlp.begin(|| {
            let envelope = caller.envelope();
            let identity = &envelope.identity;
            let mut request = Request::new(
                Peer::host(identity.client.clone(), connection.over_http),
                method,
            );
            request.name = request.is_by_name().then(|| params.text("name")).flatten();
            request.revision = Some(identity.revision);
            request.session = (!identity.is_modern()).then_some(connection.id);
            request.id = Some(match id {
                Id::Number(number) => (number.as_u64())
                    .map_or_else(|| RequestId::Text(number.to_string()), RequestId::Number),
                Id::Text(text) => RequestId::Text(text.clone()),
            });
            parent = envelope
                .meta
                .text("traceparent")
                .and_then(TraceParent::parse);
            (request, parent)
        })?;
        caller.envelope.trace = Some(span.context());
        if parent.is_none() {
            // It describes a trace that is not continued.
            caller.envelope.meta.take("tracestate");
        }
        Some(Self {
            span,
            connection,
            is_tool_call: method == "tools/call",
        })
    }

    pub fn end(mut self, outcome: &Outcome) {
        *self.span.ending() = match outcome {
            Ok(result) if self.is_tool_call && is_error(result) => Ending::ToolError,
            Ok(_) => Ending::Ok,
            Err(error) => Ending::Error(error.code),
        };
    }
}

/// A name that stands for nothing is a model's own text, and each would make a new series.
impl Drop for HostSpan<'_> {
    fn drop(&mut self) {
        let exists = |name: &mut String| {
            let view = self.connection.tools.view();
            match self.is_tool_call {
                true => {
                    view.named(name).is_some()
                        || own_names(&view.snapshot.applied).contains(&name.as_str())
                }
                false => prompts::prompts(&view).contains_key(name),
            }
        };
        if *self.span.ending() != Ending::Ok {
            self.span.request().name.take_if(|name| !exists(name));
        }
    }
}
