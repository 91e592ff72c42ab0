//! Tells telemetry, the usage counts and the plugins how a call ended.

use std::sync::Arc;
use std::time::Instant;

use mcp_router_telemetry::{CallEvent, CallOutcome, Timestamp};

use super::ToolSession;
use super::listed::Standing;
use crate::catalogue::View;
use crate::plugins::{Chain, FinishedCall, ToolCall};
use crate::search::Search;
use crate::wire::Json;

/// Dropped before it ends, the call was cancelled.
pub(super) struct Record<'a> {
    search: &'a Search,
    plugins: &'a Arc<Chain>,
    call: Option<ToolCall>,
    began: Instant,
    standing: Standing,
    profiles: Arc<[String]>,
}

impl<'a> Record<'a> {
    pub fn begin(
        session: &'a ToolSession,
        view: &View,
        plugins: &'a Arc<Chain>,
        call: ToolCall,
    ) -> Self {
        let mut standing = session.listed.standing_of(&call.tool.name);
        standing.offered |= view.viewer.is_user();
        Self {
            search: &session.search,
            plugins,
            call: Some(call),
            began: Instant::now(),
            standing,
            profiles: view.policy.profile_names.clone(),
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
            self.plugins.after_call(&finished).await;
        }
    }

    fn count(&mut self, outcome: CallOutcome, result_bytes: usize) -> Option<ToolCall> {
        let (call, time) = (self.call.take()?, Timestamp::now());
        if outcome != CallOutcome::Refused {
            self.search.usage.count(&call.tool.name, time);
        }
        let event = CallEvent {
            time,
            host: call.host.clone(),
            server: call.tool.server.to_string(),
            tool: call.tool.tool.to_string(),
            name: call.tool.name.to_string(),
            duration_ms: self.began.elapsed().as_secs_f64() * 1e3,
            outcome,
            result_bytes: result_bytes as u64,
            rank: self.standing.rank,
            offered: self.standing.offered,
        };
        (self.search.recorder).record_call(self.profiles.clone(), event, self.standing.by_lesson);
        Some(call)
    }
}

impl Drop for Record<'_> {
    fn drop(&mut self) {
        if let Some(call) = self.count(CallOutcome::Cancelled, 0) {
            let (plugins, duration) = (self.plugins.clone(), self.began.elapsed());
            self.search.services.runtime.spawn(async move {
                let finished = FinishedCall {
                    call: &call,
                    duration,
                    outcome: CallOutcome::Cancelled,
                    result: None,
                };
                plugins.after_call(&finished).await;
            });
        }
    }
}
