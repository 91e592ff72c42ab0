//! Offering to carry over the rules of servers that were imported before rules moved with them.

use std::collections::HashMap;

use mcp_router_hosts::{Host, Hosts};

use super::import::{Choices, check_all};
use crate::context::Context;
use crate::failure::Failure;
use crate::output::line;

/// Without `choices`, it only says what is missing.
pub async fn offer(
    context: &Context,
    hosts: &Hosts,
    host: &Host,
    choices: Option<&Choices>,
) -> Result<(), Failure> {
    let folder = std::env::current_dir().ok();
    // Connecting does not depend on a router.json that can be read.
    let gaps = hosts
        .rule_gaps(host.id, folder.as_deref())
        .unwrap_or_default();
    if gaps.is_empty() {
        return Ok(());
    }
    line!(
        "This held in {} before an earlier import, and does not now:",
        host.name
    );
    gaps.iter().for_each(|gap| line!("    {gap}"));
    if !choices.is_some_and(|it| it.agrees("Start these servers once, and mend that?")) {
        line!("To mend it: mcp-router connect {} --yes", host.id);
        return Ok(());
    }
    let mut staged = hosts.stage_mending(host.id, folder.as_deref())?;
    let verdicts = check_all(context, &mut staged).await;
    let report = hosts.finish_import(staged, verdicts.as_ref().unwrap_or(&HashMap::new()))?;
    for server in report.servers {
        match server.reason {
            Some(reason) => line!("{:?} is mended in part: {reason}", server.name),
            None => line!("{:?} is mended.", server.name),
        }
    }
    verdicts.map(drop)
}
