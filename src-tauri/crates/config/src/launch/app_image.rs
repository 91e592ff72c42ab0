//! Running from an AppImage, which is mounted in another folder at each start.

use std::path::{Path, PathBuf};

/// The image's launcher sets these to something other than its own folders.
const LAUNCHER_VARIABLES: [&str; 3] = ["APPIMAGE", "ARGV0", "OWD"];

/// The AppImage that this program is part of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AppImage {
    /// What the user launches: the image, or `AppRun` where it has been unpacked.
    pub launcher: PathBuf,
    mount: PathBuf,
}

impl AppImage {
    /// A host that is an AppImage passes on the same variables, so they alone do not tell.
    pub fn running() -> Option<Self> {
        let mount = PathBuf::from(std::env::var_os("APPDIR")?);
        let (program, app_run) = (std::env::current_exe().ok()?, mount.join("AppRun"));
        let is_ours = program.starts_with(mount.canonicalize().ok()?) && app_run.exists();
        is_ours.then(|| Self {
            launcher: std::env::var_os("APPIMAGE").map_or(app_run, PathBuf::from),
            mount,
        })
    }

    /// A variable without what the launcher put in. Other programs would take the image for their
    /// own libraries, and Python does not start with it as `PYTHONHOME`.
    pub(super) fn take_out_of(&self, (name, value): (String, String)) -> Option<(String, String)> {
        let is_inside = |part: &&str| Path::new(part).starts_with(&self.mount);
        if LAUNCHER_VARIABLES.contains(&name.as_str()) {
            return None;
        }
        if !value.split(':').any(|part| is_inside(&part)) {
            return Some((name, value));
        }
        let outside = |part: &&str| !part.is_empty() && !is_inside(part);
        let rest: Vec<_> = value.split(':').filter(outside).collect();
        (!rest.is_empty()).then(|| (name, rest.join(":")))
    }
}
