//! Ends a process tree on Windows: a Job Object kills it when its handle closes, as it does if the router dies.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};

/// Or each server that the tray app starts would open a console.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;
/// For a server to exit by itself once its input is closed.
const GRACE: Duration = Duration::from_secs(2);

pub(super) struct Tree(Box<dyn ChildWrapper>);

impl Tree {
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        command
            .wrap(CreationFlags(CREATE_NO_WINDOW))
            .wrap(KillOnDrop)
            .wrap(JobObject);
        command.spawn().map(Self)
    }

    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout, ChildStderr)> {
        Some((
            self.0.stdin().take()?,
            self.0.stdout().take()?,
            self.0.stderr().take()?,
        ))
    }

    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.inner_mut().wait().await
    }

    pub async fn end(mut self) {
        let _ = tokio::time::timeout(GRACE, self.wait()).await;
        let _ = self.0.start_kill();
    }
}
