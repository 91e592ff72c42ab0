//! The `rate-limit` plugin: a token bucket for each tool, shared by all hosts.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use mcp_router_config::{Entry, RateLimits, ToolPatterns};
use parking_lot::Mutex;

use super::{Plugin, PluginError, ToolCall, ToolRef, async_trait};

/// Each tool's limit and bucket. They outlive a reload, or saving router.json would refill them.
pub(super) type Buckets = Mutex<HashMap<ToolRef, (NonZeroU32, DefaultDirectRateLimiter)>>;

pub(super) struct RateLimit {
    default_limit: u32,
    /// The most specific first: names, then patterns from long to short.
    limits: Vec<(ToolPatterns, u32)>,
    backends: Vec<Entry>,
    buckets: Arc<Buckets>,
}

impl RateLimit {
    pub(super) fn new(settings: &RateLimits, backends: Vec<Entry>, buckets: Arc<Buckets>) -> Self {
        let mut limits: Vec<_> = settings.limits.iter().collect();
        limits.sort_by_key(|(name, _)| (name.contains('*'), std::cmp::Reverse(name.len())));
        Self {
            default_limit: settings.default_limit,
            limits: limits
                .into_iter()
                .map(|(name, limit)| (ToolPatterns::from_iter([name.clone()]), *limit))
                .collect(),
            backends,
            buckets,
        }
    }

    fn limit_of(&self, tool: &ToolRef) -> u32 {
        let backend = self.backends.iter().find(|it| *it.name == *tool.server);
        self.limits
            .iter()
            .find(|(pattern, _)| backend.is_some_and(|it| pattern.covers(it, &tool.tool)))
            .map_or(self.default_limit, |(_, limit)| *limit)
    }
}

#[async_trait]
impl Plugin for RateLimit {
    fn name(&self) -> &str {
        "rate-limit"
    }

    /// After plugins of the default priority, so that a call which they refuse costs no token.
    fn priority(&self) -> i32 {
        900
    }

    async fn before_call(&self, call: &mut ToolCall) -> Result<(), PluginError> {
        let Some(limit) = NonZeroU32::new(self.limit_of(&call.tool)) else {
            return Err(PluginError::refuse("Its limit is 0, so do not retry."));
        };
        let full = || (limit, RateLimiter::direct(Quota::per_minute(limit)));
        let mut buckets = self.buckets.lock();
        let entry = buckets.entry(call.tool.clone()).or_insert_with(full);
        if entry.0 != limit {
            *entry = full();
        }
        let (_, bucket) = entry;
        bucket.check().map_err(|empty| {
            let wait = empty.wait_time_from(bucket.clock().now());
            let seconds = wait.as_secs_f64().ceil().max(1.0);
            PluginError::refuse(format!(
                "Its rate limit is {limit} a minute. Retry in {seconds} s."
            ))
        })
    }
}
