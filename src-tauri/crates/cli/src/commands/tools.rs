//! `mcp-router tools`: every tool of every enabled server.

use mcp_router_engine::socket::Command;
use mcp_router_engine::{EngineBuilder, ToolInfo};

use crate::context::Context;
use crate::control::Control;
use crate::failure::Failure;
use crate::output::{self, line};

const SUMMARY_CHARS: usize = 70;

#[derive(clap::Args)]
pub struct Args {
    /// Print the tools as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let control = Control::open(context, EngineBuilder::without_encoder).await?;
    control.settle().await?;
    let tools: Vec<ToolInfo> = control.ask(Command::Tools).await?;
    control.close().await;
    if args.json {
        output::json(&tools);
        return Ok(());
    }
    if tools.is_empty() {
        line!("No tools are known. `mcp-router status` shows the servers.");
    }
    for server in tools.chunk_by(|one, next| one.server == next.server) {
        line!("{} ({})", server[0].server, server.len());
        output::table(server.iter().map(row));
    }
    Ok(())
}

fn row(tool: &ToolInfo) -> [String; 3] {
    let marks = [
        (!tool.enabled, "off"),
        (tool.always_include, "always"),
        (tool.confirm, "asks"),
        (tool.read_only, "read-only"),
    ];
    let marks: Vec<_> = marks
        .into_iter()
        .filter_map(|(is_set, mark)| is_set.then_some(mark))
        .collect();
    let summary = tool.description.trim().lines().next().unwrap_or_default();
    [
        tool.name.clone(),
        marks.join(", "),
        summary.chars().take(SUMMARY_CHARS).collect(),
    ]
}
