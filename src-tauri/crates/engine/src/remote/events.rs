//! Parses an event stream, within the size limit and whatever its bytes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::body::Bytes;
use futures::StreamExt;
use futures::stream::BoxStream;
use mcp_router_http::root_cause;
use reqwest::Response;
use sse_stream::{Sse, SseByteStream};

use super::body::{MAX_EVENT_BYTES, ReadError};
use crate::wire::Unreadable;

pub(super) struct Events {
    stream: BoxStream<'static, Result<Sse, sse_stream::Error>>,
    /// The parser buffers an event however long it is.
    unparsed: Arc<AtomicUsize>,
}

impl Events {
    pub(super) fn new(response: Response) -> Self {
        let unparsed = Arc::new(AtomicUsize::new(0));
        let count = unparsed.clone();
        let chunks = response.bytes_stream().take_while(move |chunk| {
            let length = chunk.as_ref().map_or(0, |chunk| chunk.len());
            std::future::ready(
                count.fetch_add(length, Ordering::Relaxed) + length <= MAX_EVENT_BYTES,
            )
        });
        let mut unfinished = Vec::new();
        let chunks = chunks.map(move |chunk| match chunk {
            Ok(chunk) => Ok(valid_utf8(chunk, &mut unfinished)),
            Err(error) => Err(error.without_url()),
        });
        Self {
            stream: SseByteStream::new(chunks).boxed(),
            unparsed,
        }
    }

    pub(super) async fn next(&mut self) -> Result<Option<Sse>, ReadError> {
        let event = self.stream.next().await.transpose();
        if self.unparsed.swap(0, Ordering::Relaxed) > MAX_EVENT_BYTES {
            return Err(Unreadable::TooLarge.into());
        }
        event.map_err(|error| ReadError::Connection(root_cause(&error)))
    }
}

/// The parser would end the stream at one invalid byte. `unfinished` holds a character that spans chunks.
fn valid_utf8(chunk: Bytes, unfinished: &mut Vec<u8>) -> Bytes {
    if unfinished.is_empty() && str::from_utf8(&chunk).is_ok() {
        return chunk;
    }
    let mut bytes = std::mem::take(unfinished);
    bytes.extend_from_slice(&chunk);
    let last = bytes.utf8_chunks().last();
    let held_back = last.map_or(0, |last| last.invalid().len());
    *unfinished = bytes.split_off(bytes.len() - held_back);
    String::from_utf8_lossy(&bytes).into_owned().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn however_the_bytes_are_cut_the_text_is_the_same() {
        let bytes = ["é😀".as_bytes(), b"\xed\xa0\xbd \xf0\x9f.\xff\n"].concat();
        for size in 1..=bytes.len() {
            let mut unfinished = Vec::new();
            let chunks = bytes.chunks(size).map(Bytes::copy_from_slice);
            let text: Vec<u8> = chunks
                .flat_map(|chunk| valid_utf8(chunk, &mut unfinished))
                .collect();
            assert_eq!(text, String::from_utf8_lossy(&bytes).as_bytes(), "{size}");
        }
    }
}
