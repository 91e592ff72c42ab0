//! The other end of the socket: a shim, or a command.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::{
    ATTACH_METHOD, Command, METHOD, REQUEST_METHOD, Request, SocketError, name_for, platform,
};
use crate::wire::{self, Garbage, Json, Link, Message};
use crate::{Attachment, HostContext};

/// An engine that takes longer to let a host in is stuck.
const ATTACH_WAIT: Duration = Duration::from_secs(5);

/// A link that carries MCP to the engine that serves this config file.
pub async fn attach(config_file: &Path, attachment: Attachment) -> Result<Link, SocketError> {
    open_in_time(config_file, METHOD, &Command::Attach(attachment)).await
}

/// The same with all that a shim knows of its host. An engine of an earlier release refuses it.
pub async fn attach_host(config_file: &Path, context: &HostContext) -> Result<Link, SocketError> {
    open_in_time(config_file, ATTACH_METHOD, context).await
}

async fn open_in_time(
    config_file: &Path,
    method: &str,
    params: &impl Serialize,
) -> Result<Link, SocketError> {
    let attached = tokio::time::timeout(ATTACH_WAIT, open(config_file, method, params)).await;
    Ok(attached.map_err(|_| SocketError::Silent)??.0)
}

/// Has the engine that serves this config file execute a command.
pub async fn send(config_file: &Path, command: &Command) -> Result<Json, SocketError> {
    Ok(open(config_file, METHOD, command).await?.1)
}

/// The same for a [`Request`]. An engine of an earlier release refuses it.
pub async fn ask(config_file: &Path, request: &Request) -> Result<Json, SocketError> {
    let answered = tokio::time::timeout(ATTACH_WAIT, open(config_file, REQUEST_METHOD, request));
    Ok(answered.await.map_err(|_| SocketError::Silent)??.1)
}

async fn open(
    config_file: &Path,
    method: &str,
    params: &impl Serialize,
) -> Result<(Link, Json), SocketError> {
    let (reader, writer) = platform::connect(&name_for(config_file))
        .await
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::ConnectionRefused => SocketError::NoEngine,
            _ => error.into(),
        })?;
    let (link, _) = wire::over_lines(reader, writer, Garbage::Refuse);
    first_request(link, method, params).await
}

pub(super) async fn first_request(
    mut link: Link,
    method: &str,
    params: &impl Serialize,
) -> Result<(Link, Json), SocketError> {
    let params = serde_json::value::to_raw_value(params).map_err(std::io::Error::from)?;
    let _ = link
        .outgoing
        .send(Message::request(0, method, params).into())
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
