//! The other end of the socket: a shim, or a command.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use super::{Command, METHOD, SocketError, name_for, platform};
use crate::Attachment;
use crate::wire::{self, Garbage, Json, Link, Message};

/// An engine that takes longer to let a host in is stuck.
const ATTACH_WAIT: Duration = Duration::from_secs(5);

/// A link that carries MCP to the engine that serves this config file.
pub async fn attach(config_file: &Path, attachment: Attachment) -> Result<Link, SocketError> {
    let attached =
        tokio::time::timeout(ATTACH_WAIT, open(config_file, &Command::Attach(attachment))).await;
    Ok(attached.map_err(|_| SocketError::Silent)??.0)
}

/// Has the engine that serves this config file execute a command.
pub async fn send(config_file: &Path, command: &Command) -> Result<Json, SocketError> {
    Ok(open(config_file, command).await?.1)
}

async fn open(config_file: &Path, command: &Command) -> Result<(Link, Json), SocketError> {
    let (reader, writer) = platform::connect(&name_for(config_file))
        .await
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::ConnectionRefused => SocketError::NoEngine,
            _ => error.into(),
        })?;
    let params = serde_json::value::to_raw_value(command).map_err(std::io::Error::from)?;
    let (mut link, _) = wire::over_lines(reader, writer, Garbage::Refuse);
    let _ = link
        .outgoing
        .send(Message::request(0, METHOD, params).into())
        .await;
    match link.incoming.recv().await.map(|frame| frame.message) {
        Some(Message::Response {
            outcome: Ok(answer),
            ..
        }) => Ok((link, answer)),
        Some(Message::Response {
            outcome: Err(error),
            ..
        }) => Err(SocketError::Refused(error.message)),
        _ => Err(SocketError::Silent),
    }
}
