//! A Unix socket, in a folder that only its owner can enter.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::PathBuf;

use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{UnixListener, UnixStream};

/// Under /tmp, since a socket's path must be short, and `TMPDIR` and `XDG_RUNTIME_DIR` may be stripped.
fn folder() -> io::Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let folder = PathBuf::from(format!("/tmp/mcp-router-{user}"));
    DirBuilder::new()
        .mode(0o700)
        .recursive(true)
        .create(&folder)?;
    let found = folder.symlink_metadata()?;
    if !found.is_dir() || found.uid() != user || found.mode() & 0o077 != 0 {
        return Err(io::Error::other(format!(
            "{} must be a folder that only you can enter",
            folder.display()
        )));
    }
    Ok(folder)
}

pub(super) fn lock_path(name: &str) -> io::Result<PathBuf> {
    Ok(folder()?.join(format!("{name}.lock")))
}

fn socket_path(name: &str) -> io::Result<PathBuf> {
    Ok(folder()?.join(format!("{name}.sock")))
}

pub(super) async fn connect(name: &str) -> io::Result<(OwnedReadHalf, OwnedWriteHalf)> {
    Ok(UnixStream::connect(socket_path(name)?).await?.into_split())
}

pub(super) struct Listener {
    socket: UnixListener,
    path: PathBuf,
}

impl Listener {
    /// The caller holds the lock, so a socket that is there already is a dead engine's.
    pub fn bind(name: &str) -> io::Result<Self> {
        let path = socket_path(name)?;
        let _ = fs::remove_file(&path);
        let socket = UnixListener::bind(&path)?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600))?;
        Ok(Self { socket, path })
    }

    pub async fn accept(&self) -> io::Result<(OwnedReadHalf, OwnedWriteHalf)> {
        Ok(self.socket.accept().await?.0.into_split())
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
