//! `connect --import`: the user's choices, and checking each server through an engine.

use std::collections::HashMap;

use mcp_router_config::transaction;
use mcp_router_engine::socket::Command;
use mcp_router_engine::{BackendError, Checked, EngineBuilder};
use mcp_router_hosts::{
    Host, HostError, Hosts, ImportOutcome, ImportPlan, ImportRequest, PlannedServer, StagedImport,
    Verdict,
};

use crate::context::Context;
use crate::control::Control;
use crate::failure::Failure;
use crate::output::line;
use crate::question::yes_or_no;

#[derive(clap::Args)]
pub struct Choices {
    /// Import, or mend an earlier import, without asking first
    #[arg(short, long)]
    yes: bool,
    /// Leave this server in the host's file
    #[arg(long, value_name = "SERVER", requires = "import")]
    skip: Vec<String>,
    /// Move this value to the keyring too, for example db:env.PIN
    #[arg(long, value_name = "SERVER:PLACE", requires = "import")]
    keyring: Vec<String>,
    /// Leave this value as plain text, for example db:args.2
    #[arg(long, value_name = "SERVER:PLACE", requires = "import")]
    plain: Vec<String>,
}

impl Choices {
    pub fn request(&self, hosts: &Hosts, host: &Host) -> Result<ImportRequest, Failure> {
        let project = std::env::current_dir().ok();
        let mut request = ImportRequest {
            hosts: vec![host.id.to_owned()],
            project,
            ..Default::default()
        };
        let plan = hosts.plan_import(&request)?;
        for name in &self.skip {
            request.skip.push(server_called(&plan, name)?.key.clone());
        }
        let to_keyring = self.keyring.iter().map(|choice| (choice, true));
        for (choice, is_secret) in to_keyring.chain(self.plain.iter().map(|choice| (choice, false)))
        {
            let (name, id) = choice.rsplit_once(':').unwrap_or((choice, ""));
            let server = server_called(&plan, name)?;
            let ids = |only_likely: bool| -> Vec<_> {
                server
                    .tokens
                    .iter()
                    .filter(|token| token.likely || !only_likely)
                    .map(|token| token.id.clone())
                    .collect()
            };
            if !ids(false).iter().any(|known| known == id) {
                return Err(Failure::new(format!(
                    "{name:?} has no value at {id:?}; its places are: {}",
                    ids(false).join(", ")
                )));
            }
            let chosen = request
                .secrets
                .entry(server.key.clone())
                .or_insert_with(|| ids(true));
            chosen.retain(|known| known != id);
            chosen.extend(is_secret.then(|| id.to_owned()));
        }
        Ok(request)
    }

    pub fn agrees(&self, question: &str) -> bool {
        self.yes || yes_or_no(question) == Some(true)
    }

    /// A script has nobody to ask, and has said `--import`.
    pub fn confirmed(&self) -> bool {
        self.yes
            || yes_or_no("Start these servers through the router, and move those that answer?")
                != Some(false)
    }
}

/// By its name in the router, which is unique, or else by its name in the host.
fn server_called<'p>(plan: &'p ImportPlan, name: &str) -> Result<&'p PlannedServer, Failure> {
    let mut servers = plan.servers.iter();
    let found = servers.clone().find(|server| server.backend == name);
    found
        .or_else(|| servers.find(|server| server.name == name))
        .ok_or_else(|| {
            let names: Vec<_> = plan.servers.iter().map(|server| &server.name).collect();
            Failure::new(format!("the host has no server {name:?}; it has {names:?}"))
        })
}

/// `also` is done in the same transaction.
pub async fn run(
    context: &Context,
    hosts: &Hosts,
    request: &ImportRequest,
    also: impl FnOnce() -> Result<(), HostError>,
) -> Result<(), Failure> {
    let mut staged = hosts.stage_import(request)?;
    let verdicts = check_all(context, &mut staged).await;
    // Without verdicts, finishing takes back all that was staged.
    let report = transaction(|| {
        let report = hosts.finish_import(staged, verdicts.as_ref().unwrap_or(&HashMap::new()))?;
        also().map(|()| report)
    })?;
    verdicts?;
    line!();
    for server in report.servers {
        let name = &server.name;
        match server.outcome {
            ImportOutcome::Moved => match server.reason {
                Some(reason) => line!("{name:?} has moved, but {reason}"),
                None => line!("{name:?} has moved."),
            },
            ImportOutcome::Stayed => line!("{name:?} stays: {}", server.reason.unwrap_or_default()),
            ImportOutcome::NeedsSignIn => {
                line!(
                    "{name:?} stays until you have signed in. Run `mcp-router login {:?}`, then import again.",
                    server.backend
                );
            }
        }
    }
    Ok(())
}

pub async fn check_all(
    context: &Context,
    staged: &mut StagedImport,
) -> Result<HashMap<String, Verdict>, Failure> {
    let names = staged.to_check();
    if names.is_empty() {
        return Ok(HashMap::new());
    }
    eprintln!(
        "Starting {}. A first download can take a few minutes.",
        names.join(", ")
    );
    let trim = |engine: EngineBuilder| engine.on_demand_only().without_encoder();
    let control = Control::open(context, trim).await?;
    // A shared engine cannot be told a folder and variables to check with.
    let own = match &control {
        Control::Own(engine) => engine.clone(),
        Control::Shared(_) => trim(context.engine()).start().await?,
    };
    let checks = staged.checks().into_iter().map(async |check| {
        let name = check.entry.name.clone();
        let answer = if check.depends_on_host() {
            Ok(own
                .check_entry(check.entry, check.folder, check.variables)
                .await)
        } else {
            let command = Command::CheckBackend { name: name.clone() };
            control.ask::<Result<Checked, BackendError>>(command).await
        };
        (name, answer)
    });
    let answers = futures::future::join_all(checks).await;
    own.shutdown().await;
    let verdicts = answers.into_iter().map(|(name, answer)| {
        let verdict = match answer {
            Ok(Ok(checked)) => staged.answered(&name, checked.tools),
            Ok(Err(error)) if error.needs_sign_in => Verdict::NeedsSignIn,
            Ok(Err(error)) => Verdict::Failed(error.to_string()),
            Err(failure) => Verdict::Failed(failure.to_string()),
        };
        (name, verdict)
    });
    Ok(verdicts.collect())
}
