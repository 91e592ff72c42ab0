//! Tells a host that a list has changed, and only when it really has.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::Connection;
use crate::Engine;
use crate::backend::Kind;
use crate::catalogue::View;
use crate::wire::revision::SUBSCRIPTION_KEY;
use crate::wire::{Id, Message, Object};

/// Changes come in bursts, as when many backends start.
const SETTLE: Duration = Duration::from_millis(40);

/// A digest of each list as a host knows it. It is not told of a list that it never asked for.
#[derive(Default)]
pub(super) struct Known(Mutex<[Option<u64>; Kind::COUNT]>);

impl Known {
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
    for seen in &view.backends {
        for item in seen.listing.iter().flat_map(|listing| listing.items(kind)) {
            (
                &seen.backend.name,
                &seen.backend.entry().prefix,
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

impl Connection {
    pub(super) async fn announce_change(&self, kind: Kind, stream: Option<&Id>) {
        let params = stream.map(|stream| on_stream(Object::default(), Some(stream)).to_json());
        let method = format!("notifications/{}/list_changed", kind.capability());
        self.send(Message::notification(&method, params), stream.cloned())
            .await;
    }
}

impl Engine {
    pub(super) async fn announce_to_session(self, connection: Arc<Connection>) {
        self.announce(&connection, &connection.listed.known, None)
            .await;
    }

    pub(super) async fn digest(&self, connection: &Connection, kind: Kind) -> u64 {
        match kind {
            Kind::Tools => self.tool_set(connection).await.digest,
            _ => digest_of_items(&self.view(connection), kind),
        }
    }

    /// Never returns.
    pub(super) async fn announce(
        &self,
        connection: &Connection,
        known: &Known,
        stream: Option<&Id>,
    ) {
        let (mut generation, mut own) = (
            self.services().generation.subscribe(),
            connection.listed.changed.subscribe(),
        );
        loop {
            let mut told = None;
            for kind in Kind::ALL {
                // Resources and templates share one notification.
                if known.has(kind)
                    && known.set(kind, self.digest(connection, kind).await)
                    && told != Some(kind.capability())
                {
                    told = Some(kind.capability());
                    connection.announce_change(kind, stream).await;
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
}
