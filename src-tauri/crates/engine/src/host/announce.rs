//! Tells a host that a list has changed, and only when it really has.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::Connection;
use crate::backend::Kind;
use crate::catalogue::View;
use crate::wire::revision::SUBSCRIPTION_KEY;
use crate::wire::{Id, Json, Message, Object};

/// Changes come in bursts, as when many backends start.
const SETTLE: Duration = Duration::from_millis(40);

/// A digest of each list as a host knows it. It is not told of a list that it never asked for.
#[derive(Default)]
pub(super) struct KnownDigests(Mutex<[Option<u64>; Kind::COUNT]>);

impl KnownDigests {
    /// Returns whether that is a change.
    pub fn set(&self, kind: Kind, digest: u64) -> bool {
        self.0.lock()[kind as usize].replace(digest) != Some(digest)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.0.lock()[kind as usize].is_some()
    }
}

pub(super) fn digest_of_items(view: &View, kind: Kind) -> u64 {
    let mut digest = DefaultHasher::new();
    for visible in &view.backends {
        for item in visible
            .listing
            .iter()
            .flat_map(|listing| listing.items(kind))
        {
            (
                &visible.backend.name,
                &visible.backend.entry().prefix,
                item.definition.get(),
            )
                .hash(&mut digest);
        }
    }
    digest.finish()
}

/// The params of a notification, tagged with the 2026-07-28 stream that it is sent on.
pub(super) fn on_stream(mut params: Object, stream: Option<&Id>) -> Object {
    let mut meta = params.take_object("_meta");
    meta.take(SUBSCRIPTION_KEY);
    if let Some(stream) = stream {
        meta.set(SUBSCRIPTION_KEY, stream);
    }
    if meta.is_empty() {
        params
    } else {
        params.with("_meta", &meta)
    }
}

async fn announce_change(connection: &Connection, kind: Kind, stream: Option<&Id>) {
    let params = stream.map(|stream| on_stream(Object::default(), Some(stream)).to_json());
    let method = format!("notifications/{}/list_changed", kind.capability());
    connection
        .send(Message::notification(&method, params), stream.cloned())
        .await;
}

pub(super) async fn announce_to_session(connection: Arc<Connection>) {
    announce(&connection, &connection.known, None).await;
}

/// For a 2026-07-28 host, which may listen on no stream: the user still learns that its list is stale.
pub(super) async fn follow_tools(connection: Arc<Connection>) {
    let mut generation = connection.hosts.services.generation.subscribe();
    while generation.changed().await.is_ok() {
        tokio::time::sleep(SETTLE).await;
        generation.mark_unchanged();
        connection.tools.list_digest().await;
    }
}

pub(super) async fn digest(connection: &Connection, kind: Kind) -> u64 {
    match kind {
        Kind::Tools => connection.tools.list_digest().await,
        _ => digest_of_items(&connection.tools.view(), kind),
    }
}

/// Never returns.
pub(super) async fn announce(connection: &Connection, known: &KnownDigests, stream: Option<&Id>) {
    let (mut generation, mut own) = (
        connection.hosts.services.generation.subscribe(),
        connection.tools.listed.changed.subscribe(),
    );
    loop {
        let mut told = None;
        for kind in Kind::ALL {
            // Resources and templates share one notification.
            if known.has(kind)
                && known.set(kind, digest(connection, kind).await)
                && told != Some(kind.capability())
            {
                told = Some(kind.capability());
                announce_change(connection, kind, stream).await;
            }
        }
        tokio::select! {
            _ = own.changed() => {}
            _ = generation.changed() => {
                tokio::time::sleep(SETTLE).await;
                generation.mark_unchanged();
            }
        }
    }
}

/// A host that fetches before it was told is told all the same: another part of it may hold the old list.
pub(super) async fn list_tools(connection: &Connection) -> Json {
    let (list, digest) = connection.tools.list().await;
    let was_known = connection.known.has(Kind::Tools);
    if connection.known.set(Kind::Tools, digest) && was_known && !connection.is_modern() {
        announce_change(connection, Kind::Tools, None).await;
    }
    list
}
