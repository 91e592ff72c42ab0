//! `mcp-router route`: explains how a request is ranked.

use mcp_router_engine::Explanation;
use mcp_router_engine::socket::Command;
use mcp_router_telemetry::{FallbackReason, PickSource};

use crate::context::Context;
use crate::control::Control;
use crate::failure::Failure;
use crate::output::{self, line};

#[derive(clap::Args)]
pub struct Args {
    /// The request, as you would type it to the model
    #[arg(required = true)]
    query: Vec<String>,
    /// How many tools to show
    #[arg(short = 'n', long, default_value_t = 15)]
    limit: usize,
    /// Print the explanation as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let control = Control::open(context, |engine| engine).await?;
    control.settle().await?;
    let explanation: Explanation = control
        .ask(Command::Explain {
            query: args.query.join(" "),
            limit: args.limit,
        })
        .await?;
    control.close().await;
    if args.json {
        output::json(&explanation);
    } else {
        print(&explanation);
    }
    Ok(())
}

fn print(
    Explanation {
        intents,
        fits,
        tools,
        decision,
        ..
    }: &Explanation,
) {
    let intents = intents.iter().map(|intent| {
        let evidence = if intent.keywords.is_empty() {
            "by meaning".to_owned()
        } else {
            intent.keywords.join(", ")
        };
        format!("{} {:.2} ({evidence})", intent.name, intent.confidence)
    });
    line!(
        "Intents: {}",
        Some(intents.collect::<Vec<_>>().join("; "))
            .filter(|all| !all.is_empty())
            .as_deref()
            .unwrap_or("none")
    );
    let servers = decision.servers.join(", ");
    match decision.pick_source {
        None => line!(
            "Servers: all {}, with no picking",
            decision.selected_server_count
        ),
        Some(PickSource::Keyword) => line!("Servers: {servers}"),
        Some(PickSource::Llm) => line!("Servers: {servers} (picked by the router model)"),
    }
    if decision.fallback_reason != FallbackReason::None {
        line!("Fell back: {}", serde_json::json!(decision.fallback_reason));
    }
    let (shown, available) = (decision.tools_shown, decision.tools_available);
    line!(
        "Listed:  {shown} of {available} tools, about {} of {} tokens",
        decision.tokens_shown,
        decision.tokens_available
    );
    line!(
        "Time:    {:.1} ms, {} the encoder",
        decision.total_latency_ms,
        if decision.encoder_ran {
            "with"
        } else {
            "without"
        }
    );
    line!(
        "\n{}",
        if *fits {
            "Best first:"
        } else {
            "No tool fits well."
        }
    );
    output::table(tools.iter().map(|tool| {
        let listed = if tool.listed { "" } else { " (not listed)" };
        [
            format!("{:6.2}", tool.score),
            format!("{}{listed}", tool.name),
            tool.reasons.join(" "),
        ]
    }));
}
