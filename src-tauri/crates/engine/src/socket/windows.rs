//! A named pipe that only its owner can open.

use std::io;
use std::path::PathBuf;

use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::tokio::{Listener as PipeListener, RecvHalf, SendHalf, Stream};
use interprocess::local_socket::{GenericNamespaced, ListenerOptions, Name};
use interprocess::os::windows::local_socket::ListenerOptionsExt;
use interprocess::os::windows::security_descriptor::SecurityDescriptor;

fn home() -> io::Result<PathBuf> {
    std::env::home_dir().ok_or_else(|| io::Error::other("cannot find your home folder"))
}

pub(super) fn lock_path(name: &str) -> io::Result<PathBuf> {
    let folder = home()?.join(r"AppData\Local\mcp-router\engines");
    std::fs::create_dir_all(&folder)?;
    Ok(folder.join(format!("{name}.lock")))
}

/// All users share one namespace, so the home folder is part of the name.
fn pipe_name(name: &str) -> io::Result<Name<'static>> {
    format!("mcp-router-{}-{name}", super::name_for(&home()?)).to_ns_name::<GenericNamespaced>()
}

pub(super) async fn connect(name: &str) -> io::Result<(RecvHalf, SendHalf)> {
    Ok(Stream::connect(pipe_name(name)?).await?.split())
}

pub(super) struct Listener(PipeListener);

impl Listener {
    pub fn bind(name: &str) -> io::Result<Self> {
        let owner_only = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
        ListenerOptions::new()
            .name(pipe_name(name)?)
            .security_descriptor(owner_only)
            .create_tokio()
            .map(Self)
    }

    pub async fn accept(&self) -> io::Result<(RecvHalf, SendHalf)> {
        Ok(self.0.accept().await?.split())
    }
}
