//! The span of a request that is passed on to a server, for `telemetry.otlp`.

use mcp_router_otlp::{Ending, Peer, Request, Span};

use super::session::Session;
use super::{Backend, Envelope, Failure};
use crate::wire::content::is_error;
use crate::wire::{Json, Object};

impl Backend {
    pub(super) fn peer(&self, session: &Session) -> Peer {
        Peer::server(self.name.clone(), session.is_remote)
    }

    pub(super) fn begin_span(
        &self,
        session: &Session,
        method: &str,
        params: &Object,
        envelope: &Envelope,
    ) -> Option<Span> {
        self.services.otlp.begin(|| {
            let mut request = Request::new(self.peer(session), method);
            request.name = request.is_by_name().then(|| params.text("name")).flatten();
            (request, envelope.trace)
        })
    }
}

pub(super) fn ending(method: &str, answer: &Result<Json, Failure>) -> Ending {
    match answer {
        Ok(result) if method == "tools/call" && is_error(result) => Ending::ToolError,
        Ok(_) => Ending::Ok,
        Err(Failure::Answered(error)) => Ending::Error(error.code),
        Err(Failure::Timeout(_)) => Ending::Timeout,
        Err(Failure::Down(_) | Failure::NotRun(_)) => Ending::Unavailable,
    }
}
