//! Plugins: code that sees, changes or refuses every route and call.

mod audit;
mod chain;
mod hook_data;
mod rate_limit;

pub use async_trait::async_trait;
pub(crate) use chain::{Chain, Plugins};
pub use hook_data::{FilterRequest, FinishedCall, Selection, ToolCall};

pub use crate::catalogue::ToolRef;

/// Extends the engine. Every hook is optional.
///
/// A failure or a panic in [`before_call`](Self::before_call) refuses that call. In any other hook
/// it is logged, and that hook's changes are dropped. No plugin can lift `maxTools` or reach a
/// disabled tool.
///
/// ```
/// use mcp_router_engine::plugins::{Plugin, PluginError, ToolCall, async_trait};
///
/// struct NoDeletes;
///
/// #[async_trait]
/// impl Plugin for NoDeletes {
///     fn name(&self) -> &str {
///         "no-deletes"
///     }
///
///     async fn before_call(&self, call: &mut ToolCall) -> Result<(), PluginError> {
///         if call.tool().tool.starts_with("delete") {
///             return Err(PluginError::refuse("Deleting is switched off here."));
///         }
///         Ok(())
///     }
/// }
/// ```
#[async_trait]
pub trait Plugin: Send + Sync {
    fn name(&self) -> &str;

    /// Lower runs first, in every hook. Equal priorities run in the order they were added.
    fn priority(&self) -> i32 {
        100
    }

    /// Before tools are ranked: change the query, or remove candidates.
    async fn before_filter(&self, _request: &mut FilterRequest) -> Result<(), PluginError> {
        Ok(())
    }

    /// After tools are selected: reorder, remove or add.
    async fn after_filter(&self, _selection: &mut Selection) -> Result<(), PluginError> {
        Ok(())
    }

    /// Before a call is sent: change its arguments, or refuse it.
    async fn before_call(&self, _call: &mut ToolCall) -> Result<(), PluginError> {
        Ok(())
    }

    /// After a call has ended in any way, a refusal included.
    async fn after_call(&self, _call: &FinishedCall<'_>) -> Result<(), PluginError> {
        Ok(())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum PluginError {
    /// The plugin will not have this call. The model reads the message.
    #[error("{0}")]
    Refused(String),
    /// The plugin could not do its work. The cause goes to the log, and not to the model.
    #[error(transparent)]
    Failed(Box<dyn std::error::Error + Send + Sync>),
}

impl PluginError {
    pub fn refuse(message: impl Into<String>) -> Self {
        Self::Refused(message.into())
    }

    pub fn fail(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Failed(cause.into())
    }

    pub fn code(&self) -> &'static str {
        match self {
            Self::Refused(_) => "plugin_refused",
            Self::Failed(_) => "plugin_failed",
        }
    }
}
