//! Subscriptions to a backend's resources, shared by the hosts that follow the same one.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::ErrorCode;
use serde_json::{Value, json};
use tokio::sync::{Notify, mpsc};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::handshake::UNTIMED;
use super::session::Session;
use super::{Backend, Caller, Failure, Kind, Lease};
use crate::backoff::Backoff;
use crate::wire::{Id, Message, Object};

const ACKNOWLEDGEMENT: Duration = Duration::from_secs(5);
/// An update only says "read it again", so a follower that lags loses nothing by missing some.
const WAITING_UPDATES: usize = 16;

#[derive(Default)]
pub(super) struct Followed {
    by_uri: Mutex<HashMap<String, Followers>>,
    pub acknowledged: Notify,
}

#[derive(Default)]
struct Followers {
    queues: Vec<mpsc::Sender<Object>>,
    /// In 2026-07-28 a subscription is a request that stays open.
    listening: Option<AbortOnDropHandle<()>>,
}

impl Followed {
    pub fn updated(&self, params: Object) {
        let Some(updated) = params.text("uri") else {
            return;
        };
        // An update may name something inside the resource that was subscribed to.
        let concerns = |uri: &str| {
            updated.strip_prefix(uri).is_some_and(|rest| {
                rest.is_empty() || uri.ends_with('/') || rest.starts_with(['/', '#', '?'])
            })
        };
        for (_, followers) in self.by_uri.lock().iter().filter(|(uri, _)| concerns(uri)) {
            for queue in &followers.queues {
                let _ = queue.try_send(params.clone());
            }
        }
    }
}

impl Session {
    /// Listens again whenever the server ends or refuses it, until the session closes or the future is dropped.
    pub(super) async fn listen(self: Arc<Self>, notifications: Value) {
        let params = Object::default().with("notifications", &notifications);
        let keep_listening = async {
            let (mut backoff, mut had_gap) = (Backoff::for_reopening(), false);
            loop {
                let catch_up = async {
                    if had_gap && notifications["toolsListChanged"] == true {
                        self.followed.acknowledged.notified().await;
                        Kind::ALL.into_iter().for_each(|kind| self.mark_stale(kind));
                    }
                    std::future::pending().await
                };
                let ended = tokio::select! {
                    biased;
                    never = catch_up => never,
                    ended = self.request("subscriptions/listen", params.clone(), UNTIMED) => ended,
                };
                self.followed.acknowledged.notify_waiters();
                if matches!(ended, Err(Failure::Answered(error)) if error.is(ErrorCode::METHOD_NOT_FOUND))
                {
                    return;
                }
                had_gap = true;
                backoff.wait().await;
            }
        };
        self.closed.run_until_cancelled(keep_listening).await;
    }
}

/// Keeps its backend running, and unsubscribes when the last follower drops.
pub(crate) struct Follower {
    lease: Lease,
    uri: String,
    updates: mpsc::Receiver<Object>,
}

impl Backend {
    pub async fn follow(
        &self,
        lease: Lease,
        uri: &str,
        caller: &Arc<dyn Caller>,
    ) -> Result<Follower, Failure> {
        let session = lease.session.clone();
        let is_modern = session.is_modern_for(&caller.envelope().identity).await;
        let acknowledged = session.followed.acknowledged.notified();
        let (queue, updates) = mpsc::channel(WAITING_UPDATES);
        let is_first = {
            let mut by_uri = session.followed.by_uri.lock();
            let followers = by_uri.entry(uri.to_owned()).or_default();
            followers.queues.push(queue);
            let is_first = followers.listening.is_none();
            if is_modern && is_first {
                let listening = session
                    .clone()
                    .listen(json!({ "resourceSubscriptions": [uri] }));
                followers.listening = Some(AbortOnDropHandle::new(tokio::spawn(listening)));
            }
            is_first
        };
        let follower = Follower {
            lease,
            uri: uri.to_owned(),
            updates,
        };
        if !is_modern {
            self.forward(
                &follower.lease,
                "resources/subscribe",
                Object::default().with("uri", uri),
                caller,
            )
            .await?;
        } else if is_first {
            let _ = timeout(ACKNOWLEDGEMENT, acknowledged).await;
        }
        Ok(follower)
    }
}

impl Follower {
    /// The params of the next update. `None` once the backend has gone.
    pub async fn next(&mut self) -> Option<Object> {
        self.lease
            .session
            .closed
            .run_until_cancelled(self.updates.recv())
            .await?
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        self.updates.close();
        let session = &self.lease.session;
        let mut by_uri = session.followed.by_uri.lock();
        let Some(followers) = by_uri.get_mut(&self.uri) else {
            return;
        };
        followers.queues.retain(|queue| !queue.is_closed());
        if followers.queues.is_empty() {
            by_uri.remove(&self.uri);
            if session.has_shaken_hands() {
                let id = Id::Text(uuid::Uuid::new_v4().to_string());
                session.tell(Message::request(
                    id,
                    "resources/unsubscribe",
                    Object::default().with("uri", &self.uri).to_json(),
                ));
            }
        }
    }
}
