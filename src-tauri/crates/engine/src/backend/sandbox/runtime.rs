//! Finds the software that a server needs in order to run: the system's, and its own wherever that is.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use mcp_router_config::{Environment, Process};

use super::grants::Grants;

#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/etc", "/lib", "/lib32", "/lib64", "/opt", "/sbin", "/sys", "/usr",
    "/gnu/store", "/home/linuxbrew/.linuxbrew", "/nix/store", "/run/current-system", "/snap",
];
#[rustfmt::skip]
const MACOS_SYSTEM: &[&str] = &[
    "/Applications", "/Library/Apple", "/Library/Developer", "/Library/Frameworks", "/Library/Java",
    // Not all of /System, since /System/Volumes/Data is a second way to every file.
    "/System/Cryptexes", "/System/Library", "/System/Volumes/Preboot", "/var/db/timezone", "/var/select",
];
/// Under the home folder. Their launchers choose a version as they run, so no link leads to it.
#[rustfmt::skip]
const VERSION_MANAGERS: &[&str] = &[
    ".asdf", ".local/share/mise", ".nodenv", ".pyenv", ".rbenv", ".tool-versions", ".volta", UV_PYTHONS,
];
pub(super) const UV_PYTHONS: &str = ".local/share/uv/python";
/// Beside `shims`, one of these gives away a version manager that is somewhere else.
const VERSION_FOLDERS: [&str; 2] = ["installs", "versions"];
/// Beside `bin`. Not `share` or `etc`, which in a prefix such as ~/.local hold the user's data.
#[rustfmt::skip]
const INSTALLATION: &[&str] = &["bin", "include", "lib", "lib64", "libexec", "pyvenv.cfg", "ssl"];
/// What runners and servers commonly start in turn.
const COMPANIONS: [&str; 4] = ["git", "node", "python3", "uv"];
const SCRIPT_ENDINGS: [&str; 8] = ["cjs", "jar", "js", "mjs", "py", "rb", "sh", "ts"];
const INTERPRETERS: [&str; 7] = ["bash", "bun", "java", "node", "python", "ruby", "sh"];
#[rustfmt::skip]
const CERTIFICATES: [&str; 4] = ["NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "SSL_CERT_DIR", "SSL_CERT_FILE"];
/// A launcher, its interpreter, and the one behind a virtual environment's.
const MAX_DEPTH: usize = 3;

pub(super) fn grant(grants: &mut Grants, process: &Process, environment: &Environment) {
    let home = environment.home();
    let macos = MACOS_SYSTEM.iter().filter(|_| cfg!(target_os = "macos"));
    let system = SYSTEM.iter().chain(macos).map(PathBuf::from);
    let managers = VERSION_MANAGERS.iter().map(|folder| home.join(folder));
    // The router's own values, since a server may be able to write its `envFile`.
    let certificates = CERTIFICATES.iter().filter_map(|name| environment.get(name));
    for path in system
        .chain(managers)
        .chain(certificates.map(PathBuf::from))
    {
        grants.add_software(&path);
    }
    if grants.network {
        grant_resolver(grants);
    }
    let mut finder = Finder {
        home: crate::config_path::real_path(home),
        grants,
        process,
    };
    finder.program(&process.program, MAX_DEPTH);
    for name in COMPANIONS {
        finder.program_named(name, MAX_DEPTH);
    }
    finder.script();
}

/// The file is often a link into /run, and is replaced there whenever the network changes.
fn grant_resolver(grants: &mut Grants) {
    let file = Path::new("/etc/resolv.conf");
    grants.add_software(file);
    if let Some(folder) = file.canonicalize().ok().as_deref().and_then(Path::parent)
        && folder.parent().is_some_and(|it| it.starts_with("/run"))
    {
        grants.add_software(folder);
    }
}

struct Finder<'a> {
    grants: &'a mut Grants,
    process: &'a Process,
    home: PathBuf,
}

impl Finder<'_> {
    fn program_named(&mut self, name: &str, depth: usize) {
        if let Ok(path) = which::which_in(name, self.process.env.get("PATH"), &self.process.cwd) {
            self.program(&path, depth);
        }
    }

    fn program(&mut self, path: &Path, depth: usize) {
        let Some(followed) = self.grants.follow_trusted(path).filter(|_| depth > 0) else {
            return;
        };
        self.file_with_its_packages(path, &followed.real);
        // A virtual environment's interpreter is a link to another installation, and needs both.
        let links = followed.links.iter().map(|(link, _)| link);
        for place in links.chain([&followed.real]) {
            self.installation_of(place);
        }
        match interpreter_of(&followed.real) {
            Some(name) if !name.contains('/') => self.program_named(&name, depth - 1),
            Some(path) => self.program(Path::new(&path), depth - 1),
            None => {}
        }
    }

    fn installation_of(&mut self, program: &Path) {
        let prefix = program.ancestors().nth(2).filter(|it| *it != self.home);
        let (Some(folder), Some(prefix)) = (program.parent(), prefix) else {
            return;
        };
        if folder.ends_with("shims") && VERSION_FOLDERS.iter().any(|it| prefix.join(it).is_dir()) {
            self.grants.add_software(prefix);
        } else if folder.ends_with("bin") && prefix.join("lib").is_dir() {
            for part in INSTALLATION {
                self.grants.add_software(&prefix.join(part));
            }
        }
    }

    /// The `server.js` of `node server.js`.
    fn script(&mut self) {
        let name = self.process.program.file_name().unwrap_or_default();
        let name = name.to_string_lossy();
        let language = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let first = self.process.args.iter().find(|arg| !arg.starts_with('-'));
        let is_script = |path: &PathBuf| {
            let ending = path.extension().unwrap_or_default();
            INTERPRETERS.contains(&language) && SCRIPT_ENDINGS.iter().any(|it| ending == *it)
        };
        if let Some(path) = first
            .map(|arg| self.process.cwd.join(arg))
            .filter(is_script)
            && let Some(followed) = self.grants.follow_trusted(&path)
            && followed.real.is_file()
            && is_script(&followed.real)
        {
            self.file_with_its_packages(&path, &followed.real);
        }
    }

    fn file_with_its_packages(&mut self, path: &Path, real: &Path) {
        self.grants.add_software(path);
        let packages = real.ancestors().filter(|it| it.ends_with("node_modules"));
        if let Some(outermost) = packages.last() {
            self.grants.add_software(outermost);
        }
    }
}

/// What a script's first line names: a path, or the name that it gives to `env`.
fn interpreter_of(script: &Path) -> Option<String> {
    let mut start = [0; 256];
    fs::metadata(script).ok().filter(fs::Metadata::is_file)?;
    let length = File::open(script).ok()?.read(&mut start).ok()?;
    let text = String::from_utf8_lossy(start[..length].strip_prefix(b"#!")?);
    let mut words = text.lines().next()?.split_whitespace();
    let is_interpreter = |word: &&str| !word.ends_with("/env") && !word.starts_with('-');
    words.find(is_interpreter).map(str::to_owned)
}
