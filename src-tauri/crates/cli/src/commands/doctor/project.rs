//! The current folder's `.mcp-router.json`: whether it applies, and has its secrets.

use mcp_router_config::{Keyring, PROJECT_FILE, ProjectState, Settings, Severity};

use super::finding::{Area, Finding, edit_command};
use super::secrets::set_command;
use crate::context::Context;

pub fn check(context: &Context, settings: &Settings, keyring: &Keyring) -> Vec<Finding> {
    let Some(review) = context.project().map(|project| project.review()) else {
        return Vec::new();
    };
    let (area, edit) = (Area::Project, || {
        edit_command(&review.folder.join(PROJECT_FILE))
    });
    let mut findings = match review.state {
        ProjectState::Denied => return vec![area.ok(PROJECT_FILE, "denied")],
        ProjectState::Allowed => vec![area.ok(PROJECT_FILE, "allowed")],
        ProjectState::Broken => Vec::new(),
        _ => vec![area.warning(
            PROJECT_FILE,
            "waits to be allowed",
            context.command_line(&["allow"]),
        )],
    };
    findings.extend(
        review
            .problems
            .iter()
            .map(|problem| match problem.severity {
                Severity::Error => area.error(PROJECT_FILE, problem, edit()),
                Severity::Warning => area.warning(PROJECT_FILE, problem, edit()),
            }),
    );
    // A file that waits has the store asked for nothing.
    let secrets = review
        .secrets
        .iter()
        .filter(|_| review.state == ProjectState::Allowed);
    findings.extend(secrets.map(|name| {
        let set = || set_command(context, settings.secret_store(), name);
        match keyring.get(name) {
            Ok(Some(_)) => area.ok(name, "set"),
            Ok(None) => area.error(name, "not set", set()),
            Err(error) => area.error(name, error, set()),
        }
    }));
    findings
}
