//! The engine's end of the socket.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::platform::{self, Listener};
use super::{Command, METHOD, SocketError, name_for};
use crate::control::{Control, command};
use crate::host;
use crate::wire::{self, Garbage, Link, Message, RpcError};

/// After a failed accept, as when the process is out of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// The right to be the shared engine of one config file. It is a file lock, so it ends with its process.
pub struct Seat {
    name: String,
    _lock: File,
}

impl Seat {
    pub fn take(config_file: &Path) -> Result<Self, SocketError> {
        let name = name_for(config_file);
        let lock = File::create(platform::lock_path(&name)?)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { name, _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(SocketError::Taken(config_file.to_owned())),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }
}

/// Serves shims and commands in the background, until the engine shuts down.
pub(crate) fn serve(control: &Arc<Control>, seat: Seat) -> Result<(), SocketError> {
    let _runtime = control.services.runtime.enter();
    // In this order, so that the socket is gone before the next engine can take the seat.
    let held = (Listener::bind(&seat.name)?, seat);
    let (services, control) = (&control.services, control.clone());
    services.spawn(async move {
        let held = held;
        loop {
            match held.0.accept().await {
                Ok((reader, writer)) => control.services.spawn(receive(
                    control.clone(),
                    wire::over_lines(reader, writer, Garbage::Refuse).0,
                )),
                Err(error) => {
                    tracing::debug!("cannot accept a connection: {error}");
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    });
    Ok(())
}

async fn receive(control: Arc<Control>, mut link: Link) {
    let Some(Message::Request { id, method, params }) =
        link.incoming.recv().await.map(|frame| frame.message)
    else {
        return;
    };
    let command = params
        .filter(|_| method == METHOD)
        .and_then(|params| serde_json::from_str::<Command>(params.get()).ok());
    let outcome = match &command {
        Some(command) => Ok(command::execute(&control, command).await),
        None => Err(RpcError::invalid_params(format!(
            "version {} does not know this request",
            env!("CARGO_PKG_VERSION")
        ))),
    };
    let _ = link
        .outgoing
        .send(Message::response(id, outcome).into())
        .await;
    if let Some(Command::Attach(attachment)) = command {
        host::attach(&control.hosts, link, attachment).await;
    }
}
