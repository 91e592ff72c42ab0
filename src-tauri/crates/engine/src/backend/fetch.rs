//! Fetches a running backend's lists, page by page, and again when they change or grow old.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tokio::time::{Instant, sleep_until, timeout};

use super::handshake::Greeting;
use super::instance::Instance;
use super::listing::Item;
use super::repair::{self, Usable};
use super::session::Session;
use super::tool::Tools;
use super::{Backend, Kind, Lease};
use crate::BackendError;
use crate::backoff::Backoff;
use crate::limits::{MAX_LIST_ITEMS, MAX_LIST_PAGES, MAX_MESSAGE_BYTES};
use crate::wire::{Json, Object};

const PAGE_TIMEOUT: Duration = Duration::from_secs(60);
/// However many changes a backend announces, one list is fetched at most twice a second.
const PAUSE_BETWEEN_FETCHES: Duration = Duration::from_millis(500);
const FIRST_LISTS_WAIT: Duration = Duration::from_secs(1);
const FIRST_RETRY: Duration = Duration::from_secs(2);
const LAST_RETRY: Duration = Duration::from_secs(30);

pub(super) async fn tools(
    backend: &Backend,
    session: &Session,
    greeting: &Greeting,
) -> Result<Tools, BackendError> {
    // Some servers declare nothing at all, and have tools none the less.
    let offers_only_others =
        !greeting.offers("tools") && (greeting.offers("prompts") || greeting.offers("resources"));
    let listed = if offers_only_others {
        Ok(Vec::new())
    } else {
        pages(session, Kind::Tools).await
    };
    let tools = Tools::new(if greeting.offers("tools") {
        listed?
    } else {
        listed.unwrap_or_default()
    });
    log_new(backend, &tools.warnings);
    Ok(tools)
}

fn log_new(backend: &Backend, warnings: &[String]) {
    let known = backend.listings();
    let is_new = |warning: &&String| {
        !known
            .iter()
            .flat_map(|old| old.warnings())
            .any(|old| old == *warning)
    };
    for warning in warnings.iter().filter(is_new) {
        tracing::warn!("server \"{}\": {warning}", backend.name);
        backend.log.note(warning);
    }
}

async fn pages(session: &Session, kind: Kind) -> Result<Vec<Json>, BackendError> {
    let failed = |cause: String| {
        BackendError::new(
            "list_failed",
            format!("cannot list its {}: {cause}", kind.member()),
        )
    };
    let (mut items, mut cursors, mut bytes) = (Vec::new(), HashSet::new(), 0);
    let mut params = Object::default();
    for _ in 0..MAX_LIST_PAGES {
        let page = session
            .request(kind.method(), params, PAGE_TIMEOUT)
            .await
            .map_err(|failure| failed(failure.to_string()))?;
        bytes += page.get().len();
        let page = Object::of(Some(&page));
        let listed: Vec<Json> = page
            .get(kind.member())
            .ok_or_else(|| failed("the answer holds no list".into()))?;
        let cursor = page.text("nextCursor").filter(|cursor| !cursor.is_empty());
        items.extend(listed);
        if items.len() > MAX_LIST_ITEMS || bytes > MAX_MESSAGE_BYTES {
            let mebibytes = MAX_MESSAGE_BYTES >> 20;
            return Err(failed(format!(
                "the limit is {MAX_LIST_ITEMS} of them, and {mebibytes} MiB in all"
            )));
        }
        match cursor {
            Some(cursor) if cursors.insert(cursor.clone()) => {
                params = Object::default().with("cursor", &cursor)
            }
            // A cursor that comes round again would never end.
            _ => return Ok(items),
        }
    }
    Err(failed(format!("the limit is {MAX_LIST_PAGES} pages")))
}

/// Gives a first start a moment to learn its other lists too, so that the cache is whole even if the
/// engine ends right after. Lists that are known, or slower, are fetched in the background.
pub(super) async fn missing_lists(backend: &Arc<Backend>, instance: &Instance, session: &Session) {
    let is_known = !instance.is_renewal() && backend.state.lock().knows(&instance.scope());
    let fetches = Kind::BESIDES_TOOLS.map(|kind| refresh(backend, instance, session, kind));
    if is_known || timeout(FIRST_LISTS_WAIT, join_all(fetches)).await.is_err() {
        Kind::BESIDES_TOOLS
            .into_iter()
            .for_each(|kind| session.mark_stale(kind));
    }
}

/// Never returns.
pub(super) async fn keep_fresh(backend: &Arc<Backend>, instance: &Instance, session: &Session) {
    let keep = async |kind| {
        let mut settings = backend.services.applied.subscribe();
        let (mut fetched_at, mut retry_after) = (Instant::now(), Duration::MAX);
        let mut backoff = Backoff::new(FIRST_RETRY, LAST_RETRY);
        loop {
            let ttl = Duration::from_millis(settings.borrow_and_update().config.cache_ttl_ms);
            let due = fetched_at + ttl.min(retry_after);
            tokio::select! {
                () = session.stale(kind) => {}
                () = sleep_until(due), if kind == Kind::Tools => {}
                _ = settings.changed() => continue,
            }
            retry_after = if refresh(backend, instance, session, kind).await {
                backoff.reset();
                Duration::MAX
            } else {
                backoff.next_pause()
            };
            fetched_at = Instant::now();
        }
    };
    tokio::join!(
        keep(Kind::Tools),
        keep(Kind::Prompts),
        keep(Kind::Resources),
        keep(Kind::Templates)
    );
}

/// Returns whether it worked. If not, the list stays as it was.
async fn refresh(
    backend: &Arc<Backend>,
    instance: &Instance,
    session: &Session,
    kind: Kind,
) -> bool {
    let Some(listing) = backend.state.lock().known.of(&instance.scope()).cloned() else {
        return true;
    };
    if kind != Kind::Tools && !listing.greeting.offers(kind.capability()) {
        return true;
    }
    let wanted_at = Instant::now();
    let mut last_fetch = session.last_fetch[kind as usize].lock().await;
    match *last_fetch {
        Some(began) if began > wanted_at => return true,
        Some(began) => sleep_until(began + PAUSE_BETWEEN_FETCHES).await,
        None => {}
    }
    *last_fetch = Some(Instant::now());
    if kind == Kind::Tools {
        let fetched = tools(backend, session, &listing.greeting).await;
        let error = fetched
            .map(|tools| backend.record(instance, |listing| listing.tools = Arc::new(tools)))
            .err();
        if instance.set_error(error.clone()) {
            backend.services.status_changed();
        }
        return error.is_none();
    }
    let fetched = pages(session, kind)
        .await
        .inspect_err(|error| tracing::debug!("{}: {error}", backend.name));
    let worked = fetched.is_ok();
    let item = |Usable {
                    key, definition, ..
                }| Item { key, definition };
    let items = fetched.ok().map(|listed| repair::list(kind, listed, item));
    if let Some((_, warnings)) = &items {
        log_new(backend, warnings);
    }
    backend.record(instance, |listing| listing.set_items(kind, items));
    worked
}

impl Backend {
    /// Fetches a list now: resources often change without a notice.
    pub async fn refresh(self: &Arc<Self>, lease: &Lease, kind: Kind) {
        refresh(self, lease.instance(), &lease.session, kind).await;
    }
}
