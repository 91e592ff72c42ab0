//! A named pipe that only its owner can open.
//!
//! All users share one namespace, where another could take a known name first and pose as the
//! engine. So the name is random, and stands in a file of the user's for as long as the engine runs.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::windows::fs::OpenOptionsExt;
use std::path::PathBuf;

use futures::stream;
use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::tokio::{Listener as PipeListener, Stream};
use interprocess::local_socket::{GenericNamespaced, ListenerOptions};
use interprocess::os::windows::local_socket::ListenerOptionsExt;
use interprocess::os::windows::security_descriptor::SecurityDescriptor;
use tokio::io::{ReadHalf, WriteHalf, split};

use super::EngineLock;

/// A pipe cannot be half closed: the peer sees its end once both are dropped.
type Halves = (ReadHalf<Stream>, WriteHalf<Stream>);

/// The file goes when its last handle closes, however the process ends.
const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;

fn own_file(name: &str, extension: &str) -> io::Result<PathBuf> {
    let home =
        std::env::home_dir().ok_or_else(|| io::Error::other("cannot find your home folder"))?;
    let folder = home.join(r"AppData\Local\mcp-router\engines");
    fs::create_dir_all(&folder)?;
    Ok(folder.join(format!("{name}.{extension}")))
}

pub(super) fn lock_path(name: &str) -> io::Result<PathBuf> {
    own_file(name, "lock")
}

pub(super) async fn connect(name: &str) -> io::Result<Halves> {
    let pipe = fs::read_to_string(own_file(name, "pipe")?)?;
    if pipe.is_empty() {
        return Err(io::ErrorKind::NotFound.into());
    }
    let stream = Stream::connect(pipe.to_ns_name::<GenericNamespaced>()?).await?;
    Ok(split(stream))
}

pub(super) struct Listener {
    pipe: PipeListener,
    _address: File,
    /// Last, so that the pipe is gone before the next engine can take it.
    _lock: EngineLock,
}

impl Listener {
    pub fn bind(lock: EngineLock) -> io::Result<Self> {
        let pipe_name = format!("mcp-router-{}", uuid::Uuid::new_v4());
        let owner_only = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
        let pipe = ListenerOptions::new()
            .name(pipe_name.as_str().to_ns_name::<GenericNamespaced>()?)
            .security_descriptor(owner_only)
            .create_tokio()?;
        let mut address = File::options()
            .write(true)
            .create(true)
            .truncate(true)
            .custom_flags(FILE_FLAG_DELETE_ON_CLOSE)
            .open(own_file(&lock.name, "pipe")?)?;
        address.write_all(pipe_name.as_bytes())?;
        Ok(Self {
            pipe,
            _address: address,
            _lock: lock,
        })
    }

    pub fn connections(self) -> impl stream::Stream<Item = io::Result<Halves>> {
        stream::unfold(self, |listener| async {
            Some((listener.pipe.accept().await.map(split), listener))
        })
    }
}
