//! The subcommands.

mod add;
mod allow;
pub mod call;
mod calls;
mod changes;
mod check;
mod connect;
mod disconnect;
mod doctor;
mod eval;
pub mod hook;
mod learned;
mod login;
mod logs;
mod model;
mod route;
mod search;
mod secret;
mod serve;
mod servers;
mod status;
mod telemetry;
mod tools;

use clap::CommandFactory;
use mcp_router_config::ConfigError;

use crate::arguments::Arguments;
use crate::context::Context;
use crate::failure::Failure;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Point a host at the router, and move its servers behind it
    Connect(connect::Args),
    /// Take the router out of a host's config
    Disconnect(disconnect::Args),
    /// Add a server by its command, by its address, or from the MCP Registry
    Add(add::Args),
    /// Find servers in the MCP Registry
    Search(search::Args),
    /// Look at a project's .mcp-router.json, and let it apply
    Allow(allow::AllowArgs),
    /// Keep a project's .mcp-router.json from applying
    Deny(allow::Folder),
    /// Remove a server, with its rules, its sign-in and the secrets that were stored for it
    Remove(servers::Args),
    /// Switch a server on
    Enable(servers::Args),
    /// Switch a server off, and keep its entry
    Disable(servers::Args),
    /// Run the engine that all hosts share, without the tray app
    Serve(serve::Args),
    /// Show the servers, the attached hosts and the encoder
    Status(status::Args),
    /// Show the tools that servers have changed or added, and accept them
    Changes(changes::Args),
    /// Show recent calls, with their arguments and results
    Calls(calls::Args),
    /// Say what is wrong with router.json, without starting anything
    Check(check::Args),
    /// Check the config, secrets, hosts and runners, start each server once, and say what mends each problem
    Doctor(doctor::Args),
    /// Show what a server has written to standard error
    Logs(logs::Args),
    /// Call a tool, under the same rules as a host
    Call(call::Args),
    /// List the tools of all servers
    Tools(tools::Args),
    /// Explain which tools a request gets, and why
    Route(route::Args),
    /// Measure routing on your own labelled requests
    Eval(eval::Args),
    /// Show what routing has learned from missed searches, or forget it
    Learned(learned::Args),
    /// Summarise or export what routing and calls have done
    Telemetry(telemetry::Args),
    /// Keep tokens in the OS keyring or an encrypted file, for ${keyring:NAME}
    Secret(secret::Args),
    /// Sign in to a hosted server
    Login(login::Args),
    /// Manage the built-in sentence encoder
    Model(model::Args),
    /// Route a prompt for a host's prompt hook; `connect --hook` sets it up
    Hook(hook::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub async fn run(self, context: Result<Context, ConfigError>) -> Result<(), Failure> {
        if let (Self::Connect(_) | Self::Add(_) | Self::Secret(_), Ok(context)) = (&self, &context)
        {
            check::refuse_if_gone(context).await?;
        }
        match self {
            Self::Connect(args) => connect::run(&context?, args).await,
            Self::Disconnect(args) => disconnect::run(&context?, args),
            Self::Allow(args) => allow::allow(&context?, args),
            Self::Deny(args) => allow::deny(&context?, args),
            Self::Remove(args) => servers::remove(&context?, args).await,
            Self::Enable(args) => servers::switch(&context?, args, true).await,
            Self::Disable(args) => servers::switch(&context?, args, false).await,
            Self::Doctor(args) => doctor::run(&context?, args).await,
            Self::Logs(args) => logs::run(&context?, args).await,
            Self::Call(args) => call::run(&context?, args).await,
            Self::Add(args) => add::run(&context?, args).await,
            Self::Search(args) => search::run(&context?, args).await,
            Self::Serve(args) => serve::run(&context?, args).await,
            Self::Status(args) => status::run(&context?, args).await,
            Self::Changes(args) => changes::run(&context?, args).await,
            Self::Calls(args) => calls::run(&context?, args).await,
            Self::Check(args) => check::run(&context?, args).await,
            Self::Tools(args) => tools::run(&context?, args).await,
            Self::Route(args) => route::run(&context?, args).await,
            Self::Eval(args) => eval::run(&context?, args).await,
            Self::Learned(args) => learned::run(&context?, args),
            Self::Telemetry(args) => telemetry::run(&context?, args),
            Self::Secret(args) => secret::run(&context?, args),
            Self::Login(args) => login::run(&context?, args).await,
            Self::Model(args) => model::run(args).await,
            Self::Hook(args) => {
                hook::run(context.ok(), args).await;
                Ok(())
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut Arguments::command(),
                    "mcp-router",
                    &mut script,
                );
                crate::output::print(String::from_utf8_lossy(&script).trim_end());
                Ok(())
            }
        }
    }
}
