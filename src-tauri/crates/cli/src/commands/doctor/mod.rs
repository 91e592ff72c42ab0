//! `mcp-router doctor`: checks the whole setup, and gives the one command that mends each problem.

mod config;
mod finding;
mod hosts;
mod project;
mod runners;
mod secrets;
mod servers;

use mcp_router_config::Keyring;
use serde_json::json;

use crate::context::Context;
use crate::control::Control;
use crate::failure::Failure;
use crate::output::{self, counted, line};
use finding::{Finding, Verdict};

#[derive(clap::Args)]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let findings = examine(context).await?;
    let problems = findings
        .iter()
        .filter(|it| it.status == Verdict::Error)
        .count();
    if args.json {
        output::json(&json!({ "ok": problems == 0, "checks": findings }));
    } else {
        for area in findings.chunk_by(|one, next| one.area == next.area) {
            line!("{}", area[0].area.heading());
            area.iter().for_each(Finding::print);
            line!();
        }
    }
    match problems {
        0 if args.json => {}
        0 => line!("No problems."),
        count => return Err(Failure::new(format!("found {}", counted(count, "problem")))),
    }
    Ok(())
}

async fn examine(context: &Context) -> Result<Vec<Finding>, Failure> {
    let settings = match context.load() {
        Ok(loaded) => loaded.settings,
        Err(error) => {
            let mut findings = vec![config::refusal(context, &error)];
            findings.extend(hosts::check(context, None)?);
            return Ok(findings);
        }
    };
    let control = Control::open(context, |it| it.on_demand_only().without_encoder()).await?;
    let keyring = match &control {
        Control::Own(engine) => engine.keyring(),
        Control::Shared(_) => Keyring::new(&context.paths),
    };
    let is_shared = matches!(control, Control::Shared(_));
    let starts = servers::start_each(&control, &settings).await;
    control.close().await;

    let (store, store_fix) = secrets::check(context, &settings, &keyring);
    let mut findings = config::check(context, &keyring)?;
    findings.extend(store);
    findings.extend(project::check(context, &settings, &keyring));
    findings.extend(hosts::check(context, Some(is_shared))?);
    findings.extend(runners::check(context, &starts));
    findings.extend(
        starts
            .iter()
            .map(|it| servers::judge(context, it, store_fix.as_deref())),
    );
    Ok(findings)
}
