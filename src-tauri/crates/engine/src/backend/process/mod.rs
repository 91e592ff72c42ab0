//! A backend's process, and with it everything that it starts.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod tree;

use std::io;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use mcp_router_config::Process;
use tempfile::TempDir;
use tokio::process::Command;
use tokio::time::{sleep, timeout};
use tokio_util::io::InspectReader;
use tokio_util::task::AbortOnDropHandle;

use super::log::Log;
use super::pace::OutputCount;
use super::sandbox::hint;
use crate::BackendError;
use crate::wire::{self, Garbage, Link};
use tree::Tree;

/// For what a process wrote just before it exited to be read.
const LAST_OUTPUT: Duration = Duration::from_millis(200);

/// A process, and the command that starts it.
pub(super) struct Start {
    pub process: Process,
    pub command: Command,
    /// The temporary folder of a sandboxed process.
    pub sandbox_scratch: Option<TempDir>,
}

impl Start {
    pub fn of(process: Process) -> Self {
        let mut command = command_in(&process.program, &process);
        command.args(&process.args);
        Self {
            process,
            command,
            sandbox_scratch: None,
        }
    }
}

/// A command for `program`, in the folder and with exactly the variables of `process`.
pub(super) fn command_in(program: &Path, process: &Process) -> Command {
    let mut command = Command::new(program);
    (command.env_clear().envs(&process.env)).current_dir(&process.cwd);
    command
}

pub(super) struct Child {
    tree: Tree,
    sandbox_scratch: Option<TempDir>,
    stderr: AbortOnDropHandle<()>,
    /// Aborted with the child, as a server that has stopped reading blocks it for ever.
    _writer: AbortOnDropHandle<()>,
}

impl Child {
    pub fn spawn(
        start: Start,
        log: &Arc<Log>,
        output: OutputCount,
    ) -> Result<(Link, Self), BackendError> {
        let Start {
            process,
            mut command,
            sandbox_scratch,
        } = start;
        let refused = |error: io::Error| {
            let (program, folder) = (process.program.display(), process.cwd.display());
            let message = format!("cannot start {program} in {folder}: {error}");
            let mut error = BackendError::new("spawn_failed", message);
            if sandbox_scratch.is_some() {
                hint::explain(&mut error);
            }
            error
        };
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut tree = Tree::spawn(command).map_err(refused)?;
        let (stdin, stdout, stderr) = tree.take_pipes().expect("all three streams are piped");
        log.begin_run();
        let noise = log.clone();
        let (link, writer) = wire::over_lines(
            InspectReader::new(stdout, move |read| output.add(read.len())),
            stdin,
            Garbage::Report(Box::new(move |line| noise.push(line))),
        );
        let stderr = AbortOnDropHandle::new(tokio::spawn(log.clone().collect(stderr)));
        Ok((
            link,
            Self {
                tree,
                sandbox_scratch,
                stderr,
                _writer: AbortOnDropHandle::new(writer),
            },
        ))
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandbox_scratch.is_some()
    }

    /// For a process that is no server. An error says what became of it.
    pub async fn run_to_end(mut self, link: Link) -> Result<(), String> {
        let Link {
            outgoing,
            mut incoming,
        } = link;
        drop(outgoing);
        let drain = async move { while incoming.recv().await.is_some() {} };
        let _draining = AbortOnDropHandle::new(tokio::spawn(drain));
        let outcome = match self.tree.wait().await {
            Ok(status) if status.success() => Ok(()),
            _ => Err(self.fate().await),
        };
        self.stop().await;
        outcome
    }

    /// A process whose input is closed is as good as gone.
    pub async fn exited(&mut self, input_closed: impl Future<Output = ()>) {
        tokio::select! {
            _ = self.tree.wait() => {}
            () = input_closed => {}
        }
        sleep(LAST_OUTPUT).await;
    }

    /// What became of a process whose output has ended.
    pub async fn fate(&mut self) -> String {
        let status = timeout(LAST_OUTPUT, self.tree.wait()).await;
        let _ = timeout(LAST_OUTPUT, &mut self.stderr).await;
        match status {
            Ok(Ok(status)) => format!("its process ended ({status})"),
            _ => "it closed its standard input or output".to_owned(),
        }
    }

    /// Its input must be closed first: that asks it to exit.
    pub async fn stop(self) {
        self.tree.end().await;
        if let Some(scratch) = self.sandbox_scratch {
            let _ = tokio::task::spawn_blocking(move || drop(scratch)).await;
        }
    }
}
