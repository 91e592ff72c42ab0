//! What a tool's `_meta` asks of hosts, which cannot honour it in a call through the router's own tools.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Marks {
    /// It is for the page of an MCP App, and not for the model.
    pub is_app_only: bool,
    /// The user must be asked before every call.
    pub needs_user: bool,
}

impl Marks {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn of(meta: &Value) -> Self {
        let audiences = meta["ui"]["visibility"].as_array();
        Self {
            is_app_only: audiences.is_some_and(|all| all.iter().all(|one| one != "model"))
                || meta["openai/visibility"] == "private",
            needs_user: meta["anthropic/requiresUserInteraction"] == true,
        }
    }
}
