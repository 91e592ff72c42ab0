//! Tells telemetry, the usage counts and the plugins how a call ended.

use std::sync::Arc;
use std::time::Instant;

use mcp_router_telemetry::{CallEvent, CallOutcome, Timestamp};

use super::Caller;
use crate::Engine;
use crate::catalogue::View;
use crate::plugins::{FinishedCall, ToolCall};
use crate::services::Settings;
use crate::wire::Json;

/// Dropped before it ends, the call was cancelled.
pub(super) struct Record {
    engine: Engine,
    settings: Arc<Settings>,
    call: Option<ToolCall>,
    began: Instant,
    offered: bool,
    rank: Option<u32>,
}

impl Record {
    pub fn begin(engine: &Engine, caller: &Caller, view: &View, call: ToolCall) -> Self {
        let (offered, rank) = caller
            .host()
            .map_or((true, None), |host| host.standing_of(&call.tool.name));
        let settings = view.catalogue.settings.clone();
        Self {
            engine: engine.clone(),
            settings,
            call: Some(call),
            began: Instant::now(),
            offered,
            rank,
        }
    }

    pub fn call(&mut self) -> &mut ToolCall {
        self.call
            .as_mut()
            .expect("it is taken only when the record ends")
    }

    pub async fn end(mut self, outcome: CallOutcome, result: Option<&Json>) {
        let result = result
            .filter(|_| matches!(outcome, CallOutcome::Ok | CallOutcome::ToolError))
            .map(AsRef::as_ref);
        if let Some(call) = self.count(outcome, result.map_or(0, |result| result.get().len())) {
            let finished = FinishedCall {
                call: &call,
                duration: self.began.elapsed(),
                outcome,
                result,
            };
            self.settings.plugins.after_call(&finished).await;
        }
    }

    fn count(&mut self, outcome: CallOutcome, result_bytes: usize) -> Option<ToolCall> {
        let (call, time) = (self.call.take()?, Timestamp::now());
        if outcome != CallOutcome::Refused {
            self.engine.0.usage.count(&call.tool.name, time);
        }
        self.engine.0.recorder.record(CallEvent {
            time,
            host: call.host.clone(),
            server: call.tool.server.to_string(),
            tool: call.tool.tool.to_string(),
            name: call.tool.name.to_string(),
            duration_ms: self.began.elapsed().as_secs_f64() * 1e3,
            outcome,
            result_bytes: result_bytes as u64,
            rank: self.rank,
            offered: self.offered,
        });
        Some(call)
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        if let Some(call) = self.count(CallOutcome::Cancelled, 0) {
            let (settings, duration) = (self.settings.clone(), self.began.elapsed());
            self.engine.services().runtime.spawn(async move {
                let finished = FinishedCall {
                    call: &call,
                    duration,
                    outcome: CallOutcome::Cancelled,
                    result: None,
                };
                settings.plugins.after_call(&finished).await;
            });
        }
    }
}
