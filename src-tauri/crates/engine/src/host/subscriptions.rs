//! What a host follows: `resources/subscribe`, and the `subscriptions/listen` stream that replaces it.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tokio_util::task::AbortOnDropHandle;

use super::announce::{Known, on_stream};
use super::{Caller, Connection};
use crate::Engine;
use crate::backend::{Failure, Follower, Kind};
use crate::limits::MAX_SUBSCRIPTIONS;
use crate::wire::{Id, Message, Object, Outcome, RpcError};

const RESUBSCRIBE_PAUSE: Duration = Duration::from_millis(500);

struct Subscription {
    server: Arc<str>,
    /// As the host knows it.
    uri: String,
    own_uri: String,
    follower: Follower,
}

impl Engine {
    pub(super) async fn subscribe(
        &self,
        connection: &Arc<Connection>,
        caller: &Arc<Caller>,
        params: &Object,
    ) -> Outcome {
        let uri = params
            .text("uri")
            .ok_or_else(|| RpcError::invalid_params("resources/subscribe needs a \"uri\""))?;
        check_count(connection.state.lock().subscriptions.len() + 1)?;
        let subscription = self.follow(connection, caller, &uri).await?;
        let (engine, host, caller) = (self.clone(), connection.clone(), caller.clone());
        let relay = tokio::spawn(async move {
            engine
                .relay_updates(&host, &caller, subscription, None)
                .await
        });
        connection
            .state
            .lock()
            .subscriptions
            .insert(uri, AbortOnDropHandle::new(relay));
        Ok(Object::default().to_json())
    }

    /// Ends only when the host cancels it.
    pub(super) async fn listen(
        &self,
        connection: &Connection,
        caller: Arc<Caller>,
        stream: Id,
        params: &Object,
    ) -> Outcome {
        let wanted: Object = params.get("notifications").unwrap_or_default();
        let (known, mut granted) = (Known::default(), Object::default());
        for kind in Kind::ALL {
            let filter = format!("{}ListChanged", kind.capability());
            if wanted.get(&filter) == Some(true) {
                known.set(kind, self.digest(connection, kind).await);
                granted.set(&filter, &true);
            }
        }
        let uris: Vec<String> = wanted.get("resourceSubscriptions").unwrap_or_default();
        check_count(uris.len())?;
        let followed = join_all(uris.iter().map(|uri| self.follow(connection, &caller, uri))).await;
        let subscriptions: Vec<_> = followed.into_iter().flatten().collect();
        if !subscriptions.is_empty() {
            granted.set(
                "resourceSubscriptions",
                &subscriptions
                    .iter()
                    .map(|followed| &followed.uri)
                    .collect::<Vec<_>>(),
            );
        }
        let params = on_stream(
            Object::default().with("notifications", &granted),
            Some(&stream),
        )
        .to_json();
        connection
            .send(
                Message::notification("notifications/subscriptions/acknowledged", Some(params)),
                Some(stream.clone()),
            )
            .await;
        let updates = subscriptions
            .into_iter()
            .map(|followed| self.relay_updates(connection, &caller, followed, Some(&stream)));
        tokio::join!(
            self.announce(connection, &known, Some(&stream)),
            join_all(updates)
        );
        Ok(on_stream(Object::default(), Some(&stream)).to_json())
    }

    async fn follow(
        &self,
        connection: &Connection,
        caller: &Arc<Caller>,
        uri: &str,
    ) -> Result<Subscription, RpcError> {
        let (backend, own_uri) = self.owner_of(connection, uri).await?;
        let server = backend.name.clone();
        let follower = self
            .follow_on(&server, caller, &own_uri)
            .await
            .map_err(|failure| failure.into_rpc(&server))?;
        Ok(Subscription {
            server,
            uri: uri.to_owned(),
            own_uri,
            follower,
        })
    }

    async fn follow_on(
        &self,
        server: &str,
        caller: &Arc<Caller>,
        uri: &str,
    ) -> Result<Follower, Failure> {
        let backend = self.backend(server)?;
        backend
            .follow(backend.acquire(&caller.viewer()).await?, uri, caller)
            .await
    }

    /// Outlasts restarts of the backend. Ends if it is removed, or no longer knows the resource.
    async fn relay_updates(
        &self,
        connection: &Connection,
        caller: &Arc<Caller>,
        subscription: Subscription,
        stream: Option<&Id>,
    ) {
        let Subscription {
            server,
            uri,
            own_uri,
            mut follower,
        } = subscription;
        let qualifier = &uri[..uri.len() - own_uri.len()];
        loop {
            while let Some(update) = follower.next().await {
                let updated = format!("{qualifier}{}", update.text("uri").unwrap_or_default());
                let params = on_stream(update.with("uri", &updated), stream).to_json();
                connection
                    .send(
                        Message::notification("notifications/resources/updated", Some(params)),
                        stream.cloned(),
                    )
                    .await;
            }
            drop(follower);
            follower = loop {
                tokio::time::sleep(RESUBSCRIBE_PAUSE).await;
                let viewer = caller.viewer();
                let Some(backend) = self
                    .backend(&server)
                    .ok()
                    .filter(|backend| backend.admits(&viewer))
                else {
                    return;
                };
                // Its supervisor decides when a failed backend starts again.
                if backend.trouble(&viewer).is_none() {
                    match self.follow_on(&server, caller, &own_uri).await {
                        Ok(follower) => break follower,
                        Err(Failure::Answered(_)) => return,
                        Err(_) => {}
                    }
                }
            };
        }
    }
}

fn check_count(count: usize) -> Result<(), RpcError> {
    let refusal = || {
        RpcError::invalid_params(format!(
            "The limit is {MAX_SUBSCRIPTIONS} subscriptions for one host"
        ))
    };
    (count <= MAX_SUBSCRIPTIONS)
        .then_some(())
        .ok_or_else(refusal)
}
