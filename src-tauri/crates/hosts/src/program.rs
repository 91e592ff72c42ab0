//! Where the `mcp-router` program is that hosts launch.

use std::path::PathBuf;

use mcp_router_config::{AppImage, Paths};

use crate::HostError;
use crate::connection::PROGRAM;

/// The `mcp-router` program beside the running one, which is either it or the tray app. For an
/// AppImage it is the copy in the data folder.
pub fn router_binary() -> Result<PathBuf, HostError> {
    let path = match AppImage::running() {
        Some(_) => lasting_copy(&Paths::discover(None)?),
        None => beside_this_program(),
    };
    if path.is_absolute() && path.is_file() {
        Ok(path)
    } else {
        Err(HostError::NoBinary { path })
    }
}

/// An AppImage's own files go when it quits, and users move and rename the image. So hosts get a copy
/// of the router, with a link beside it through which it launches the app. Both are renewed here.
#[cfg(target_os = "linux")]
pub fn copy_out_of_app_image(paths: &Paths) -> std::io::Result<()> {
    use std::fs;

    let Some(image) = AppImage::running() else {
        return Ok(());
    };
    let router = lasting_copy(paths);
    let draft = router.with_extension("draft");
    fs::create_dir_all(router.with_file_name(""))?;
    fs::remove_file(&draft).ok();
    // Hosts may be running the old copy, which can be replaced but not written to.
    fs::copy(beside_this_program(), &draft)?;
    fs::rename(&draft, &router)?;
    std::os::unix::fs::symlink(image.launcher, &draft)?;
    fs::rename(&draft, router.with_file_name("mcp-router-tray"))
}

fn lasting_copy(paths: &Paths) -> PathBuf {
    paths.data_dir.join("bin").join(PROGRAM)
}

fn beside_this_program() -> PathBuf {
    let name = format!("{PROGRAM}{}", std::env::consts::EXE_SUFFIX);
    (std::env::current_exe().unwrap_or_default()).with_file_name(name)
}
