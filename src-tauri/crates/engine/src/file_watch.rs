//! Notices changes to files, however they are saved, and whether or not they exist yet.
//!
//! Editors replace a file as often as they write to it, so its folder is watched, and so is that of
//! each symbolic link on the way to it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::sleep;

use crate::config_path::real_path;

/// A save is several events.
const SETTLE: Duration = Duration::from_millis(50);
/// For when the system has no watches left to give.
const POLL: Duration = Duration::from_secs(1);
const MAX_LINKS: usize = 40;

/// Used in a loop: [`follow`](Self::follow) the files, read them, and wait until they have
/// [`changed`](Self::changed). In that order no change is missed.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct FileWatch {
    watch: Arc<Mutex<Watch>>,
    changed: Arc<Notify>,
    has_failed: Arc<AtomicBool>,
}

impl FileWatch {
    /// Watches these files from now on, and no others. It blocks on the disk.
    pub fn follow(&self, files: &[PathBuf]) {
        let outcome = self.watch.lock().update(files, &self.changed);
        let had_failed = self.has_failed.swap(outcome.is_err(), Ordering::Relaxed);
        if let (Err(error), false) = (outcome, had_failed) {
            tracing::warn!("cannot watch files, so they are read every second: {error}");
        }
    }

    /// Returns once a file may have changed.
    pub async fn changed(&self) {
        match self.has_failed.load(Ordering::Relaxed) {
            true => sleep(POLL).await,
            false => self.changed.notified().await,
        }
        sleep(SETTLE).await;
    }
}

#[derive(Default)]
struct Watch {
    /// Every name by which the files are reached.
    names: Arc<Mutex<Vec<PathBuf>>>,
    watcher: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
}

impl Watch {
    /// Links may point elsewhere after any change, and folders may have come or gone.
    fn update(&mut self, files: &[PathBuf], changed: &Arc<Notify>) -> notify::Result<()> {
        let names: Vec<_> = files.iter().flat_map(|file| names_of(file)).collect();
        let nearest_folder = |name: &PathBuf| {
            name.ancestors()
                .skip(1)
                .find(|folder| folder.is_dir())
                .map(Path::to_owned)
        };
        let folders: BTreeSet<_> = names.iter().filter_map(nearest_folder).collect();
        *self.names.lock() = names;
        let watcher = match self.watcher.take() {
            Some(watcher) => watcher,
            None => self.new_watcher(changed.clone())?,
        };
        let watcher = self.watcher.insert(watcher);
        for former in std::mem::replace(&mut self.folders, folders.clone()).difference(&folders) {
            let _ = watcher.unwatch(former);
        }
        folders
            .iter()
            .try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))
    }

    fn new_watcher(&self, changed: Arc<Notify>) -> notify::Result<RecommendedWatcher> {
        let names = self.names.clone();
        notify::recommended_watcher(move |event: notify::Result<Event>| {
            let matters = |path: &PathBuf| names.lock().iter().any(|name| name.starts_with(path));
            if event.map_or(true, |event| {
                event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(matters)
            }) {
                changed.notify_one();
            }
        })
    }
}

/// The file, each link that leads to it, and each linked folder on the way.
fn names_of(file: &Path) -> Vec<PathBuf> {
    let in_real_folder = |path: &Path| Some(real_path(path.parent()?).join(path.file_name()?));
    let next = |link: &PathBuf| in_real_folder(&link.parent()?.join(link.read_link().ok()?));
    let linked_folders = file
        .ancestors()
        .skip(1)
        .filter(|folder| folder.is_symlink())
        .filter_map(in_real_folder);
    std::iter::successors(in_real_folder(file), next)
        .take(MAX_LINKS)
        .chain(linked_folders)
        .collect()
}
