//! `mcp-router allow` and `deny`: the user's word on a project's `.mcp-router.json`.

use std::path::{Path, PathBuf};

use mcp_router_config::{Allowances, Keyring, PROJECT_FILE, ProjectReview, ProjectState};

use crate::context::Context;
use crate::failure::Failure;
use crate::output::line;
use crate::question::yes_or_no;

#[derive(clap::Args)]
pub struct AllowArgs {
    #[command(flatten)]
    project: Folder,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
}

#[derive(clap::Args)]
pub struct Folder {
    /// The project's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
}

impl Folder {
    /// Users also name the file itself.
    fn real(&self) -> Result<PathBuf, Failure> {
        let mut folder = std::path::absolute(&self.folder)?;
        if folder.ends_with(PROJECT_FILE) {
            folder.pop();
        }
        let missing = |error| Failure::new(format!("cannot open {}: {error}", folder.display()));
        dunce::canonicalize(&folder).map_err(missing)
    }
}

pub fn allow(context: &Context, args: AllowArgs) -> Result<(), Failure> {
    let folder = args.project.real()?;
    let project = context
        .project_in(&folder)
        .ok_or_else(|| no_file(&folder))?;
    let review = project.review();
    let file = folder.join(PROJECT_FILE);
    if project.is_broken() {
        return Err(Failure::new(format!(
            "{}, {}",
            file.display(),
            review.problems[0]
        )));
    }
    line!("{}", file.display());
    print(&review);
    if review.state != ProjectState::Allowed {
        let question =
            "\nIts servers will run as you, in every host that opens this folder. Allow it?";
        match args.yes.then_some(true).or_else(|| yes_or_no(question)) {
            Some(true) => Allowances::allow(&context.paths, &folder, &review.digest)?,
            Some(false) => return Err(Failure::new("it was not allowed")),
            None => {
                return Err(Failure::new(
                    "there is no terminal to ask at, so it was not allowed; --yes allows it",
                ));
            }
        }
    }
    line!("\nIt is allowed, until it is changed.");
    let keyring = Keyring::new(&context.paths);
    for name in review
        .secrets
        .iter()
        .filter(|name| matches!(keyring.get(name), Ok(None)))
    {
        let command = context.command_line(&["secret", "set", name]);
        line!("It needs a secret that you have not set: {command}");
    }
    Ok(())
}

pub fn deny(context: &Context, args: Folder) -> Result<(), Failure> {
    let folder = args.real()?;
    let is_known = Allowances::read(&context.paths)
        .folders()
        .any(|it| it == folder);
    if !is_known && context.project_in(&folder).is_none() {
        return Err(no_file(&folder));
    }
    Allowances::deny(&context.paths, &folder)?;
    line!(
        "Nothing in {} applies until you allow it.",
        folder.join(PROJECT_FILE).display()
    );
    Ok(())
}

/// One line for `status`.
pub(super) fn standing(context: &Context, review: &ProjectReview) -> String {
    let command = context.command_line(&["allow", &review.folder.to_string_lossy()]);
    match review.state {
        ProjectState::Allowed => "is allowed".to_owned(),
        ProjectState::Denied => "is denied".to_owned(),
        ProjectState::Broken => format!("is broken, so none of it applies: {}", review.problems[0]),
        ProjectState::Changed => format!("has changed, and waits to be allowed again: {command}"),
        _ => format!("waits to be allowed: {command}"),
    }
}

fn no_file(folder: &Path) -> Failure {
    Failure::new(format!("{} has no {PROJECT_FILE}", folder.display()))
}

fn print(review: &ProjectReview) {
    for server in &review.servers {
        let verb = if server.is_hosted {
            "connects to"
        } else {
            "runs"
        };
        line!("\n{}, with tools named {}__…", server.name, server.prefix);
        line!("    {verb}: {}", server.target);
        server
            .details
            .iter()
            .for_each(|detail| line!("    {detail}"));
    }
    let problems: Vec<_> = review.problems.iter().map(ToString::to_string).collect();
    for (title, lines) in [
        ("Secrets that it gets", &review.secrets),
        ("Environment variables that it gets", &review.variables),
        ("Rules", &review.rules),
        ("Problems", &problems),
        ("Changed since you allowed it", &review.difference),
    ] {
        if !lines.is_empty() {
            line!("\n{title}:");
            lines.iter().for_each(|text| line!("    {text}"));
        }
    }
}
