//! What each hook is given. A hook can change the public fields, and read the rest.

use std::sync::Arc;
use std::time::Duration;

use mcp_router_telemetry::{CallOutcome, Door};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::{PluginError, ToolRef};

/// A request that is about to be routed.
#[derive(Debug, Clone)]
pub struct FilterRequest {
    pub(crate) host: String,
    pub(crate) door: Door,
    /// Empty for a list that no query has shaped. At [`Door::Hook`] it is the user's own prompt.
    pub query: String,
    /// Every tool that this host may see. Only those left here are ranked.
    pub candidates: Vec<ToolRef>,
}

impl FilterRequest {
    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn door(&self) -> Door {
        self.door
    }
}

/// The tools that routing chose for a request.
#[derive(Debug, Clone)]
pub struct Selection {
    pub(crate) host: String,
    pub(crate) door: Door,
    pub(crate) query: String,
    pub(crate) duration: Duration,
    /// The names that hosts see, best first. Afterwards the engine drops any that this host may not
    /// see, and applies the cap again.
    pub tools: Vec<Arc<str>>,
}

impl Selection {
    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn door(&self) -> Door {
        self.door
    }

    /// The query that was routed, with the changes of `before_filter`.
    pub fn query(&self) -> &str {
        &self.query
    }

    /// How long the decision has taken so far.
    pub fn duration(&self) -> Duration {
        self.duration
    }
}

/// A call on its way to a backend.
pub struct ToolCall {
    pub(crate) host: String,
    pub(crate) tool: ToolRef,
    /// Kept as text, so that arguments which no plugin sets reach the backend byte for byte.
    pub(crate) arguments: Box<RawValue>,
}

impl ToolCall {
    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn tool(&self) -> &ToolRef {
        &self.tool
    }

    /// The arguments as any type that fits them, such as [`serde_json::Value`].
    pub fn arguments<'a, T: Deserialize<'a>>(&'a self) -> Result<T, PluginError> {
        // Serde's own message may quote a value, and this one is logged.
        serde_json::from_str(self.arguments.get())
            .map_err(|_| PluginError::fail("the arguments do not fit the type that it asked for"))
    }

    /// Replaces all the arguments.
    pub fn set_arguments(&mut self, arguments: &impl Serialize) -> Result<(), PluginError> {
        let arguments = to_raw_value(arguments).map_err(PluginError::fail)?;
        if !arguments.get().starts_with('{') {
            return Err(PluginError::fail("arguments must be a JSON object"));
        }
        self.arguments = arguments;
        Ok(())
    }

    /// Adds or replaces one argument. The values of the others stay exactly as they came.
    pub fn set_argument(&mut self, name: &str, value: &impl Serialize) -> Result<(), PluginError> {
        let mut arguments: indexmap::IndexMap<String, Box<RawValue>> = self.arguments()?;
        let value = to_raw_value(value).map_err(PluginError::fail)?;
        arguments.insert(name.to_owned(), value);
        self.set_arguments(&arguments)
    }
}

/// A call that has ended.
#[non_exhaustive]
pub struct FinishedCall<'a> {
    pub call: &'a ToolCall,
    pub duration: Duration,
    pub outcome: CallOutcome,
    /// The backend's result as it came, if it gave one.
    pub result: Option<&'a RawValue>,
}
