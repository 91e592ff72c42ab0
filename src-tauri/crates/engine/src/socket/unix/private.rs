//! The socket on which a private engine gives out its servers' logs and its recent calls, which never touch the disk.
//!
//! Each engine takes the first free one of a few names, so those of killed engines cannot pile up.

use std::io::{self, ErrorKind};
use std::os::unix::net as blocking;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tokio::net::{UnixListener, UnixStream};
use tokio::time::timeout;

use super::client::first_request;
use super::platform::private_socket;
use super::{REQUEST_METHOD, Request, name_for};
use crate::control::{Control, request};
use crate::wire::{self, Garbage, Json, Link, Message};

const SLOTS: usize = 16;
const ANSWER_WAIT: Duration = Duration::from_secs(2);

/// If it has no socket, the engine works all the same.
pub(crate) fn serve_logs(control: &Arc<Control>) {
    let (services, control) = (&control.services, control.clone());
    let serving = async move {
        let (services, config_file) = (
            &control.services,
            control.services.paths.config_file.clone(),
        );
        let (listener, path) = services.blocking(move || bind(&config_file)).await?;
        let listener = UnixListener::from_std(listener)?;
        while let Some(Ok((stream, _))) = services
            .closing
            .run_until_cancelled(listener.accept())
            .await
        {
            let control = control.clone();
            services.spawn(async move { _ = answer(&control, link_over(stream)).await });
        }
        services.blocking(move || std::fs::remove_file(path)).await
    };
    services.background.spawn_on(serving, &services.runtime);
}

fn bind(config_file: &Path) -> io::Result<(blocking::UnixListener, PathBuf)> {
    let name = name_for(config_file);
    for slot in 0..SLOTS {
        let path = private_socket(&name, slot, true)?;
        if blocking::UnixStream::connect(&path)
            .is_err_and(|it| it.kind() == ErrorKind::ConnectionRefused)
        {
            let _ = std::fs::remove_file(&path);
        }
        if let Ok(listener) = blocking::UnixListener::bind(&path) {
            return listener.set_nonblocking(true).map(|()| (listener, path));
        }
    }
    Err(ErrorKind::AddrInUse.into())
}

async fn answer(control: &Control, mut link: Link) -> Option<()> {
    let Message::Request { id, params, .. } = link.incoming.recv().await?.message else {
        return None;
    };
    let asked @ (Request::Log { .. } | Request::Calls { .. }) =
        serde_json::from_str(params?.get()).ok()?
    else {
        return None;
    };
    let response = Message::response(id, Ok(request::answer(control, &asked).await));
    link.outgoing.send(response.into()).await.ok()
}

/// The answers of the private engines that run on this config file. They take only
/// [`Request::Log`] and [`Request::Calls`].
pub async fn ask_private_engines(config_file: &Path, request: &Request) -> Vec<Json> {
    let name = name_for(config_file);
    let ask = async |slot| {
        let stream = UnixStream::connect(private_socket(&name, slot, false).ok()?).await;
        let asking = first_request(link_over(stream.ok()?), REQUEST_METHOD, request);
        Some(timeout(ANSWER_WAIT, asking).await.ok()?.ok()?.1)
    };
    let answers = join_all((0..SLOTS).map(ask)).await;
    answers.into_iter().flatten().collect()
}

fn link_over(stream: UnixStream) -> Link {
    let (reader, writer) = stream.into_split();
    wire::over_lines(reader, writer, Garbage::Refuse).0
}
