//! When lists that came from the disk are asked for again. A launch alone never does it.

use std::time::Duration;

use tokio::time::Instant;

use super::ToolSession;
use crate::catalogue::View;

const MAX_AGE: Duration = Duration::from_secs(24 * 60 * 60);
const CHECK_EVERY: Duration = Duration::from_secs(60 * 60);

/// For a host that uses the router: a server that it never calls would else keep its old list for good.
pub(super) fn renew_old_lists(session: &ToolSession) {
    let mut checked = session.ages_checked.lock();
    if checked.is_some_and(|at| at.elapsed() < CHECK_EVERY) {
        return;
    }
    *checked = Some(Instant::now());
    let view = session.view();
    let max_age = MAX_AGE.max(cache_ttl(&view));
    for backend in view.all_backends() {
        if backend.age_of_list().is_some_and(|age| age > max_age) {
            backend.renew_lists(&view.viewer);
        }
    }
}

/// For a search that one server, or else any, might answer better today. Returns whether any is asked.
pub(super) fn renew_cached_lists(view: &View, only: Option<&str>) -> bool {
    let due = view.all_backends().filter(|backend| {
        only.is_none_or(|name| *backend.name == *name)
            && (backend.age_of_cached_list()).is_some_and(|age| age > cache_ttl(view))
    });
    due.filter(|backend| backend.renew_lists(&view.viewer))
        .count()
        > 0
}

fn cache_ttl(view: &View) -> Duration {
    Duration::from_millis(view.snapshot.applied.config.cache_ttl_ms)
}
