//! Asks for the tools that fit a message, and is told of each routing decision.
//!
//! `cargo run -p mcp-router-engine --example telemetry_callback`

use mcp_router_engine::Engine;
use mcp_router_engine::config::{self, Paths};
use mcp_router_engine::telemetry::RoutingEvent;
use tokio_util::sync::CancellationToken;

fn report(event: &RoutingEvent) {
    println!(
        "{} of {} tools, about {} of {} tokens, in {:.2} ms",
        event.tools_shown,
        event.tools_available,
        event.tokens_shown,
        event.tokens_available,
        event.total_latency_ms,
    );
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let engine = Engine::builder(Paths::rooted_in(&folder))
        .config(config::parse(include_str!("router.json"))?.config)
        .on_routing(report)
        .start()
        .await?;
    engine.check_backend("memory").await?;

    let message = "search the knowledge graph for my notes on billing";
    let leave_out = ["memory__read_graph"];
    let cancel = CancellationToken::new();
    for tool in engine.relevant_tools(message, &leave_out, &cancel).await {
        println!("  {}", tool.name);
    }

    engine.shutdown().await;
    Ok(())
}
