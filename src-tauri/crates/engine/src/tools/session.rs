//! One caller's standing with the tools: who it is, what it may see, and what it has been shown.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use super::instructions::Instructions;
use super::listed::Listed;
use super::trail::Trail;
use crate::backend::Kind;
use crate::catalogue::{Links, View};
use crate::search::Search;
use crate::workspace::Viewer;

/// A host's first lists wait this long for those that are unknown, counted from when it attached.
pub(crate) const FIRST_LIST_WAIT: Duration = Duration::from_secs(3);

pub(crate) struct ToolSession {
    pub search: Arc<Search>,
    pub began: Instant,
    pub listed: Listed,
    pub instructions: Instructions,
    pub(super) trail: Trail,
    pub links: Mutex<Links>,
    /// The connection that may read on in its results. Requests that have none share them.
    pub results_owner: Option<u64>,
    /// When the ages of its backends' lists were last looked at.
    pub(super) ages_checked: Mutex<Option<Instant>>,
    viewer: Mutex<(Viewer, Option<Arc<View>>)>,
}

impl ToolSession {
    pub fn new(search: &Arc<Search>, viewer: Viewer) -> Self {
        Self {
            search: search.clone(),
            began: Instant::now(),
            listed: Listed::new(search),
            instructions: Instructions::default(),
            trail: Trail::default(),
            links: Mutex::default(),
            results_owner: viewer.connection,
            ages_checked: Mutex::default(),
            viewer: Mutex::new((viewer, None)),
        }
    }

    pub fn viewer(&self) -> Viewer {
        self.viewer.lock().0.clone()
    }

    pub fn change_viewer(&self, change: impl FnOnce(&mut Viewer)) {
        let (viewer, view) = &mut *self.viewer.lock();
        change(viewer);
        *view = None;
        self.listed.changed.send_replace(());
    }

    /// What it may see now.
    pub fn view(&self) -> Arc<View> {
        let catalogue = &self.search.catalogue;
        let (snapshot, (viewer, view)) = (catalogue.snapshot(), &mut *self.viewer.lock());
        view.take_if(|view| !Arc::ptr_eq(&view.snapshot, &snapshot));
        view.get_or_insert_with(|| catalogue.view(viewer.clone()))
            .clone()
    }

    /// The view once its unknown lists have come, or it has waited long enough since it began.
    pub async fn first_view(&self, kind: Kind) -> Arc<View> {
        self.view_by(kind, self.began + FIRST_LIST_WAIT).await
    }

    pub async fn view_by(&self, kind: Kind, deadline: Instant) -> Arc<View> {
        (self.search.catalogue)
            .wait_for_lists(&self.viewer(), kind, deadline)
            .await;
        self.view()
    }
}
