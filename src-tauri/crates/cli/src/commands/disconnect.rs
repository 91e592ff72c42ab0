//! `mcp-router disconnect`: takes the router out of a host, and offers to put its servers back.

use mcp_router_config::ALL_HOST_IDS;
use mcp_router_hosts::Host;

use super::connect::hosts;
use crate::context::Context;
use crate::failure::Failure;
use crate::output::line;
use crate::question::yes_or_no;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = ALL_HOST_IDS.to_vec())]
    host: String,
    /// Write the servers that were imported back to the host's file, with their tokens in plain text
    #[arg(long)]
    put_back: bool,
}

pub fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let (hosts, host) = (hosts(context)?, Host::with_id(&args.host)?);
    let state = hosts.state(host);
    let (imported, file) = (state.imported.join(", "), &state.file);
    let offer = format!("These servers came from {}: {imported}.", host.name);
    let put_back = args.put_back
        || (!imported.is_empty()
            && yes_or_no(&format!(
                "{offer}\nPut them back? Their tokens will be in {file} in plain text."
            )) == Some(true));

    let lost = hosts.lost_imports(host);
    let done = hosts.disconnect(host.id, put_back)?;
    if done.was_connected {
        line!(
            "Disconnected {}: \"router\" is gone from {file}.",
            host.name
        );
    } else {
        line!("{} was not connected.", host.name);
    }
    if !done.restored.is_empty() {
        line!(
            "Put back, with any tokens in plain text: {}.",
            done.restored.join(", ")
        );
        line!("The profiles and approvals that their import wrote are removed.");
    } else if !put_back && !imported.is_empty() {
        line!(
            "{offer} They stay in router.json. To put them back, with their tokens in plain text:"
        );
        line!("  mcp-router disconnect {} --put-back", host.id);
    }
    if put_back {
        for name in (state.imported.iter()).filter(|name| !done.restored.contains(name)) {
            line!("{name:?} was not put back: {file} has a server of that name.");
        }
        for name in &lost {
            line!(
                "{name:?} was not put back: router.json has no server with its name or its command."
            );
        }
        if state.imported.is_empty() && lost.is_empty() {
            line!(
                "Nothing was put back: there is no record of an import from {}.",
                host.name
            );
        }
    }
    Ok(())
}
