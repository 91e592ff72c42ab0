//! A scratch home folder, and the processes that live in it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::read_lossy;
use crate::{Output, Process, binary, procfs, wait_for};

const OUTPUT_FOLDER: &str = "output";
pub(crate) const MOCK_FOLDER: &str = "mocks";

/// One user's machine. Dropping it ends every process started in it, grandchildren included,
/// and in a failing test prints what they wrote to standard error.
pub struct Home {
    folder: TempDir,
    env: Vec<(String, String)>,
    started: AtomicUsize,
    /// Engines keep these outside the home.
    sockets: Mutex<Vec<PathBuf>>,
}

impl Default for Home {
    fn default() -> Self {
        Self::new()
    }
}

impl Home {
    /// A home whose router.json has no backends and the encoder off.
    pub fn new() -> Self {
        let folder = match cfg!(windows) {
            // There a home bears its user's name.
            true => TempDir::with_prefix("Zoë O'Neil "),
            false => TempDir::with_prefix_in("home-", std::env::temp_dir().canonicalize().unwrap()),
        };
        let home = Self {
            folder: folder.unwrap(),
            env: Vec::new(),
            started: AtomicUsize::new(0),
            sockets: Mutex::default(),
        };
        home.make_folder(OUTPUT_FOLDER);
        home.make_folder(MOCK_FOLDER);
        home.configure(json!({}));
        home
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn make_folder(&self, relative: impl AsRef<Path>) -> PathBuf {
        let path = self.path().join(relative);
        fs::create_dir_all(&path).unwrap();
        path
    }

    /// Writes a file in place, making its folders.
    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(relative);
        self.make_folder(path.parent().unwrap());
        fs::write(&path, content).unwrap();
        path
    }

    #[track_caller]
    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path().join(relative)).unwrap()
    }

    #[track_caller]
    pub fn read_json(&self, relative: impl AsRef<Path>) -> Value {
        serde_json::from_str(&self.read(relative)).unwrap()
    }

    /// Adds a variable to the environment of everything started from now on.
    pub fn set_env(&mut self, name: &str, value: impl Into<String>) {
        self.env.push((name.to_owned(), value.into()));
    }

    /// Variables that keep the router away from the developer's keyring and from the network.
    pub(crate) fn fences(&self) -> [(&'static str, String); 2] {
        [
            ("DBUS_SESSION_BUS_ADDRESS", self.bus_address()),
            ("HF_HUB_OFFLINE", "1".to_owned()),
        ]
    }

    /// The variables that lead a program to this home.
    fn own_folders(&self) -> Vec<(&'static str, PathBuf)> {
        if !cfg!(windows) {
            return vec![("HOME", self.path().to_owned())];
        }
        vec![
            ("USERPROFILE", self.path().to_owned()),
            ("APPDATA", self.make_folder(r"AppData\Roaming")),
            ("LOCALAPPDATA", self.make_folder(r"AppData\Local")),
            ("TEMP", self.make_folder(r"AppData\Local\Temp")),
            ("SYSTEMROOT", std::env::var_os("SYSTEMROOT").unwrap().into()),
        ]
    }

    /// A command with the bare environment that hosts give a server, to be run in this home.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(self.own_folders())
            .env("PATH", std::env::var_os("PATH").unwrap())
            .envs(self.fences())
            .envs(self.env.iter().cloned())
            .current_dir(self.path())
            .stdin(Stdio::null());
        command
    }

    /// The `mcp-router` command with these arguments. It finds this home's router.json by itself.
    pub fn router(&self, args: &[&str]) -> Command {
        let mut command = self.command(binary("mcp-router"));
        command.args(args);
        command
    }

    /// Starts a command in the background.
    #[track_caller]
    pub fn spawn(&self, command: &mut Command) -> Process {
        let log = self.next_log(command);
        command.stdout(File::create(log.with_extension("stdout")).unwrap());
        Process::start(command, log)
    }

    /// Starts a command with pipes for its standard input and output.
    #[track_caller]
    pub fn spawn_piped(&self, command: &mut Command) -> (Process, ChildStdin, ChildStdout) {
        let log = self.next_log(command);
        let mut process = Process::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()), log);
        let (input, output) = (process.child.stdin.take(), process.child.stdout.take());
        (process, input.unwrap(), output.unwrap())
    }

    /// Runs any command to its end, with `input` as its standard input.
    #[track_caller]
    pub fn finish(&self, command: &mut Command, input: impl AsRef<[u8]>) -> Output {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        file.rewind().unwrap();
        let mut process = self.spawn(command.stdin(file));
        Output {
            code: process.wait().code(),
            stdout: process.stdout(),
            stderr: process.stderr(),
        }
    }

    /// Runs `mcp-router` with these arguments to its end.
    #[track_caller]
    pub fn run(&self, args: &[&str]) -> Output {
        self.run_with_input(args, "")
    }

    #[track_caller]
    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Output {
        self.finish(&mut self.router(args), input)
    }

    /// Starts `mcp-router serve`, and waits until hosts can attach.
    #[track_caller]
    pub fn serve(&self) -> Process {
        self.start_engine(&mut self.router(&["serve"]))
    }

    /// Starts a command that runs a shared engine, and waits until hosts can attach.
    #[track_caller]
    pub fn start_engine(&self, command: &mut Command) -> Process {
        let engine = self.spawn(command);
        let socket = wait_for("the engine listens", || {
            assert!(engine.is_running(), "the engine ended: {}", engine.stderr());
            #[cfg(unix)]
            let socket = procfs::listening_socket(engine.pid());
            #[cfg(windows)]
            let socket = procfs::pipe_address(self.path());
            socket
        });
        self.sockets.lock().unwrap().push(socket);
        engine
    }

    /// Every live process that was started in this home, directly or not.
    #[cfg(unix)]
    pub fn processes(&self) -> Vec<u32> {
        procfs::living_in(self.path())
    }

    /// The files that hold `token`: anything under this home, and the output of everything run in
    /// it. What mock servers recorded and the protocol messages to a host are left out.
    pub fn files_containing(&self, token: &str) -> Vec<PathBuf> {
        let mut files = files_under(self.path());
        files.retain(|file| {
            !file.starts_with(self.path().join(MOCK_FOLDER)) && read_lossy(file).contains(token)
        });
        files
    }

    fn next_log(&self, command: &Command) -> PathBuf {
        let number = self.started.fetch_add(1, Ordering::Relaxed);
        let program = Path::new(command.get_program())
            .file_stem()
            .unwrap()
            .display();
        self.path()
            .join(OUTPUT_FOLDER)
            .join(format!("{number:03}-{program}"))
    }

    fn print_errors(&self) {
        for file in files_under(&self.path().join(OUTPUT_FOLDER)) {
            let text = read_lossy(&file);
            if file.extension() == Some("stderr".as_ref()) && !text.is_empty() {
                let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(3000))..];
                eprintln!("--- {}\n{tail}", file.file_name().unwrap().display());
            }
        }
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.print_errors();
        }
        // Several rounds, because an engine may restart a backend while it is being ended.
        #[cfg(unix)]
        for _ in 0..100 {
            let left = self.processes();
            if left.is_empty() {
                break;
            }
            left.into_iter()
                .for_each(|pid| procfs::signal(pid, crate::Signal::KILL));
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        for socket in self.sockets.get_mut().unwrap() {
            let _ = fs::remove_file(socket.with_extension("lock"));
            let _ = fs::remove_file(socket);
        }
    }
}

/// Every regular file below `folder`, sorted.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => files.extend(files_under(&entry.path())),
            Ok(kind) if kind.is_file() => files.push(entry.path()),
            _ => {}
        }
    }
    files.sort();
    files
}
