//! Listens on an engine's sockets, and puts them and the lock back when they are deleted.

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

use super::{Halves, created, lock_path, own_file, spare_folder, temporary_folder};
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
        Ok(Self {
            watcher: None,
            deleted: Arc::default(),
            spare: Socket::bind_spare(&lock.name),
            socket: Socket::bind(temporary_folder(), &lock.name)?,
            lock,
        })
    }

    pub fn connections(self) -> impl Stream<Item = io::Result<Halves>> {
        futures::stream::unfold((self, false), |(mut listener, is_watching)| async move {
            if !is_watching {
                listener = listener.restored().await?;
            }
            loop {
                let accepted = tokio::select! {
                    accepted = listener.socket.accept() => accepted,
                    Some(accepted) = async { Some(listener.spare.as_ref()?.accept().await) } => accepted,
                    () = listener.deleted.notified() => {
                        tokio::time::sleep(SETTLE).await;
                        listener = listener.restored().await?;
                        continue;
                    }
                };
                return Some((accepted, (listener, true)));
            }
        })
    }

    async fn restored(mut self) -> Option<Self> {
        let restore = move || {
            // First, so that no deletion falls between the two.
            if let Err(error) = self.watch() {
                tracing::warn!("cannot watch the engine's socket for its deletion: {error}");
            }
            if let Err(error) = self.restore() {
                tracing::warn!("cannot put the engine's deleted socket back: {error}");
            }
            self
        };
        tokio::task::spawn_blocking(restore).await.ok()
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
            self.socket = Socket::bind(temporary_folder(), &name)?;
        }
        Ok(())
    }

    /// Anew each time, since the folder itself may be a new one.
    fn watch(&mut self) -> notify::Result<()> {
        let (folder, deleted) = (created(temporary_folder())?, self.deleted.clone());
        let names = [
            Some(self.lock.name.clone().into()),
            folder.file_stem().map(ToOwned::to_owned),
        ];
        let is_ours = move |path: &PathBuf| names.contains(&path.file_stem().map(Into::into));
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.map_or(true, |event| {
                let has_gone = matches!(
                    event.kind,
                    EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
                );
                event.need_rescan() || has_gone && event.paths.iter().any(&is_ours)
            }) {
                deleted.notify_one();
            }
        })?;
        watcher.watch(&folder, RecursiveMode::NonRecursive)?;
        self.watcher = Some(watcher);
        Ok(())
    }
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
