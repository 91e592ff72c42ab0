//! Accepts connections, and gives each a link and a task.

use std::io;
use std::time::Duration;

use futures::StreamExt;
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

use super::EngineLock;
use super::platform::Listener;
use crate::wire::{self, Garbage, Link};

/// After a failed accept, as when the process is out of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Gives each connection a task on the current runtime. Dropping the handle ends them all, and frees the lock.
pub(super) fn accept_each<F: Future<Output = ()> + Send + 'static>(
    lock: EngineLock,
    serve: impl Fn(Link) -> F + Send + 'static,
) -> io::Result<AbortOnDropHandle<()>> {
    let connections = Listener::bind(lock)?.connections();
    Ok(AbortOnDropHandle::new(tokio::spawn(async move {
        let (mut connections, mut tasks) = (std::pin::pin!(connections), JoinSet::new());
        while let Some(connection) = connections.next().await {
            while tasks.try_join_next().is_some() {}
            match connection {
                Ok((reader, writer)) => {
                    tasks.spawn(serve(wire::over_lines(reader, writer, Garbage::Refuse).0));
                }
                Err(error) => {
                    tracing::debug!("cannot accept a connection: {error}");
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    })))
}
