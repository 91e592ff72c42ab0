//! What is wrong in router.json itself.

use mcp_router_config::{ConfigError, Environment, Keyring, Problem, Severity};

use super::finding::{Area, Finding, edit_command};
use crate::context::Context;

const NAME: &str = "router.json";

pub fn refusal(context: &Context, error: &ConfigError) -> Finding {
    Area::Config.error(NAME, error, edit_command(context.file.path()))
}

pub fn check(context: &Context, keyring: &Keyring) -> Result<Vec<Finding>, ConfigError> {
    let file = &context.file;
    let loaded = file.examine_settings(&Environment::from_process(), keyring)?;
    let of_text = context.load()?.problems;
    // What keeps a valid entry from starting has shown in its start.
    let is_of_a_start = |problem: &&Problem| {
        let mut server = problem.backend.iter();
        problem.severity == Severity::Error
            && !of_text.contains(problem)
            && server.any(|it| loaded.settings.entry(it).is_some())
    };
    let judge = |problem: &Problem| match problem.severity {
        Severity::Error => Area::Config.error(NAME, problem, edit_command(file.path())),
        Severity::Warning => Area::Config.warning(NAME, problem, edit_command(file.path())),
    };
    let problems = loaded.problems.iter().filter(|it| !is_of_a_start(it));
    let mut findings: Vec<_> = problems.map(judge).collect();
    if file.foreign_variables().is_ok_and(|it| !it.is_empty()) {
        let fix = context.command_line(&["check", "--convert"]);
        findings.push(Area::Config.warning(NAME, "it spells variables as another host does", fix));
    }
    if findings.is_empty() {
        findings.push(Area::Config.ok(NAME, file.path().display()));
    }
    Ok(findings)
}
