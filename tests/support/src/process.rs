//! A child process whose output is kept in files, and which ends when it is dropped.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};

#[cfg(unix)]
use rustix::process::Signal;
use serde_json::Value;

use crate::{procfs, wait_for};

/// The path of one of the workspace's binaries, beside the running test or tool.
#[track_caller]
pub fn binary(name: &str) -> PathBuf {
    let mut folder = std::env::current_exe().unwrap();
    folder.pop();
    if folder.ends_with("deps") || folder.ends_with("examples") {
        folder.pop();
    }
    let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let example = folder.join("examples").join(&name);
    let path = if example.exists() {
        example
    } else {
        folder.join(name)
    };
    assert!(
        path.exists(),
        "{} is missing: run `cargo build --workspace --bins --examples` first",
        path.display()
    );
    path
}

/// A port of 127.0.0.1 for a process to listen on.
pub fn free_port() -> u16 {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
}

/// A process started by [`Home::spawn`](crate::Home::spawn).
pub struct Process {
    pub(crate) child: Child,
    log: PathBuf,
}

impl Process {
    #[track_caller]
    pub(crate) fn start(command: &mut Command, log: PathBuf) -> Self {
        match command
            .stderr(File::create(log.with_extension("stderr")).unwrap())
            .spawn()
        {
            Ok(child) => Self { child, log },
            Err(error) => panic!("cannot start {:?}: {error}", command.get_program()),
        }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn is_running(&self) -> bool {
        procfs::is_alive(self.pid())
    }

    /// Its standard output so far.
    pub fn stdout(&self) -> String {
        read_lossy(&self.log.with_extension("stdout"))
    }

    /// Its standard error so far.
    pub fn stderr(&self) -> String {
        read_lossy(&self.log.with_extension("stderr"))
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: Signal) {
        procfs::signal(self.pid(), signal);
    }

    /// Ends it with SIGKILL, and waits until it is gone.
    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// Asks it to end with SIGTERM, and waits until it has.
    #[cfg(unix)]
    #[track_caller]
    pub fn terminate(&mut self) -> ExitStatus {
        self.signal(Signal::TERM);
        self.wait()
    }

    /// Waits until it ends by itself.
    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        wait_for("the process ends", || self.child.try_wait().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// What a finished command left behind.
#[derive(Debug)]
pub struct Output {
    /// The exit status; `None` after a signal.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Panics unless the exit status was 0.
    #[track_caller]
    pub fn success(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    /// Standard output as one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("not JSON ({error}): {self:#?}"),
        }
    }

    /// Standard output, then standard error.
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

pub(crate) fn read_lossy(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}
