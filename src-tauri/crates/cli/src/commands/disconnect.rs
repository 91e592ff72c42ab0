//! `mcp-router disconnect`: takes the router out of hosts, and offers to put their servers back.

use mcp_router_config::{ALL_HOST_IDS, transaction};
use mcp_router_hosts::{Connection, Disconnected, Host, HostState, Hosts};

use super::connect::hosts;
use crate::context::Context;
use crate::failure::Failure;
use crate::output::line;
use crate::question::yes_or_no;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = ALL_HOST_IDS.to_vec(), required_unless_present = "all")]
    host: Option<String>,
    /// Every host that has the router's entry or hook. If one cannot be changed, none is
    #[arg(long, conflicts_with = "host")]
    all: bool,
    /// Write the servers that were imported back to the host's file, with their tokens in plain text
    #[arg(long)]
    put_back: bool,
}

pub fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let hosts = hosts(context)?;
    let plan = |host| Plan::new(&hosts, host, args.put_back);
    let mut plans: Vec<_> = match &args.host {
        Some(id) => vec![plan(Host::with_id(id)?)],
        None => Host::all().map(plan).filter(Plan::has_work).collect(),
    };
    if plans.is_empty() {
        line!("No host is connected.");
    }
    plans.iter_mut().for_each(Plan::offer_to_put_back);
    let disconnect = |plan: &Plan| hosts.disconnect(plan.host.id, plan.put_back);
    let done: Vec<_> = transaction(|| plans.iter().map(disconnect).collect())?;
    for (plan, done) in plans.iter().zip(&done) {
        plan.report(done);
    }
    Ok(())
}

/// One host, as it was before any was changed.
struct Plan {
    host: &'static Host,
    state: HostState,
    lost: Vec<String>,
    put_back: bool,
}

impl Plan {
    fn new(hosts: &Hosts, host: &'static Host, put_back: bool) -> Self {
        Self {
            host,
            state: hosts.state(host),
            lost: hosts.lost_imports(host),
            put_back,
        }
    }

    /// A file that cannot be understood counts if it mentions the router, so that it is reported.
    fn has_work(&self) -> bool {
        let state = &self.state;
        let may_have_entry = || {
            let text = std::fs::read(&state.file);
            text.map_or(true, |text| {
                String::from_utf8_lossy(&text).contains("mcp-router")
            })
        };
        state.connection != Connection::None
            || state.hook == Some(true)
            || (self.put_back && !state.imported.is_empty())
            || (state.error.is_some() && may_have_entry())
    }

    fn origin(&self) -> String {
        let imported = self.state.imported.join(", ");
        format!("These servers came from {}: {imported}.", self.host.name)
    }

    fn offer_to_put_back(&mut self) {
        if !self.put_back && !self.state.imported.is_empty() {
            let (origin, file) = (self.origin(), &self.state.file);
            let question =
                format!("{origin}\nPut them back? Their tokens will be in {file} in plain text.");
            self.put_back = yes_or_no(&question) == Some(true);
        }
    }

    fn report(&self, done: &Disconnected) {
        let (host, state, lost, put_back) = (self.host, &self.state, &self.lost, self.put_back);
        let (imported, file) = (&state.imported, &state.file);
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
            line!("Rules and changes to tools in router.json do not hold for them in the host.");
        } else if !put_back && !imported.is_empty() {
            line!(
                "{} They stay in router.json. To put them back, with their tokens in plain text:",
                self.origin()
            );
            line!("  mcp-router disconnect {} --put-back", host.id);
        }
        if put_back {
            for name in (state.imported.iter()).filter(|name| !done.restored.contains(name)) {
                line!("{name:?} was not put back: {file} has a server of that name.");
            }
            for name in lost {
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
    }
}
