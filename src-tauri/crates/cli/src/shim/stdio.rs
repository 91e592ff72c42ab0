//! Standard input and output as a link to the host.

use std::io;

use mcp_router_engine::wire::{self, Garbage, Link};
use tokio::task::JoinHandle;

/// Also returns the task that writes to the host.
pub fn link() -> io::Result<(Link, JoinHandle<()>)> {
    #[cfg(unix)]
    if let Some((input, output)) = pipes()? {
        return Ok(wire::over_lines(input, output, Garbage::Refuse));
    }
    Ok(wire::over_lines(
        tokio::io::stdin(),
        tokio::io::stdout(),
        Garbage::Refuse,
    ))
}

/// Tokio's own standard streams hand each read and write to another thread, which doubles the cost
/// of a call. Pipes, and the sockets that Node gives in their place, can be polled instead.
#[cfg(unix)]
fn pipes() -> io::Result<
    Option<(
        tokio::net::unix::pipe::Receiver,
        tokio::net::unix::pipe::Sender,
    )>,
> {
    use std::fs::File;
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;

    use tokio::net::unix::pipe::{Receiver, Sender};

    let input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    for kind in [
        input.metadata()?.file_type(),
        output.metadata()?.file_type(),
    ] {
        if !kind.is_fifo() && !kind.is_socket() {
            return Ok(None);
        }
    }
    rustix::io::ioctl_fionbio(&input, true)?;
    rustix::io::ioctl_fionbio(&output, true)?;
    Ok(Some((
        Receiver::from_file_unchecked(input)?,
        Sender::from_file_unchecked(output)?,
    )))
}
