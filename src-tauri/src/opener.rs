//! Opening an address in the browser, or a folder in the file manager.

use std::ffi::OsStr;
use std::io;
use std::process::{Command, Stdio};

use mcp_router_config::{AppImage, Environment};

pub fn open(target: impl AsRef<OsStr>) -> io::Result<()> {
    if AppImage::running().is_none() {
        return open::that_detached(target);
    }
    // With the app's own variables, the browser would load the image's libraries.
    let mut opener = Command::new("xdg-open")
        .arg(target)
        .env_clear()
        .envs(Environment::from_process().variables())
        .stdin(Stdio::null())
        .spawn()?;
    std::thread::spawn(move || opener.wait());
    Ok(())
}
