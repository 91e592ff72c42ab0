//! A [`Link`] over a byte stream with one message a line: standard streams and the local socket.

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::salvage::{self, EDGE_BYTES, Owner};
use super::{Frame, Link, LinkFailure, Message, RpcError, Unreadable};
use crate::limits::MAX_MESSAGE_BYTES;

const BUFFER_BYTES: usize = 32 << 10;

/// What to do with a line that is no message and belongs to no request.
pub enum Garbage {
    /// Send a JSON-RPC error, as a server must.
    Refuse,
    /// Hand it over: servers print their logs between messages.
    Report(Box<dyn Fn(&str) + Send + Sync>),
}

/// Also returns the writer's task, which ends once the link is dropped and all is written.
pub fn over_lines(
    reader: impl AsyncRead + Send + Unpin + 'static,
    writer: impl AsyncWrite + Send + Unpin + 'static,
    garbage: Garbage,
) -> (Link, JoinHandle<()>) {
    let (near, far) = Link::pair();
    let inbox = Inbox {
        deliver: far.outgoing,
        reply: near.outgoing.downgrade(),
        garbage,
    };
    tokio::spawn(async move {
        tokio::select! {
            () = inbox.read(reader) => {}
            () = inbox.deliver.closed() => {}
        }
    });
    (near, tokio::spawn(write(far.incoming, writer)))
}

async fn write(mut frames: mpsc::Receiver<Frame>, mut writer: impl AsyncWrite + Unpin) {
    let mut buffer = Vec::new();
    while let Some(frame) = frames.recv().await {
        // Whatever else is waiting shares the system call.
        let mut next = Some(frame);
        while let Some(frame) = next {
            frame.message.write_to(&mut buffer);
            buffer.push(b'\n');
            next = if buffer.len() < BUFFER_BYTES {
                frames.try_recv().ok()
            } else {
                None
            };
        }
        if writer.write_all(&buffer).await.is_err() || writer.flush().await.is_err() {
            return;
        }
        recycle(&mut buffer);
    }
    let _ = writer.shutdown().await;
}

/// Empties a buffer, and gives back what one large message made it take.
fn recycle(buffer: &mut Vec<u8>) {
    buffer.clear();
    buffer.shrink_to(2 * BUFFER_BYTES);
}

struct Inbox {
    deliver: mpsc::Sender<Frame>,
    reply: mpsc::WeakSender<Frame>,
    garbage: Garbage,
}

impl Inbox {
    async fn read(&self, reader: impl AsyncRead + Unpin) {
        let mut reader = BufReader::with_capacity(BUFFER_BYTES, reader);
        let mut line = Vec::new();
        let mut overflowed = false;
        loop {
            let chunk = reader.fill_buf().await.unwrap_or_default();
            let line_end = memchr::memchr(b'\n', chunk);
            let (length, stream_ended) = (line_end.unwrap_or(chunk.len()), chunk.is_empty());
            line.extend_from_slice(&chunk[..length]);
            reader.consume(length + usize::from(line_end.is_some()));
            if line.len() > MAX_MESSAGE_BYTES || (overflowed && line.len() > 2 * EDGE_BYTES) {
                overflowed = true;
                line.drain(EDGE_BYTES..line.len() - EDGE_BYTES);
                line.shrink_to(2 * BUFFER_BYTES);
            }
            if line_end.is_some() || stream_ended {
                if std::mem::take(&mut overflowed) {
                    self.refuse(&line, &Unreadable::TooLarge).await;
                } else {
                    self.accept(&line).await;
                }
                recycle(&mut line);
            }
            if stream_ended {
                return;
            }
        }
    }

    async fn accept(&self, line: &[u8]) {
        let text = String::from_utf8_lossy(line);
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            return;
        }
        match Message::parse(text) {
            Ok(messages) => {
                for message in messages {
                    Frame::from(message).send_to(&self.deliver).await;
                }
            }
            Err(cause) => self.refuse(line, &cause).await,
        }
    }

    async fn refuse(&self, line: &[u8], cause: &Unreadable) {
        let outcome = Err(RpcError::from(cause));
        let id = match (salvage::owner_of(line), &self.garbage) {
            (Some(Owner::Response(id) | Owner::Empty(id)), Garbage::Report(_)) => {
                let failure = Err(LinkFailure::unreadable_answer(cause).into());
                return drop(
                    self.deliver
                        .send(Message::response(id, failure).into())
                        .await,
                );
            }
            (Some(Owner::Response(id)), _) => {
                let _ = self
                    .deliver
                    .send(Message::response(id, outcome).into())
                    .await;
                return;
            }
            (Some(Owner::Request(id)), _) => Some(id),
            (_, Garbage::Refuse) => None,
            (None, Garbage::Report(report)) => return report(&String::from_utf8_lossy(line)),
        };
        if let Some(reply) = self.reply.upgrade() {
            let _ = reply.send(Message::Response { id, outcome }.into()).await;
        }
    }
}
