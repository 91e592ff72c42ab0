//! A backend's process, and with it everything that it starts.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod tree;

use std::io;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use mcp_router_config::Process;
use tokio::process::Command;
use tokio::time::{sleep, timeout};
use tokio_util::io::InspectReader;
use tokio_util::task::AbortOnDropHandle;

use super::log::Log;
use super::pace::OutputCount;
use crate::BackendError;
use crate::wire::{self, Garbage, Link};
use tree::Tree;

/// For what a process wrote just before it exited to be read.
const LAST_OUTPUT: Duration = Duration::from_millis(200);

pub(super) struct Child {
    tree: Tree,
    stderr: AbortOnDropHandle<()>,
    /// Aborted with the child, as a server that has stopped reading blocks it for ever.
    _writer: AbortOnDropHandle<()>,
}

impl Child {
    pub fn spawn(
        process: &Process,
        log: &Arc<Log>,
        output: OutputCount,
    ) -> Result<(Link, Self), BackendError> {
        let refused = |error: io::Error| {
            let (program, folder) = (process.program.display(), process.cwd.display());
            BackendError::new(
                "spawn_failed",
                format!("cannot start {program} in {folder}: {error}"),
            )
        };
        let mut command = Command::new(&process.program);
        command
            .args(&process.args)
            .env_clear()
            .envs(&process.env)
            .current_dir(&process.cwd);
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
                stderr,
                _writer: AbortOnDropHandle::new(writer),
            },
        ))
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
    }
}
