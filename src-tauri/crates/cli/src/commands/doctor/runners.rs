//! The programs that start the servers, such as `npx`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mcp_router_config::{Entry, Environment, Keyring, ResolveError, Target, Transport};

use super::finding::{Area, Finding, edit_command};
use super::servers::Start;
use crate::context::Context;

/// Programs, and what installs them with apt, Homebrew and winget.
const INSTALLS: [(&[&str], [&str; 3]); 3] = [
    (
        &["npx", "npm", "node"],
        [
            "sudo apt install nodejs npm",
            "brew install node",
            "winget install OpenJS.NodeJS.LTS",
        ],
    ),
    (
        &["uvx", "uv"],
        [
            "sudo apt install pipx && pipx install uv",
            "brew install uv",
            "winget install astral-sh.uv",
        ],
    ),
    (
        &["docker"],
        [
            "sudo apt install docker.io",
            "brew install --cask docker",
            "winget install Docker.DockerDesktop",
        ],
    ),
];

pub fn check(context: &Context, starts: &[Start]) -> Vec<Finding> {
    let mut findings = BTreeMap::new();
    for start in starts {
        let (name, finding) = match program_of(context, start.entry) {
            Some(Ok(path)) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                (
                    path.display().to_string(),
                    Area::Runners.ok(&name, path.display()),
                )
            }
            // A shared engine may have another PATH, in which it is.
            Some(Err(program)) if start.outcome.is_err() => {
                let finding =
                    Area::Runners.error(&program, "not found", install(context, &program));
                (program, finding)
            }
            _ => continue,
        };
        findings.insert(name, finding);
    }
    findings.into_values().collect()
}

/// Where the entry's program is, or its name if it is missing. The rest of the entry is left out,
/// so that a missing secret does not hide a missing program.
pub fn program_of(context: &Context, entry: &Entry) -> Option<Result<PathBuf, String>> {
    let mut bare = entry.backend().clone();
    let Transport::Stdio {
        args,
        env,
        env_file,
        ..
    } = &mut bare.transport
    else {
        return None;
    };
    (*args, *env_file) = Default::default();
    env.retain(|name, _| name.eq_ignore_ascii_case("PATH"));
    let (folder, no_secrets) = (
        std::env::current_dir().ok(),
        Keyring::in_memory(&context.paths),
    );
    let launch = bare.resolve(&Environment::from_process(), folder.as_deref(), &no_secrets);
    match launch.map(|launch| launch.target) {
        Ok(Target::Process(process)) => Some(Ok(process.program)),
        Err(ResolveError::MissingProgram { program }) => Some(Err(program)),
        _ => None,
    }
}

/// For an unknown program or system, the entry has to be given another command.
pub fn install(context: &Context, program: &str) -> String {
    let has_manager = [
        Path::new("/usr/bin/apt").exists(),
        cfg!(target_os = "macos"),
        cfg!(windows),
    ];
    let manager = has_manager.iter().rposition(|it| *it);
    match (INSTALLS.iter().find(|(names, _)| names.contains(&program))).zip(manager) {
        Some(((_, commands), manager)) => commands[manager].to_owned(),
        None => edit_command(context.file.path()),
    }
}
