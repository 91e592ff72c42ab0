//! Listens on an engine's sockets, and puts them and the lock back when they are deleted.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use futures::Stream;
use notify::event::{EventKind, ModifyKind};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::net::UnixListener;
use tokio::sync::Notify;
use tokio::task::spawn_blocking;

use super::{Halves, created, lock_path, own_file, socket_folder, spare_folder};
use crate::socket::EngineLock;

/// For a cleaner to finish: it deletes the files one by one, and then their folder.
const SETTLE: Duration = Duration::from_millis(100);

pub(in crate::socket) struct Listener {
    watcher: Option<RecommendedWatcher>,
    deleted: Arc<Notify>,
    socket: Socket,
    spare: Option<Socket>,
    /// Last, so that the sockets are gone before the next engine can take it.
    lock: EngineLock,
}

impl Listener {
    pub fn bind(lock: EngineLock) -> io::Result<Self> {
        let deleted = Arc::default();
        let mut listener = Self {
            watcher: watch(&lock.name, &deleted),
            deleted,
            spare: Socket::bind_spare(&lock.name),
            socket: Socket::bind(socket_folder(), &lock.name)?,
            lock,
        };
        // The lock may have gone before it was watched.
        listener.restore()?;
        Ok(listener)
    }

    pub fn connections(self) -> impl Stream<Item = io::Result<Halves>> {
        futures::stream::unfold(self, |mut listener| async move {
            loop {
                let accepted = tokio::select! {
                    accepted = listener.socket.accept() => accepted,
                    Some(accepted) = async { Some(listener.spare.as_ref()?.accept().await) } => accepted,
                    () = listener.deleted.notified() => {
                        tokio::time::sleep(SETTLE).await;
                        listener = spawn_blocking(|| listener.restored()).await.ok()?;
                        continue;
                    }
                };
                return Some((accepted, listener));
            }
        })
    }

    fn restored(mut self) -> Self {
        // Anew, as the folder may be a new one; and first, so that no deletion falls between the two.
        self.watcher = watch(&self.lock.name, &self.deleted);
        if let Err(error) = self.restore() {
            tracing::warn!("cannot put the engine's deleted socket back: {error}");
        }
        self
    }

    fn restore(&mut self) -> io::Result<()> {
        let name = self.lock.name.clone();
        if !is_at(&self.lock.file.metadata()?, &lock_path(&name)?) {
            // New hosts go to that one. When it ends it deletes its socket, which brings this one back.
            let lost = || io::Error::other("another engine has taken its place");
            self.lock = EngineLock::try_take(&name)?.ok_or_else(lost)?;
        }
        if !self.spare.as_ref().is_some_and(Socket::is_in_place) {
            self.spare = Socket::bind_spare(&name);
        }
        if !self.socket.is_in_place() {
            self.socket = Socket::bind(socket_folder(), &name)?;
        }
        Ok(())
    }
}

/// Fires `deleted` when the engine's files in the temporary folder go, or the folder itself.
fn watch(name: &str, deleted: &Arc<Notify>) -> Option<RecommendedWatcher> {
    let (folder, deleted) = (socket_folder(), deleted.clone());
    let stems = [Some(name.into()), folder.file_stem().map(OsString::from)];
    let is_ours = move |path: &PathBuf| stems.contains(&path.file_stem().map(OsString::from));
    let on_event = move |event: notify::Result<Event>| {
        if event.map_or(true, |event| {
            let has_gone = matches!(
                event.kind,
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
            );
            event.need_rescan() || has_gone && event.paths.iter().any(&is_ours)
        }) {
            deleted.notify_one();
        }
    };
    let watching = notify::recommended_watcher(on_event).and_then(|mut watcher| {
        watcher.watch(&created(folder)?, RecursiveMode::NonRecursive)?;
        Ok(watcher)
    });
    watching
        .inspect_err(|error| tracing::warn!("cannot watch the engine's socket: {error}"))
        .ok()
}

struct Socket {
    listener: UnixListener,
    path: PathBuf,
    file: Metadata,
}

impl Socket {
    /// The caller holds the lock, so a socket that is there already is a dead engine's.
    fn bind(folder: PathBuf, name: &str) -> io::Result<Self> {
        let path = own_file(created(folder)?, name, "sock")?;
        let _ = fs::remove_file(&path);
        let listener = UnixListener::bind(&path)?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600))?;
        let file = path.symlink_metadata()?;
        Ok(Self {
            listener,
            path,
            file,
        })
    }

    /// `None` if the home folder's path is too long for a socket, or its disk takes none.
    fn bind_spare(name: &str) -> Option<Self> {
        let spare = spare_folder().and_then(|folder| Self::bind(folder, name));
        spare
            .inspect_err(|error| tracing::debug!("there is no spare socket: {error}"))
            .ok()
    }

    fn is_in_place(&self) -> bool {
        is_at(&self.file, &self.path)
    }

    async fn accept(&self) -> io::Result<Halves> {
        Ok(self.listener.accept().await?.0.into_split())
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        if self.is_in_place() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn is_at(file: &Metadata, path: &Path) -> bool {
    path.symlink_metadata()
        .is_ok_and(|found| (found.dev(), found.ino()) == (file.dev(), file.ino()))
}
