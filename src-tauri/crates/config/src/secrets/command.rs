//! Secrets that a password manager's command prints. No shell runs it, and nothing is stored.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use secrecy::SecretString;

use super::fault::failed;
use crate::launch::{expand_tilde, find_program};
use crate::model::secret_store::NAME_MARK;
use crate::{Environment, KeyringError, MAX_SECRET_BYTES, Redactor};

/// The user may have to unlock the password manager.
const TIMEOUT: Duration = Duration::from_secs(30);
/// After a time-out, other requests fail at once for this long, and do not each wait for theirs.
const REST: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(5);
/// In their entries the first line is the password, and the others are notes.
const PASS_AND_ITS_KIN: [&str; 3] = ["pass", "gopass", "passage"];

pub(super) struct SecretCommand {
    /// The program, and at least one argument.
    words: Vec<String>,
    environment: Environment,
    /// Held during a run, so that a locked manager asks once and not once a server.
    timed_out_at: Mutex<Option<Instant>>,
}

impl SecretCommand {
    pub fn new(words: &[String], environment: Environment) -> Self {
        Self {
            words: words.to_vec(),
            environment,
            timed_out_at: Mutex::default(),
        }
    }

    pub fn read_only(&self) -> KeyringError {
        failed(format!(
            "\"secretStore\" is a command, so it is read-only and holds no sign-ins; change secrets in {} itself, or keep them in a file: mcp-router secret use-file",
            self.words[0]
        ))
    }

    /// A command's status does not tell a missing secret from a locked store, so both are errors.
    pub fn get(&self, name: &str) -> Result<SecretString, KeyringError> {
        let words: Vec<_> = (self.words.iter().map(|word| word.replace(NAME_MARK, name))).collect();
        let refusal = |cause: &str| {
            let line = words.join(" ");
            failed(format!("cannot get the secret {name}: `{line}` {cause}"))
        };
        if name.starts_with('-') || name.split('/').any(|part| part == "..") {
            return Err(refusal(
                "is not run for a name that starts with - or has .. in its path",
            ));
        }
        let output = self.run_in_turn(&words).map_err(|it| refusal(&it))?;
        if output.stdout.len() > MAX_SECRET_BYTES {
            return Err(refusal("printed more than the limit of 64 KiB"));
        }
        if !output.status.success() {
            return Err(refusal(&complaint(&output)));
        }
        let text = str::from_utf8(&output.stdout);
        let text = text.map_err(|_| refusal("printed something that is not UTF-8 text"))?;
        match value_in(text, &self.words) {
            "" => Err(refusal("printed no value")),
            value => Ok(value.into()),
        }
    }

    fn run_in_turn(&self, words: &[String]) -> Result<Output, String> {
        let mut timed_out_at = self.timed_out_at.lock();
        if timed_out_at.is_none_or(|at| at.elapsed() > REST) {
            match self.run(words) {
                Ok(Some(output)) => return Ok(output),
                Ok(None) => *timed_out_at = Some(Instant::now()),
                Err(error) => return Err(format!("cannot be run: {error}")),
            }
        }
        Err(format!(
            "gave no answer within {TIMEOUT:?}; unlock the password manager, and try again"
        ))
    }

    /// `None` after the time-out.
    fn run(&self, words: &[String]) -> io::Result<Option<Output>> {
        let home = self.environment.home();
        let program = expand_tilde(Path::new(&words[0]), home);
        let program =
            find_program(&program, self.environment.get("PATH"), home).ok_or_else(|| {
                io::Error::other("its program was not found; install it, or give its full path")
            })?;
        let mut command = Command::new(program);
        // CREATE_NO_WINDOW, or under the tray app each secret would open a console.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        let mut child = command
            .args(&words[1..])
            .env_clear()
            .envs(self.environment.variables())
            .current_dir(home)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let (stdout, stderr) = (collect(child.stdout.take()), collect(child.stderr.take()));
        let deadline = Instant::now() + TIMEOUT;
        while Instant::now() < deadline {
            if let Some(status) = child.try_wait()? {
                // An agent that it started may hold a pipe open, and only a failure needs stderr.
                let patience = deadline.saturating_duration_since(Instant::now());
                let stderr = (!status.success()).then(|| stderr.recv_timeout(REST).ok());
                return Ok(stdout.recv_timeout(patience).ok().map(|stdout| Output {
                    status,
                    stdout,
                    stderr: stderr.flatten().unwrap_or_default(),
                }));
            }
            thread::sleep(LOOK_EVERY);
        }
        child.kill().and_then(|()| child.wait()).map(|_| None)
    }
}

/// Stops reading past the limit, which closes the pipe and so ends an endless writer.
fn collect(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let read = pipe?
            .take(MAX_SECRET_BYTES as u64 + 1)
            .read_to_end(&mut bytes);
        sender.send(read.map(|_| bytes).unwrap_or_default()).ok()
    });
    receiver
}

fn complaint(output: &Output) -> String {
    let redactor = Redactor::default();
    (String::from_utf8_lossy(&output.stdout).lines()).for_each(|line| redactor.add(line));
    let errors = String::from_utf8_lossy(&output.stderr);
    match errors.trim().lines().next_back() {
        Some(last_line) => format!("failed: {:.200}", redactor.mask(last_line)),
        None => format!("failed ({})", output.status),
    }
}

fn value_in<'a>(printed: &'a str, words: &[String]) -> &'a str {
    let text = printed.trim_start_matches('\u{feff}');
    let is_pass = |word: &String| {
        let program = Path::new(word).file_stem().unwrap_or_default();
        PASS_AND_ITS_KIN.iter().any(|name| program == *name)
    };
    let is_document = text.starts_with("-----BEGIN") || text.starts_with('{');
    match words.iter().any(is_pass) && !is_document {
        true => text.lines().next().unwrap_or_default(),
        false => text.trim_end_matches(['\r', '\n']),
    }
}
