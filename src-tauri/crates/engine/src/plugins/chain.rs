//! Runs the plugins in order, and keeps their failures from spreading.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use futures::FutureExt;
use mcp_router_config::PluginChoice;
use parking_lot::Mutex;

use super::audit::Audit;
use super::rate_limit::{Buckets, RateLimit};
use super::{FilterRequest, FinishedCall, Plugin, PluginError, Selection, ToolCall};
use crate::services::Applied;

/// The plugins of one engine.
pub(crate) struct Plugins {
    /// Those of the program that embeds the engine.
    embedded: Vec<Arc<dyn Plugin>>,
    audit: Arc<Audit>,
    buckets: Arc<Buckets>,
    chain: Mutex<Arc<Chain>>,
}

impl Plugins {
    pub fn new(embedded: Vec<Arc<dyn Plugin>>, log_dir: &Path) -> Self {
        Self {
            embedded,
            audit: Arc::new(Audit::new(log_dir)),
            buckets: Arc::default(),
            chain: Mutex::default(),
        }
    }

    /// A tool whose limit is the same keeps its bucket.
    pub fn apply(&self, applied: &Applied) {
        let built_in = applied
            .config
            .plugins
            .iter()
            .map(|choice| -> Arc<dyn Plugin> {
                match choice {
                    PluginChoice::Audit => self.audit.clone(),
                    PluginChoice::RateLimit(limits) => Arc::new(RateLimit::new(
                        limits,
                        applied.entries().cloned().collect(),
                        Arc::clone(&self.buckets),
                    )),
                }
            });
        let mut in_order: Vec<_> = self.embedded.iter().cloned().chain(built_in).collect();
        in_order.sort_by_key(|plugin| plugin.priority());
        *self.chain.lock() = Arc::new(Chain { in_order });
    }

    pub fn chain(&self) -> Arc<Chain> {
        self.chain.lock().clone()
    }
}

/// The plugins in force under one config.
#[derive(Default)]
pub(crate) struct Chain {
    in_order: Vec<Arc<dyn Plugin>>,
}

impl Chain {
    /// With no plugins, the engine need not build the hooks' data.
    pub(crate) fn is_empty(&self) -> bool {
        self.in_order.is_empty()
    }

    pub(crate) async fn before_filter(&self, request: &mut FilterRequest) {
        for plugin in &self.in_order {
            let mut draft = request.clone();
            match caught(async { plugin.before_filter(&mut draft).await }).await {
                Ok(()) => *request = draft,
                Err(error) => log_failure(plugin.as_ref(), "before_filter", &error),
            }
        }
    }

    pub(crate) async fn after_filter(&self, selection: &mut Selection) {
        for plugin in &self.in_order {
            let mut draft = selection.clone();
            match caught(async { plugin.after_filter(&mut draft).await }).await {
                Ok(()) => *selection = draft,
                Err(error) => log_failure(plugin.as_ref(), "after_filter", &error),
            }
        }
    }

    /// An error is the refusal, worded for the model. Later plugins are then not asked.
    pub(crate) async fn before_call(&self, call: &mut ToolCall) -> Result<(), String> {
        for plugin in &self.in_order {
            let Err(error) = caught(async { plugin.before_call(call).await }).await else {
                continue;
            };
            let (tool, name) = (&call.tool.name, plugin.name());
            return Err(match error {
                PluginError::Refused(reason) => {
                    format!("The {name} plugin refused the call to {tool}. {reason}")
                }
                PluginError::Failed(_) => {
                    log_failure(plugin.as_ref(), "before_call", &error);
                    format!(
                        "The {name} plugin failed, so {tool} was not called. The router's log has the cause."
                    )
                }
            });
        }
        Ok(())
    }

    pub(crate) async fn after_call(&self, call: &FinishedCall<'_>) {
        for plugin in &self.in_order {
            if let Err(error) = caught(async { plugin.after_call(call).await }).await {
                log_failure(plugin.as_ref(), "after_call", &error);
            }
        }
    }
}

/// Turns a panic into a failure. Whatever the hook was changing is dropped, so none of it is seen.
async fn caught(hook: impl Future<Output = Result<(), PluginError>>) -> Result<(), PluginError> {
    AssertUnwindSafe(hook)
        .catch_unwind()
        .await
        .unwrap_or_else(|_| Err(PluginError::fail("it panicked")))
}

fn log_failure(plugin: &dyn Plugin, hook: &str, error: &PluginError) {
    tracing::warn!("the {} plugin failed in {hook}: {error}", plugin.name());
}
