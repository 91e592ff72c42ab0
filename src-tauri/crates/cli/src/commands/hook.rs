//! `mcp-router hook`: hands a user's prompt to the shared engine. Whatever goes wrong, the prompt goes through.

use std::time::Duration;

use mcp_router_engine::socket::{self, Command};
use mcp_router_hosts::hook::{answer, read_prompt};
use tokio::io::AsyncReadExt;

use crate::context::Context;
use crate::output::line;

/// The user is waiting, and the whole run must fit in a second.
const PATIENCE: Duration = Duration::from_millis(850);
const MAX_INPUT_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// cursor, claude-code, codex or gemini-cli
    host: String,
}

pub async fn run(context: Option<Context>, args: Args) {
    let note = tokio::time::timeout(PATIENCE, note(context, &args.host))
        .await
        .ok()
        .flatten();
    line!("{}", answer(&args.host, note.as_deref()));
}

pub fn let_through() {
    line!("{}", answer("", None));
}

async fn note(context: Option<Context>, host: &str) -> Option<String> {
    let mut input = Vec::new();
    tokio::io::stdin()
        .take(MAX_INPUT_BYTES)
        .read_to_end(&mut input)
        .await
        .ok()?;
    let prompt = read_prompt(&input)?;
    let command = Command::Prompt {
        host: host.to_owned(),
        prompt: prompt.text,
        folders: prompt.workspaces,
    };
    let note = socket::send(&context?.paths.config_file, &command)
        .await
        .ok()?;
    serde_json::from_str(note.get()).ok()?
}
