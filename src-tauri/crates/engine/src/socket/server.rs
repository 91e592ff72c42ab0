//! The engine's end of the socket.

use std::sync::Arc;

use futures::FutureExt;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use super::accept::accept_each;
use super::{ATTACH_METHOD, Command, EngineLock, METHOD, REQUEST_METHOD, Request, SocketError};
use crate::control::{Control, command, request};
use crate::host::{self, HostContext};
use crate::wire::{Json, Link, Message, RpcError, json};

/// A socket whose engine is still being set up. Hosts are let in, and their requests wait.
#[must_use]
#[non_exhaustive]
pub struct Listening {
    engine: watch::Sender<Option<Arc<Control>>>,
    accepting: AbortOnDropHandle<()>,
}

impl Listening {
    /// Listens on the current runtime, for [`Engine::serve_on`](crate::Engine::serve_on).
    pub fn start(lock: EngineLock) -> Result<Self, SocketError> {
        let (engine, awaited) = watch::channel(None);
        let accepting = accept_each(lock, move |link| receive(link, awaited.clone()).map(drop))?;
        Ok(Self { engine, accepting })
    }

    pub(crate) fn hand_to(self, control: &Arc<Control>) {
        self.engine.send_replace(Some(control.clone()));
        let (services, closing) = (&control.services, control.services.closing.clone());
        // A shutdown waits for it, so that no socket is left behind.
        let close = async move {
            closing.cancelled().await;
            self.accepting.abort();
            let _ = self.accepting.await;
        };
        services.background.spawn_on(close, &services.runtime);
    }
}

enum FirstRequest {
    Attach(HostContext),
    Execute(Command),
    Answer(Request),
}

impl FirstRequest {
    fn parse(method: &str, params: &Json) -> Option<Self> {
        match method {
            ATTACH_METHOD => serde_json::from_str(params.get()).ok().map(Self::Attach),
            REQUEST_METHOD => serde_json::from_str(params.get()).ok().map(Self::Answer),
            METHOD => Some(match serde_json::from_str(params.get()).ok()? {
                Command::Attach(attachment) => Self::Attach(attachment.into()),
                command => Self::Execute(command),
            }),
            _ => None,
        }
    }
}

async fn receive(mut link: Link, mut engine: watch::Receiver<Option<Arc<Control>>>) -> Option<()> {
    let Message::Request { id, method, params } = link.incoming.recv().await?.message else {
        return None;
    };
    let engine = async move { engine.wait_for(Option::is_some).await.ok()?.clone() };
    let answer = |outcome| link.outgoing.send(Message::response(id, outcome).into());
    let version = env!("CARGO_PKG_VERSION");
    match params.and_then(|params| FirstRequest::parse(&method, &params)) {
        Some(FirstRequest::Attach(context)) => {
            answer(Ok(json(version))).await.ok()?;
            host::attach(&engine.await?.hosts, link, context).await;
            Some(())
        }
        Some(FirstRequest::Execute(command)) => {
            let outcome = command::execute(&*engine.await?, &command).await;
            answer(Ok(outcome)).await.ok()
        }
        Some(FirstRequest::Answer(request)) => {
            let outcome = request::answer(&*engine.await?, &request).await;
            answer(Ok(outcome)).await.ok()
        }
        None => {
            let unknown = format!("version {version} does not know this request");
            answer(Err(RpcError::invalid_params(unknown))).await.ok()
        }
    }
}
