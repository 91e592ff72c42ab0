//! `mcp-router call`: calls one tool. It attaches as a host does, so every rule for hosts holds.

mod terminal_host;

use std::io::{self, Read};

use mcp_router_engine::limits::MAX_MESSAGE_BYTES;
use mcp_router_engine::wire::{Json, Link, Object};
use mcp_router_engine::{Engine, HostContext, socket};
use serde_json::Value;

use crate::context::Context;
use crate::control::{Control, reload_shared};
use crate::failure::Failure;
use crate::output::{self, line};

#[derive(clap::Args)]
pub struct Args {
    /// The tool, as `mcp-router tools` names it
    tool: String,
    /// Its arguments as a JSON object, or - to read that from standard input
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
    /// Narrow what may be called to a profile of router.json
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Print the whole result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    /// For a `--profile` that stands before the subcommand.
    pub fn or_profile(self, profile: Option<String>) -> Self {
        let profile = self.profile.or(profile);
        Self { profile, ..self }
    }
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let arguments = read_arguments(args.arguments)?;
    let mut host = HostContext::default();
    host.workspace_folders = vec![std::env::current_dir()?];
    host.profile = args.profile;
    let (link, private) = attach(context, host, &args.tool).await?;
    let outcome = terminal_host::call(link, &args.tool, arguments).await;
    if let Some(engine) = private {
        engine.shutdown().await;
    }
    show(&outcome?, args.json)
}

fn read_arguments(given: String) -> Result<Json, Failure> {
    let text = match given.as_str() {
        "-" => io::read_to_string(io::stdin().take(MAX_MESSAGE_BYTES as u64 + 1))
            .map_err(|error| Failure::new(format!("cannot read the arguments: {error}")))?,
        _ => given,
    };
    if text.len() > MAX_MESSAGE_BYTES {
        return Err(Failure::new(format!(
            "the arguments are larger than the limit of {} MiB",
            MAX_MESSAGE_BYTES >> 20
        )));
    }
    let advice = r#"write them as one object, such as '{"text": "hi"}'"#;
    match serde_json::from_str::<Json>(text.trim_start_matches('\u{feff}')) {
        Ok(json) if json.get().starts_with('{') => Ok(json),
        Ok(_) => Err(Failure::new(format!(
            "the arguments are not a JSON object; {advice}"
        ))),
        Err(error) => Err(Failure::new(format!(
            "the arguments are not JSON ({error}); {advice}"
        ))),
    }
}

/// To the shared engine, or else to a private one, which is returned too.
async fn attach(
    context: &Context,
    host: HostContext,
    tool: &str,
) -> Result<(Link, Option<Engine>), Failure> {
    reload_shared(context).await;
    let mut with_variables = host.clone();
    with_variables.has_variables = true;
    if let Ok(link) = socket::attach_host(&context.paths.config_file, &with_variables).await {
        return Ok((link, None));
    }
    // A name with a server's prefix needs only that server. Any other may need every list.
    let engine = if tool.contains("__") {
        let builder = context.engine().on_demand_only().without_encoder();
        builder.start().await?
    } else {
        let engine = context.engine().start().await?;
        Control::Own(engine.clone()).settle().await?;
        engine
    };
    let ((near, far), serving) = (Link::pair(), engine.clone());
    tokio::spawn(async move { serving.attach_host(far, host).await });
    Ok((near, Some(engine)))
}

fn show(raw: &Json, as_json: bool) -> Result<(), Failure> {
    let result = Object::of(Some(raw));
    let blocks: Vec<Object> = result.get("content").unwrap_or_default();
    let text_of = |block: &Object| {
        block
            .text("text")
            .unwrap_or_else(|| block.to_json().to_string())
    };
    let mut texts: Vec<_> = blocks.iter().map(text_of).collect();
    if texts.is_empty() {
        texts.extend(
            result
                .get::<Value>("structuredContent")
                .map(|it| format!("{it:#}")),
        );
    }
    let has_failed = result.get("isError") == Some(true);
    if as_json {
        // As it came, since a parsed number may lose digits.
        output::print(raw.get());
    } else if !has_failed {
        texts.iter().for_each(|text| line!("{text}"));
    }
    match texts.join("\n") {
        _ if !has_failed => Ok(()),
        cause if cause.is_empty() => Err(Failure::new("the tool failed, and gave no reason")),
        cause => Err(Failure::new(cause)),
    }
}
