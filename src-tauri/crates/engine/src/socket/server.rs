//! The engine's end of the socket.

use std::sync::Arc;

use futures::FutureExt;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use super::accept::accept_each;
use super::{Command, EngineLock, METHOD, SocketError};
use crate::control::{Control, command};
use crate::host;
use crate::wire::{Link, Message, RpcError, json};

/// A socket whose engine is still being set up. Hosts are let in, and their requests wait.
#[must_use]
pub struct Listening {
    engine: watch::Sender<Option<Arc<Control>>>,
    _accepting: AbortOnDropHandle<()>,
}

impl Listening {
    /// Listens on the current runtime, for [`Engine::serve_on`](crate::Engine::serve_on).
    pub fn start(lock: EngineLock) -> Result<Self, SocketError> {
        let (engine, awaited) = watch::channel(None);
        let _accepting = accept_each(lock, move |link| receive(link, awaited.clone()).map(drop))?;
        Ok(Self { engine, _accepting })
    }

    pub(crate) fn hand_to(self, control: &Arc<Control>) {
        self.engine.send_replace(Some(control.clone()));
        control.services.spawn(async move {
            let _until_shutdown = self;
            std::future::pending().await
        });
    }
}

async fn receive(mut link: Link, mut engine: watch::Receiver<Option<Arc<Control>>>) -> Option<()> {
    let Message::Request { id, method, params } = link.incoming.recv().await?.message else {
        return None;
    };
    let command = params
        .filter(|_| method == METHOD)
        .and_then(|params| serde_json::from_str::<Command>(params.get()).ok());
    let engine = async move { engine.wait_for(Option::is_some).await.ok()?.clone() };
    let answer = |outcome| link.outgoing.send(Message::response(id, outcome).into());
    let version = env!("CARGO_PKG_VERSION");
    match command {
        Some(Command::Attach(attachment)) => {
            answer(Ok(json(version))).await.ok()?;
            host::attach(&engine.await?.hosts, link, attachment).await;
            Some(())
        }
        Some(command) => {
            let outcome = command::execute(&engine.await?, &command).await;
            answer(Ok(outcome)).await.ok()
        }
        None => {
            let unknown = format!("version {version} does not know this request");
            answer(Err(RpcError::invalid_params(unknown))).await.ok()
        }
    }
}
