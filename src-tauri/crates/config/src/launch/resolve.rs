//! Working out exactly what to start, or connect to, for a backend.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use secrecy::SecretString;

use super::command_line::{CommandLine, names_passed_on};
use super::environment::fold_case;
use super::variables::Expander;
use super::{env_file, expand_tilde};
use crate::secrets::{secrets_in_args, secrets_in_value};
use crate::{Auth, Backend, Environment, Keyring, RemoteKind, ResolveError, Transport};

/// Searched when the host passed no `PATH` at all.
const FALLBACK_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// Hosts strip `PATHEXT`, without which `npx` would not lead to `npx.cmd`.
const PROGRAM_SUFFIXES: &[&str] = if cfg!(windows) {
    &["", ".exe", ".cmd", ".bat"]
} else {
    &[""]
};

/// A backend with every variable filled in. `Debug` shows none of the values.
#[derive(Clone, Debug)]
pub struct Launch {
    pub target: Target,
    /// What must be masked in this backend's output: keyring values, and whatever looks like a token.
    pub secrets: Vec<SecretString>,
}

#[derive(Clone, Debug)]
pub enum Target {
    Process(Process),
    Remote(Remote),
}

#[derive(Clone)]
pub struct Process {
    pub program: PathBuf,
    pub args: Vec<String>,
    /// The child's whole environment: it must inherit nothing else.
    pub env: BTreeMap<String, String>,
    pub cwd: PathBuf,
}

#[derive(Clone)]
pub struct Remote {
    pub kind: RemoteKind,
    pub url: String,
    pub headers: BTreeMap<String, String>,
    pub auth: Option<Auth>,
}

impl fmt::Debug for Process {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Process")
            .field("program", &self.program)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote")
            .field("kind", &self.kind)
            .finish_non_exhaustive()
    }
}

impl Backend {
    /// Expands the entry and finds its program. Blocks on the keyring and the disk.
    pub fn resolve(
        &self,
        environment: &Environment,
        workspace: Option<&Path>,
        keyring: &Keyring,
    ) -> Result<Launch, ResolveError> {
        self.expand_with(Expander::new(environment, workspace, Some(keyring)))
    }

    pub(super) fn expand_with(&self, mut expander: Expander) -> Result<Launch, ResolveError> {
        let target = match &self.transport {
            Transport::Stdio {
                command,
                args,
                env,
                env_file,
                cwd,
            } => {
                let cwd = expander.working_folder(cwd.as_deref())?;
                let mut own = expander.env_file(env_file.as_deref(), &cwd)?;
                for (name, value) in env {
                    if !expander.leaves_out(value) {
                        own.push((name.clone(), expander.expand(value)?));
                    }
                }
                Target::Process(expander.process(command, args, own, cwd)?)
            }
            Transport::Remote {
                kind,
                url,
                headers,
                auth,
            } => Target::Remote(expander.remote(*kind, url, headers, auth.clone())?),
        };
        Ok(Launch {
            target,
            secrets: expander.secrets,
        })
    }
}

/// The file that a command's first word stands for.
pub(crate) fn find_program(program: &Path, path: Option<&str>, cwd: &Path) -> Option<PathBuf> {
    PROGRAM_SUFFIXES.iter().find_map(|suffix| {
        let mut name = program.as_os_str().to_owned();
        name.push(suffix);
        which::which_in(name, path, cwd).ok()
    })
}

impl Expander<'_> {
    fn path(&mut self, text: &str) -> Result<PathBuf, ResolveError> {
        Ok(expand_tilde(
            Path::new(&self.expand(text)?),
            self.environment.home(),
        ))
    }

    fn note_secrets(&mut self, name: &str, value: &str) {
        let found = secrets_in_value(name, value).into_iter();
        self.secrets.extend(found.map(|range| value[range].into()));
    }

    fn working_folder(&mut self, cwd: Option<&str>) -> Result<PathBuf, ResolveError> {
        let home = self.environment.home();
        let (folder, cwd) = match (cwd, self.start_folder) {
            (Some(cwd), start) => (start.unwrap_or(home).join(self.path(cwd)?), cwd.to_owned()),
            (None, Some(start)) => (start.to_owned(), start.display().to_string()),
            (None, None) if home.is_dir() => return Ok(home.to_owned()),
            (None, None) => return Ok(std::env::temp_dir()),
        };
        folder
            .is_dir()
            .then_some(folder)
            .ok_or(ResolveError::MissingFolder { cwd })
    }

    fn env_file(
        &mut self,
        file: Option<&str>,
        cwd: &Path,
    ) -> Result<Vec<(String, String)>, ResolveError> {
        let Some(file) = file else {
            return Ok(Vec::new());
        };
        let path = cwd.join(self.path(file)?);
        env_file::read(&path).map_err(|reason| {
            let shown = if file.contains("${keyring:") {
                file.to_owned()
            } else {
                path.display().to_string()
            };
            ResolveError::EnvFile {
                path: shown,
                reason,
            }
        })
    }

    fn process(
        &mut self,
        command: &str,
        args: &[String],
        mut own: Vec<(String, String)>,
        cwd: PathBuf,
    ) -> Result<Process, ResolveError> {
        let own_path = own.iter().rev().find(|(name, _)| fold_case(name) == "PATH");
        let search_path = own_path
            .map(|(_, path)| path.as_str())
            .or(self.environment.get("PATH"));
        let search_path = search_path.unwrap_or(FALLBACK_PATH).to_owned();
        let find = |program: PathBuf| find_program(&program, Some(&search_path), &cwd);

        let mut all_args = Vec::new();
        let program = match find(self.path(command)?) {
            Some(program) => program,
            None => {
                // Splitting comes before expanding, so that a value with spaces stays one word.
                let line = CommandLine::split(command).ok_or(ResolveError::BadCommand)?;
                for (name, value) in line.env {
                    if !self.leaves_out(&value) {
                        own.push((name, self.expand(&value)?));
                    }
                }
                for word in line.args {
                    let from_home = word == "~" || word.starts_with("~/");
                    all_args.push(self.expand(&if from_home {
                        word.replacen('~', "${userHome}", 1)
                    } else {
                        word
                    })?);
                }
                find(self.path(&line.program)?).ok_or(ResolveError::MissingProgram {
                    program: line.program,
                })?
            }
        };
        for arg in args {
            all_args.push(self.expand(arg)?);
        }
        let found = secrets_in_args(&all_args).into_iter();
        self.secrets
            .extend(found.map(|(index, range)| all_args[index][range].into()));

        let environment = self.environment.without(&self.passphrase_variables());
        let passed_on = names_passed_on(&all_args)
            .filter_map(|name| Some((name.clone(), environment.get(name)?.to_owned())));
        let given: Vec<_> = passed_on.chain(own).collect();
        let mut env = environment.inherited();
        if let Some(workspace) = self.workspace {
            env.insert(
                "WORKSPACE_FOLDER_PATHS".to_owned(),
                workspace.display().to_string(),
            );
        }
        for (name, value) in given {
            self.note_secrets(&name, &value);
            env.insert(fold_case(&name), value);
        }
        Ok(Process {
            program,
            args: all_args,
            env,
            cwd,
        })
    }

    fn remote(
        &mut self,
        kind: RemoteKind,
        url: &str,
        headers: &BTreeMap<String, String>,
        mut auth: Option<Auth>,
    ) -> Result<Remote, ResolveError> {
        let url = self.expand(url)?;
        if !url::Url::parse(&url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
            return Err(ResolveError::BadUrl);
        }
        self.note_secrets("url", &url);
        let mut headers = headers.clone();
        headers.retain(|_, value| !self.leaves_out(value));
        for (name, value) in &mut headers {
            *value = self.expand(value)?.trim().to_owned();
            self.note_secrets(name, value);
        }
        if let Some(Auth {
            client_id,
            client_secret,
            ..
        }) = &mut auth
        {
            for text in client_id.iter_mut().chain(client_secret.iter_mut()) {
                *text = self.expand(text)?;
            }
            self.secrets
                .extend(client_secret.as_deref().map(SecretString::from));
        }
        Ok(Remote {
            kind,
            url,
            headers,
            auth,
        })
    }
}
