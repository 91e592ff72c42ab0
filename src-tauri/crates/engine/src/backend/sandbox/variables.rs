//! Points the usual tools away from the home folder, to places that they may use.

use std::path::Path;

use mcp_router_config::Process;

use super::grants::Grants;
use super::runtime::UV_PYTHONS;
use crate::config_path::real_path;

/// Each with its folder in the server's cache.
const CACHES: [(&str, &str); 5] = [
    ("XDG_CACHE_HOME", "xdg"),
    ("npm_config_cache", "npm"),
    ("UV_CACHE_DIR", "uv"),
    ("UV_TOOL_DIR", "uv-tools"),
    ("UV_PYTHON_INSTALL_DIR", "python"),
];

pub(super) fn redirect(
    process: &mut Process,
    grants: &Grants,
    home: &Path,
    cache: &Path,
    scratch: &Path,
) {
    let may_read = |path: &Path| path.exists() && grants.may_read(&real_path(path));
    for (name, folder) in CACHES {
        let chosen = process.env.get(name);
        if !chosen.is_some_and(|chosen| grants.may_write(&real_path(Path::new(chosen)))) {
            set(process, name, cache.join(folder).display());
        }
    }
    for name in ["TMPDIR", "TMP", "TEMP"] {
        set(process, name, scratch.display());
    }
    let pythons = home.join(UV_PYTHONS);
    let mut installed = pythons.read_dir().into_iter().flatten().flatten();
    if installed.any(|python| python.path().join("bin").is_dir()) {
        set(process, "UV_PYTHON_INSTALL_DIR", pythons.display());
    }
    // git gives up on a file that it can see but not read.
    let settings = [".gitconfig", ".config/git/config"].map(|file| home.join(file));
    let chosen = process.env.get("GIT_CONFIG_GLOBAL").map(Into::into);
    let readable = chosen.into_iter().chain(settings).find(|it| may_read(it));
    let settings = readable.unwrap_or_else(|| "/dev/null".into());
    set(process, "GIT_CONFIG_GLOBAL", settings.display());
    if !grants.network {
        set(process, "npm_config_offline", "true");
        set(process, "UV_OFFLINE", "1");
    }
}

/// npm reads its variables in either case.
fn set(process: &mut Process, name: &str, value: impl ToString) {
    (process.env).retain(|other, _| !other.eq_ignore_ascii_case(name));
    process.env.insert(name.to_owned(), value.to_string());
}
