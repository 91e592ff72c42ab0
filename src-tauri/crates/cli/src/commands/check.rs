//! `mcp-router check`: says what is wrong with router.json, without starting anything.

use mcp_router_config::{ConfigError, Environment, Keyring, Problem, Severity};
use mcp_router_engine::socket::{self, Request};
use serde_json::json;

use crate::context::Context;
use crate::failure::Failure;
use crate::output::{self, counted, line};

#[derive(clap::Args)]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// First rewrite variables that are spelt as in another host, such as ${NAME}, as ${env:NAME}
    #[arg(long)]
    convert: bool,
    /// First write a deleted file again, as the engine that runs still has it
    #[arg(long)]
    restore: bool,
}

/// A command that made a new file would replace all that the engine still has of the old one.
pub async fn refuse_if_gone(context: &Context) -> Result<(), Failure> {
    if text_of_gone_file(context).await.is_none() {
        return Ok(());
    }
    let (file, restore) = (
        context.file.path().display(),
        context.command_line(&["check", "--restore"]),
    );
    Err(Failure::new(format!(
        "{file} is gone, but the engine that runs still has it. `{restore}` brings it back; to start afresh, stop the engine"
    )))
}

async fn text_of_gone_file(context: &Context) -> Option<String> {
    context.file.filled_text().ok().filter(Option::is_none)?;
    let answer = socket::ask(context.file.path(), &Request::LastGoodText).await;
    serde_json::from_str(answer.ok()?.get()).ok()?
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    if !args.restore && !args.json {
        refuse_if_gone(context).await?;
    } else if args.restore
        && let Some(text) = text_of_gone_file(context).await
    {
        context.file.save_text(&text, &context.file.text()?)?;
    } else if args.restore && context.file.filled_text()?.is_none() {
        return Err(Failure::new("no engine that runs has the file's text"));
    }
    let file = context.paths.config_file.display().to_string();
    if args.convert && can_convert(context) {
        context.file.convert_variables(None)?;
    }
    let (servers, problems) = match examine(context) {
        Ok(findings) => findings,
        Err(ConfigError::Invalid { problem, .. }) => (Vec::new(), vec![problem]),
        Err(error) => {
            if args.json {
                output::json(&json!({ "file": file, "ok": false, "error": error.to_string() }));
            }
            return Err(error.into());
        }
    };
    let errors = problems
        .iter()
        .filter(|problem| problem.severity == Severity::Error)
        .count();
    if args.json {
        output::json(
            &json!({ "file": file, "ok": errors == 0, "servers": servers, "problems": problems }),
        );
    } else {
        for problem in &problems {
            let label = if problem.severity == Severity::Error {
                "error"
            } else {
                "warning"
            };
            line!("{label}: {problem}");
        }
        if can_convert(context) {
            line!("To respell the variables, run: mcp-router check --convert");
        }
        match servers.len() {
            _ if errors > 0 => {}
            0 => line!("{file} has no servers yet."),
            count => line!("{file} is usable, with {}.", counted(count, "server")),
        }
    }
    match errors {
        0 => Ok(()),
        1 => Err(Failure::new(format!("{file} has an error"))),
        count => Err(Failure::new(format!("{file} has {count} errors"))),
    }
}

/// A file that is refused cannot be edited until it is mended.
fn can_convert(context: &Context) -> bool {
    context.load().is_ok() && (context.file.foreign_variables()).is_ok_and(|it| !it.is_empty())
}

/// The names of the valid servers, and everything that is wrong.
fn examine(context: &Context) -> Result<(Vec<String>, Vec<Problem>), ConfigError> {
    context.load()?;
    let loaded = context
        .file
        .examine_settings(&Environment::from_process(), &Keyring::new(&context.paths))?;
    Ok((
        loaded
            .settings
            .entries()
            .iter()
            .map(|entry| entry.name.clone())
            .collect(),
        loaded.problems,
    ))
}
