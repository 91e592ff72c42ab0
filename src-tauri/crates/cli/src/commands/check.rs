//! `mcp-router check`: says what is wrong with router.json, without starting anything.

use mcp_router_config::{ConfigError, Environment, Keyring, Problem, Severity};
use serde_json::json;

use crate::context::Context;
use crate::failure::Failure;
use crate::output::{self, line};

#[derive(clap::Args)]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// First rewrite variables that are spelt as in another host, such as ${NAME}, as ${env:NAME}
    #[arg(long)]
    convert: bool,
}

pub fn run(context: &Context, args: Args) -> Result<(), Failure> {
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
            1 => line!("{file} is usable, with 1 server."),
            count => line!("{file} is usable, with {count} servers."),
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
