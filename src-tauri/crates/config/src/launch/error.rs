//! Why an entry cannot be started as things stand.

use crate::KeyringError;
use crate::model::address::missing_scheme;

/// The messages quote the entry as it is written, never what a variable expanded to.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ResolveError {
    #[error("the program \"{program}\" was not found; {}", next_step(program))]
    MissingProgram { program: String },
    #[error(
        "the secret {name} is not in the keyring; set it in the window, or run: mcp-router secret set {name}"
    )]
    MissingSecret { name: String },
    #[error(transparent)]
    Keyring(#[from] KeyringError),
    #[error(
        "the environment variable {name} is not set; export it in your shell's profile and start the router again, or use ${{keyring:{name}}}"
    )]
    MissingVariable { name: String },
    #[error("it uses ${{workspaceFolder}}, and no folder is open; open one in the host")]
    NeedsWorkspace,
    #[error("its \"cwd\", {cwd}, is not a folder; create it or correct the entry")]
    MissingFolder { cwd: String },
    #[error("cannot read its \"envFile\", {path}: {reason}")]
    EnvFile { path: String, reason: String },
    #[error("its \"command\" names no program, or has a quote that is never closed")]
    BadCommand,
    #[error("its \"url\" is not an http:// or https:// address once its variables are filled in")]
    BadUrl,
}

impl ResolveError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::MissingProgram { .. } => "missing_program",
            Self::MissingSecret { .. } => "missing_secret",
            Self::Keyring(error) => error.code(),
            Self::MissingVariable { .. } => "missing_variable",
            Self::NeedsWorkspace => "needs_workspace",
            Self::MissingFolder { .. } => "missing_folder",
            Self::EnvFile { .. } => "bad_env_file",
            Self::BadCommand => "bad_command",
            Self::BadUrl => "bad_url",
        }
    }

    /// The name of the secret that the user has to set, if that is the cure.
    pub fn missing_secret(&self) -> Option<&str> {
        match self {
            Self::MissingSecret { name } => Some(name),
            _ => None,
        }
    }
}

fn next_step(program: &str) -> &'static str {
    match program.trim_end_matches(".cmd").trim_end_matches(".exe") {
        "npx" | "npm" | "node" => {
            "install Node.js from https://nodejs.org, then restart the server"
        }
        "uvx" | "uv" => "install uv from https://docs.astral.sh/uv, then restart the server",
        "docker" => {
            "install Docker from https://docs.docker.com/get-docker, then restart the server"
        }
        text if text.contains("://") || missing_scheme(text).is_some() => {
            "it looks like an address, which belongs in \"url\" and starts with http:// or https://"
        }
        path if path.contains(['/', '\\']) => "check that the file exists and may be executed",
        _ => "install it, or give its full path in \"command\"",
    }
}
