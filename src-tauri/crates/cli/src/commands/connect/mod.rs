//! `mcp-router connect`: adds the router to a host, and can move the host's servers behind it.

mod import;
mod mend;
mod preview;

use mcp_router_config::{ALL_HOST_IDS, Environment, Keyring, ListingMode, transaction};
use mcp_router_hosts::{Host, Hosts, router_binary};

use crate::context::Context;
use crate::failure::Failure;
use crate::output::line;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = ALL_HOST_IDS.to_vec())]
    host: String,
    /// Move the host's servers behind the router, and their tokens to the keyring
    #[arg(long)]
    import: bool,
    /// Also install the prompt hook (Cursor, Claude Code, Codex and Gemini CLI)
    #[arg(long)]
    hook: bool,
    /// Which tools the host is given: routed (those that fit the request), all, or auto
    #[arg(long, value_name = "MODE", value_parser = listing_mode)]
    listing: Option<ListingMode>,
    /// Show what would change, and start and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    choices: import::Choices,
}

fn listing_mode(word: &str) -> Result<ListingMode, serde_json::Error> {
    serde_json::from_value(word.into())
}

pub(super) fn hosts(context: &Context) -> Result<Hosts, Failure> {
    let paths = &context.paths;
    Ok(Hosts::new(
        paths,
        &Environment::from_process(),
        &Keyring::new(paths),
        router_binary()?,
    ))
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let (hosts, host) = (hosts(context)?, Host::with_id(&args.host)?);
    let hook_file = args.hook.then(|| hosts.check_hook(host)).transpose()?;
    let request = args
        .import
        .then(|| args.choices.request(&hosts, host))
        .transpose()?;
    let state = hosts.state(host);

    if args.dry_run || args.import {
        match &request {
            Some(request) => preview::print(&hosts.plan_import(request)?),
            None => line!(
                "{} would get the entry \"router\": {:#}",
                state.file,
                hosts.plan_connect(host)?
            ),
        }
        if let Some(file) = &hook_file {
            line!("The prompt hook goes into {}.", file.display());
        }
        if let Some(mode) = args.listing {
            line!(
                "Its \"listing\" in router.json becomes {}.",
                serde_json::json!(mode)
            );
        }
    }
    if args.dry_run || (args.import && !args.choices.confirmed()) {
        mend::offer(context, &hosts, host, None).await?;
        line!("Nothing was changed.");
        return Ok(());
    }

    let apply_flags = || {
        args.listing
            .map_or(Ok(()), |mode| hosts.set_listing(host.id, mode))?;
        args.hook
            .then(|| hosts.set_hook(host.id, true))
            .transpose()
            .map(drop)
    };
    match request {
        Some(request) => import::run(context, &hosts, &request, apply_flags).await?,
        None => transaction(|| hosts.connect(host.id).and_then(|_| apply_flags()))?,
    }
    line!(
        "{} is connected, through \"router\" in {}.",
        host.name,
        state.file
    );
    if let Some(effect) = hosts.details(host).listing_effect {
        line!("{effect} --listing changes that.");
    }
    if args.hook {
        line!("The prompt hook is installed. It works while the app or `mcp-router serve` runs.");
    }
    if let Some(approval) = host
        .hook_approval()
        .filter(|_| args.hook || state.hook == Some(true))
    {
        line!("{approval}");
    }
    if !args.import && state.servers > 0 {
        line!(
            "To move its own servers behind the router: mcp-router connect {} --import",
            host.id
        );
    }
    mend::offer(context, &hosts, host, Some(&args.choices)).await?;
    line!("{}", host.reload);
    Ok(())
}
