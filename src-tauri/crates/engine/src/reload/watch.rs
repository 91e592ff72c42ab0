//! Notices changes to router.json, to projects' files and to the lists of secrets and allowances,
//! however they are saved.
//!
//! Editors replace a file as often as they write to it, so its folder is watched, and so is that of
//! each symbolic link on the way to it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use mcp_router_config::{Allowances, PROJECT_FILE};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::sleep;

use super::Reloader;
use crate::changes::ToolChanges;
use crate::config_path::real_path;

/// A save is several events.
const SETTLE: Duration = Duration::from_millis(50);
/// For when the system has no watches left to give.
const POLL: Duration = Duration::from_secs(1);
const MAX_LINKS: usize = 40;

/// Never returns.
pub(crate) async fn follow_files(reloader: &Arc<Reloader>) {
    let services = &reloader.services;
    let files = || {
        let config_file = reloader.file.iter().map(|file| file.path().to_owned());
        let projects = services.open_folders.all().into_iter();
        (config_file.chain(projects.map(|folder| folder.join(PROJECT_FILE))))
            .chain([
                services.paths.secret_index(),
                Allowances::file(&services.paths),
                services.paths.secret_file_index(),
                ToolChanges::new(&services.paths).path(),
            ])
            .collect::<Vec<_>>()
    };
    let mut requests = services.open_folders.requests();
    let changed = Arc::new(Notify::new());
    let watch = Arc::new(Mutex::new(Watch {
        changed: changed.clone(),
        names: Arc::default(),
        watcher: None,
        folders: BTreeSet::new(),
    }));
    let mut has_warned = false;
    loop {
        let (watch, files) = (watch.clone(), files());
        let updated = services.blocking(move || watch.lock().update(&files)).await;
        // After updating, so that no change falls between the two.
        reloader.reload().await;
        let noticed = async {
            match updated {
                Ok(()) => changed.notified().await,
                Err(error) => {
                    if !std::mem::replace(&mut has_warned, true) {
                        tracing::warn!(
                            "cannot watch router.json, so it is read every second: {error}"
                        );
                    }
                    sleep(POLL).await;
                }
            }
            sleep(SETTLE).await;
        };
        tokio::select! {
            () = noticed => {}
            _ = requests.changed() => {}
        }
    }
}

struct Watch {
    changed: Arc<Notify>,
    /// Every name by which the files are reached.
    names: Arc<Mutex<Vec<PathBuf>>>,
    watcher: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
}

impl Watch {
    /// Links may point elsewhere after any change, and folders may have come or gone.
    fn update(&mut self, files: &[PathBuf]) -> notify::Result<()> {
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
            None => self.new_watcher()?,
        };
        let watcher = self.watcher.insert(watcher);
        for former in std::mem::replace(&mut self.folders, folders.clone()).difference(&folders) {
            let _ = watcher.unwatch(former);
        }
        folders
            .iter()
            .try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))
    }

    fn new_watcher(&self) -> notify::Result<RecommendedWatcher> {
        let (names, changed) = (self.names.clone(), self.changed.clone());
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
