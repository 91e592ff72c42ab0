//! A plugin that hides the tools which delete things, and refuses calls to them.
//!
//! `cargo run -p mcp-router-engine --example custom_plugin`

use mcp_router_engine::Engine;
use mcp_router_engine::config::{self, Paths};
use mcp_router_engine::plugins::{
    FilterRequest, FinishedCall, Plugin, PluginError, ToolCall, ToolRef, async_trait,
};
use serde_json::json;
use serde_json::value::to_raw_value;
use tokio_util::sync::CancellationToken;

struct NoDeletes;

fn deletes(tool: &ToolRef) -> bool {
    tool.tool.starts_with("delete_")
}

#[async_trait]
impl Plugin for NoDeletes {
    fn name(&self) -> &str {
        "no-deletes"
    }

    async fn before_filter(&self, request: &mut FilterRequest) -> Result<(), PluginError> {
        request.candidates.retain(|tool| !deletes(tool));
        Ok(())
    }

    // A hidden tool can still be called by name, so the call is refused as well.
    async fn before_call(&self, call: &mut ToolCall) -> Result<(), PluginError> {
        if deletes(call.tool()) {
            return Err(PluginError::refuse("Ask the user to delete it by hand."));
        }
        Ok(())
    }

    async fn after_call(&self, finished: &FinishedCall<'_>) -> Result<(), PluginError> {
        let name = &finished.call.tool().name;
        println!("{name}: {:?} in {:?}", finished.outcome, finished.duration);
        Ok(())
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let engine = Engine::builder(Paths::rooted_in(&folder))
        .config(config::parse(include_str!("router.json"))?.config)
        .plugin(NoDeletes)
        .start()
        .await?;
    engine.check_backend("memory").await?;

    let cancel = CancellationToken::new();
    for tool in engine.relevant_tools("delete entities", &[], &cancel).await {
        println!("offered {}", tool.name);
    }
    let arguments = to_raw_value(&json!({"entityNames": ["draft"]}))?;
    let result = engine.try_tool("memory__delete_entities", arguments).await;
    println!("{result}");

    engine.shutdown().await;
    Ok(())
}
