//! Ends a process tree on Unix, even when the router itself is killed.
//!
//! Each tree has a watchdog: a shell that waits for the end of a pipe which only the router holds.

use std::io::{self, PipeWriter, Write};
use std::process::{ExitStatus, Stdio};

use parking_lot::Mutex;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};

use crate::limits::open_files;

/// Descendants inherit it, so it gives away those that left the process group.
const MARK_VARIABLE: &str = "MCP_ROUTER_TREE";

/// On macOS a new pipe is inheritable for a moment, and a server that got another's would keep it open.
static SPAWNING: Mutex<()> = Mutex::new(());

pub(super) struct Tree {
    root: Child,
    watchdog: Child,
    lifeline: PipeWriter,
}

impl Tree {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let mark = uuid::Uuid::new_v4().to_string();
        let _alone = SPAWNING.lock();
        let (watched, mut lifeline) = io::pipe()?;
        // First, and in a group of its own, so that no moment or signal leaves the tree unwatched.
        let watchdog = Command::new("/bin/sh")
            .args([
                "-c",
                include_str!("watchdog.sh"),
                "mcp-router-watchdog",
                &mark,
            ])
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .current_dir("/")
            .stdin(watched)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        open_files::restore_for(&mut command);
        let root = command.env(MARK_VARIABLE, &mark).process_group(0).spawn()?;
        if let Some(group) = root.id() {
            writeln!(lifeline, "{group}")?;
        }
        Ok(Self {
            root,
            watchdog,
            lifeline,
        })
    }

    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout, ChildStderr)> {
        Some((
            self.root.stdin.take()?,
            self.root.stdout.take()?,
            self.root.stderr.take()?,
        ))
    }

    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.root.wait().await
    }

    pub async fn end(mut self) {
        drop(self.lifeline);
        let watched = async {
            let _ = self.watchdog.wait().await;
        };
        // The root is reaped meanwhile, or the watchdog would take its zombie for a living process.
        let mut watched = std::pin::pin!(watched);
        tokio::select! {
            _ = self.root.wait() => watched.await,
            () = &mut watched => drop(self.root.kill().await),
        }
    }
}
