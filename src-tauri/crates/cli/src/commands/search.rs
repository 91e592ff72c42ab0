//! `mcp-router search`: finds servers in the MCP Registry.

use std::collections::HashSet;

use mcp_router_config::{Environment, Keyring};
use mcp_router_registry::{Offer, Registry, Way};
use serde_json::{Value, json};

use crate::context::Context;
use crate::failure::Failure;
use crate::output::{self, line};

const SHOWN_BY_DEFAULT: usize = 20;
/// Ends a search of a Registry whose pages never do.
const MAX_ROUNDS: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    /// Words of the server's name
    #[arg(required = true)]
    words: Vec<String>,
    /// How many servers to show, reading further pages if need be [default: 20; with --json, all that were read]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let (environment, keyring) = (Environment::from_process(), Keyring::new(&context.paths));
    let registry = Registry::new(&context.load()?.settings, &environment, &keyring)?;
    let (query, wanted) = (args.words.join(" "), args.limit.unwrap_or(SHOWN_BY_DEFAULT));
    let (mut offers, mut seen, mut next, mut unreadable) =
        (Vec::new(), HashSet::new(), Vec::new(), 0);
    for _ in 0..MAX_ROUNDS {
        let round = registry.search(&query, &next).await?;
        offers.extend((round.offers.into_iter()).filter(|offer| seen.insert(offer.id.clone())));
        (next, unreadable) = (round.next, unreadable + round.unreadable);
        if next.is_empty() || offers.len() >= wanted {
            break;
        }
    }
    let shown = if args.json && args.limit.is_none() {
        usize::MAX
    } else {
        wanted
    };
    let more = offers.len() > shown || !next.is_empty();
    offers.truncate(shown);
    if args.json {
        let servers: Vec<_> = offers.iter().map(as_json).collect();
        output::json(&json!({"servers": servers, "more": more, "unreadable": unreadable}));
        return Ok(());
    }
    offers.iter().for_each(print);
    if unreadable > 0 {
        eprintln!("Left out as not valid: {unreadable} of the Registry's entries.");
    }
    if more {
        eprintln!(
            "There are more; --limit {} shows them.",
            wanted.saturating_mul(5).max(1)
        );
    } else if offers.is_empty() {
        eprintln!("No server's name matches. The Registry does not search descriptions.");
    }
    if !offers.is_empty() {
        eprintln!(
            "To add one: {}",
            context.command_line(&["add", "--registry", "ID"])
        );
    }
    Ok(())
}

fn print(offer: &Offer) {
    let mark = if offer.deprecated {
        " (deprecated)"
    } else {
        ""
    };
    line!(
        "{} {}{mark}\n  {}",
        offer.id,
        offer.version,
        offer.description
    );
    let repository = offer.repository.as_deref().unwrap_or("no repository");
    line!("  By {}; {repository}", offer.publisher);
    for way in &offer.ways {
        let missing = way.missing_runner.as_ref();
        let missing = missing.map(|runner| format!("  ({runner} is not installed)"));
        let first_line = way.command.lines().next().unwrap_or_default();
        line!(
            "  {}: {first_line}{}",
            way.kind.name(),
            missing.unwrap_or_default()
        );
    }
    if offer.ways.is_empty() {
        line!("  Cannot be added: {}", offer.obstacles.join("; "));
    }
    line!();
}

fn as_json(offer: &Offer) -> Value {
    let way = |way: &Way| {
        json!({
            "kind": way.kind, "command": way.command, "inputs": way.inputs,
            "unpinned": way.unpinned, "missingRunner": way.missing_runner,
        })
    };
    let mut server = json!(offer);
    server["ways"] = offer.ways.iter().map(way).collect();
    server
}
