//! What a host follows: `resources/subscribe`, and the `subscriptions/listen` stream that replaces it.

use std::sync::Arc;

use futures::future::join_all;
use tokio_util::task::AbortOnDropHandle;

use super::announce::{KnownDigests, announce, digest, on_stream};
use super::{Connection, resources};
use crate::backend::{Backend, Caller, Failure, Follower, Kind};
use crate::backoff::Backoff;
use crate::limits::MAX_SUBSCRIPTIONS;
use crate::wire::{Id, Message, Object, Outcome, RpcError};

/// A server that has just started may not know its resources yet. These span a few minutes.
const MAX_REFUSALS: usize = 12;

struct Subscription {
    server: Arc<str>,
    /// As the host knows it.
    uri: String,
    own_uri: String,
    follower: Follower,
}

pub(super) async fn subscribe(
    connection: &Arc<Connection>,
    caller: &Arc<dyn Caller>,
    params: &Object,
) -> Outcome {
    let uri = params
        .text("uri")
        .ok_or_else(|| RpcError::invalid_params("resources/subscribe needs a \"uri\""))?;
    check_count(connection.state.lock().subscriptions.len() + 1)?;
    let subscription = follow(connection, caller, &uri).await?;
    let (host, caller) = (connection.clone(), caller.clone());
    let relay =
        tokio::spawn(async move { relay_updates(&host, &caller, subscription, None).await });
    connection
        .state
        .lock()
        .subscriptions
        .insert(uri, AbortOnDropHandle::new(relay));
    Ok(Object::default().to_json())
}

/// Ends only when the host cancels it.
pub(super) async fn listen(
    connection: &Connection,
    caller: Arc<dyn Caller>,
    stream: &Id,
    params: &Object,
) -> Outcome {
    let wanted: Object = params.get("notifications").unwrap_or_default();
    let (known, mut granted) = (KnownDigests::default(), Object::default());
    for kind in Kind::ALL {
        let filter = format!("{}ListChanged", kind.capability());
        if wanted.get(&filter) == Some(true) {
            known.set(kind, digest(connection, kind).await);
            granted.set(&filter, &true);
        }
    }
    let uris: Vec<String> = wanted.get("resourceSubscriptions").unwrap_or_default();
    check_count(uris.len())?;
    let followed = join_all(uris.iter().map(|uri| follow(connection, &caller, uri))).await;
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
        Some(stream),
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
        .map(|followed| relay_updates(connection, &caller, followed, Some(stream)));
    tokio::join!(
        announce(connection, &known, Some(stream)),
        join_all(updates)
    );
    Ok(on_stream(Object::default(), Some(stream)).to_json())
}

async fn follow(
    connection: &Connection,
    caller: &Arc<dyn Caller>,
    uri: &str,
) -> Result<Subscription, RpcError> {
    let (backend, own_uri) = resources::owner_of(connection, uri).await?;
    let server = backend.name.clone();
    let follower = follow_on(&backend, caller, &own_uri)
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
    backend: &Arc<Backend>,
    caller: &Arc<dyn Caller>,
    uri: &str,
) -> Result<Follower, Failure> {
    backend
        .follow(backend.acquire(&caller.viewer()).await?, uri, caller)
        .await
}

/// Outlasts restarts of the backend. Ends if it is removed or hidden, or keeps refusing the resource.
async fn relay_updates(
    connection: &Connection,
    caller: &Arc<dyn Caller>,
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
            if connection.tools.view().backend(&server).is_none() {
                return;
            }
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
        let (mut backoff, mut refusals) = (Backoff::for_reopening(), 0);
        follower = loop {
            tokio::time::sleep(backoff.next_pause()).await;
            let view = connection.tools.view();
            let Some(backend) = view.backend(&server) else {
                return;
            };
            // Its supervisor decides when a failed backend starts again.
            if backend.trouble(&view.viewer).is_some() {
                backoff.reset();
                continue;
            }
            match follow_on(backend, caller, &own_uri).await {
                Ok(follower) => break follower,
                Err(Failure::Answered(_)) if refusals == MAX_REFUSALS => return,
                Err(Failure::Answered(_)) => refusals += 1,
                Err(_) => {}
            }
        };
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
