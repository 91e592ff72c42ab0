//! Where an engine's Unix sockets are: in folders that only their owner can enter.
//!
//! The lock and the socket are under /tmp, since a socket's path must be short, and `TMPDIR` and
//! `XDG_RUNTIME_DIR` may be stripped. A cleaner may delete them there, so a spare socket is in the
//! user's cache folder, where that can hold one.

mod listener;

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::PathBuf;

use mcp_router_config::Paths;
use tokio::net::UnixStream;
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};

use crate::config_path::socket_folder;
pub(super) use listener::Listener;

type Halves = (OwnedReadHalf, OwnedWriteHalf);

fn spare_folder() -> io::Result<PathBuf> {
    let paths = Paths::discover(None).map_err(io::Error::other)?;
    Ok(paths.cache_dir.join("engines"))
}

fn created(folder: PathBuf) -> io::Result<PathBuf> {
    let mut builder = DirBuilder::new();
    builder.mode(0o700).recursive(true).create(&folder)?;
    Ok(folder)
}

/// Refuses a folder in which another user could pose as the engine.
fn own_file(folder: PathBuf, name: &str, extension: &str) -> io::Result<PathBuf> {
    let (found, user) = (folder.symlink_metadata()?, rustix::process::geteuid());
    if !found.is_dir() || found.uid() != user.as_raw() || found.mode() & 0o077 != 0 {
        return Err(io::Error::other(format!(
            "{} must be a folder that only you can enter",
            folder.display()
        )));
    }
    Ok(folder.join(format!("{name}.{extension}")))
}

pub(super) fn lock_path(name: &str) -> io::Result<PathBuf> {
    own_file(created(socket_folder())?, name, "lock")
}

/// Makes the folder only for an engine that is about to listen.
pub(super) fn private_socket(name: &str, slot: usize, create: bool) -> io::Result<PathBuf> {
    let folder = spare_folder()?;
    let folder = if create { created(folder)? } else { folder };
    own_file(folder, name, &format!("{slot}.logs"))
}

pub(super) fn spare_socket_answers(name: &str) -> bool {
    let path = spare_folder().and_then(|folder| own_file(folder, name, "sock"));
    path.and_then(std::os::unix::net::UnixStream::connect)
        .is_ok()
}

pub(super) async fn connect(name: &str) -> io::Result<Halves> {
    let connect_in = async |folder| UnixStream::connect(own_file(folder, name, "sock")?).await;
    let stream = match connect_in(socket_folder()).await {
        Ok(stream) => stream,
        Err(error) => {
            let spare = async { connect_in(spare_folder()?).await };
            spare.await.map_err(|_| error)?
        }
    };
    Ok(stream.into_split())
}
