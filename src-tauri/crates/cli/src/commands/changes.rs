//! `mcp-router changes`: the tools that servers have changed or added, and accepting them.

use mcp_router_config::ChangePolicy;
use mcp_router_engine::socket::{self, Request};
use mcp_router_engine::{ToolChange, ToolChanges, WordsKind};

use crate::context::Context;
use crate::failure::Failure;
use crate::output::{self, line};
use crate::question::yes_or_no;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    /// Print the changes as JSON
    #[arg(long)]
    json: bool,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Accept the changes of some tools, or of a whole server
    Accept {
        server: String,
        /// As the server names them, or "instructions"
        tools: Vec<String>,
    },
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let (settings, changes) = (context.load()?.settings, ToolChanges::new(&context.paths));
    changes.check()?;
    let mut waiting = changes.waiting(&settings);
    let Some(Action::Accept { server, tools }) = args.action else {
        match args.json {
            true => output::json(&waiting),
            false => print(context, &waiting, settings.tool_changes()),
        }
        return Ok(());
    };
    waiting.retain(|change| change.server == server);
    if waiting.is_empty() {
        return Err(Failure::new(format!(
            "no change of a server called {server:?} waits"
        )));
    }
    let names = |change: &ToolChange, tool: &String| {
        change.label == *tool || change.tool.as_ref() == Some(tool)
    };
    if let Some(tool) = (tools.iter()).find(|tool| !waiting.iter().any(|it| names(it, tool))) {
        let labels: Vec<_> = waiting.iter().map(|change| &*change.label).collect();
        let labels = labels.join(", ");
        return Err(Failure::new(format!(
            "no change of {tool:?} waits, but of: {labels}"
        )));
    }
    waiting.retain(|change| tools.is_empty() || tools.iter().any(|tool| names(change, tool)));
    // The server may have changed it again since the user last looked.
    waiting.iter().for_each(show);
    if yes_or_no("Accept this?") == Some(false) {
        return Err(Failure::new("nothing was accepted"));
    }
    changes.accept(&settings, &waiting)?;
    // Any engine sees it in a moment. This makes the next command find it done.
    let _ = socket::ask(&context.paths.config_file, &Request::Reload).await;
    line!("Accepted.");
    Ok(())
}

fn print(context: &Context, waiting: &[ToolChange], policy: ChangePolicy) {
    for of_server in waiting.chunk_by(|one, next| one.server == next.server) {
        of_server.iter().for_each(show);
        let command = context.command_line(&["changes", "accept", &of_server[0].server]);
        line!("To accept: {command}\n");
    }
    match policy {
        ChangePolicy::Off => line!("Nothing is compared, since \"toolChanges\" is \"off\"."),
        _ if waiting.is_empty() => line!("No change waits."),
        ChangePolicy::Hold => line!("Until then, the model does not get them."),
        _ => {
            line!("The model already gets them; \"toolChanges\": \"hold\" would keep them from it.")
        }
    }
}

fn show(change: &ToolChange) {
    let what = if change.is_new { "new" } else { "changed" };
    line!("{}: {} ({what})", change.server, change.label);
    for part in &change.parts {
        let words = part.words.iter().map(|words| match words.kind {
            WordsKind::Removed => format!("[-{}-]", words.text),
            WordsKind::Added => format!("{{+{}+}}", words.text),
            _ => words.text.clone(),
        });
        line!("    {}: {}", part.name, words.collect::<Vec<_>>().join(" "));
    }
}
