//! Builds `ui/` with npm, in a copy under `OUT_DIR`, so that the source tree stays as it is.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const SOURCES: [&str; 9] = [
    "icons",
    "ui/src",
    "ui/index.html",
    "ui/charts.html",
    "ui/package.json",
    "ui/package-lock.json",
    "ui/svelte.config.js",
    "ui/tsconfig.json",
    "ui/vite.config.js",
];

/// Returns the folder of the built pages.
pub fn build() -> io::Result<PathBuf> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let copy = out.join("ui");
    fs::create_dir_all(&copy)?;
    if copy.join("src").exists() {
        fs::remove_dir_all(copy.join("src"))?;
    }
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        copy_tree(Path::new(source), &out.join(source))?;
    }

    let lock = fs::read(copy.join("package-lock.json"))?;
    let installed = copy.join("node_modules").join(".installed-lock");
    if !fs::read(&installed).is_ok_and(|previous| previous == lock) {
        npm(&copy, "ci --omit=dev --prefer-offline --no-audit --no-fund")?;
        fs::write(installed, lock)?;
    }
    npm(&copy, "run build")?;
    Ok(copy.join("dist"))
}

fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::write(to, fs::read(from)?);
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        copy_tree(&from.join(&name), &to.join(&name))?;
    }
    Ok(())
}

fn npm(folder: &Path, arguments: &str) -> io::Result<()> {
    let status = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdout(io::stderr())
        .status()
        .map_err(|error| {
            io::Error::other(format!(
                "npm did not start ({error}). Install Node.js 20.19 or later, \
                 or pass --no-default-features to build the router without its window."
            ))
        })?;
    if status.success() {
        Ok(())
    } else {
        Err(io::Error::other(format!(
            "`npm {arguments}` ended with {status}. It needs Node.js 20.19 or later; \
             build with -vv to see its output."
        )))
    }
}
