//! The command line.

use std::path::PathBuf;

use clap::{ArgAction, Parser};

use crate::commands::Command;

const GETTING_STARTED: &str = "\
Getting started:
  mcp-router connect cursor --import   Move Cursor's servers behind the router
  mcp-router status                    See which servers work
  mcp-router route \"open a PR\"         See which tools a request gets

Then reload Cursor. The app, mcp-router-tray, does all this by point and click.";

/// Runs your MCP servers once, and shows the model only the tools that fit the request.
///
/// With no subcommand this is the stdio MCP server that a host such as Cursor launches.
#[derive(Parser)]
#[command(name = "mcp-router", version, disable_version_flag = true, after_help = GETTING_STARTED)]
pub struct Arguments {
    /// The config file [default: mcp-router/router.json in your config folder]
    #[arg(short, long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Write a log file, as MCP_ROUTER_DEBUG=1 does
    #[arg(short, long, global = true)]
    pub debug: bool,
    /// Start the tray app if no engine is running and there is a desktop
    #[arg(long)]
    pub launch_app: bool,
    /// Narrow what this host sees to a profile of router.json
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// Print the version
    #[arg(short, long, short_alias = 'V', action = ArgAction::Version)]
    version: (),
    #[command(subcommand)]
    pub command: Option<Command>,
}
