//! Reloads when router.json, a project's file or the lists of secrets and allowances change.

use std::sync::Arc;

use mcp_router_config::{Allowances, PROJECT_FILE};

use super::Reloader;
use crate::changes::ToolChanges;
use crate::file_watch::FileWatch;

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
    let watch = FileWatch::default();
    loop {
        let (following, files) = (watch.clone(), files());
        services.blocking(move || following.follow(&files)).await;
        reloader.reload().await;
        tokio::select! {
            () = watch.changed() => {}
            _ = requests.changed() => {}
        }
    }
}
