//! One stream of messages to a host, which waits for the host to resume it if the connection breaks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use axum::body::Bytes;
use futures::StreamExt;
use tokio::sync::{Mutex, mpsc};

use super::reply;
use crate::wire::Message;

const RECONNECT_AFTER_MS: u32 = 1000;

pub(super) struct Stream {
    number: u64,
    events_sent: AtomicU64,
    /// Locked by the response that is reading it.
    queue: Arc<Mutex<mpsc::Receiver<Message>>>,
    is_finished: AtomicBool,
}

impl Stream {
    /// The stream ends when every sender is dropped.
    pub(super) fn new(number: u64, capacity: usize) -> (mpsc::Sender<Message>, Arc<Self>) {
        let (sender, queue) = mpsc::channel(capacity);
        let stream = Self {
            number,
            events_sent: AtomicU64::new(0),
            queue: Arc::new(Mutex::new(queue)),
            is_finished: AtomicBool::new(false),
        };
        (sender, Arc::new(stream))
    }

    /// The number of the stream that an event id belongs to.
    pub(super) fn number_in(event_id: &str) -> Option<u64> {
        event_id.split_once('-')?.0.parse().ok()
    }

    pub(super) fn is_finished(&self) -> bool {
        self.is_finished.load(Ordering::Relaxed)
    }

    /// Whether nobody reads it, and nothing more will be added.
    pub(super) fn is_abandoned(&self) -> bool {
        self.queue.try_lock().is_ok_and(|queue| queue.is_closed())
    }

    /// A primed stream begins with an id, so that it can be resumed before its first message.
    pub(super) fn into_events(
        self: Arc<Self>,
        is_primed: bool,
    ) -> impl futures::Stream<Item = Bytes> {
        let opening = match is_primed {
            true => reply::event(
                format!("{}retry: {RECONNECT_AFTER_MS}\n", self.next_id()),
                None,
            ),
            false => reply::COMMENT,
        };
        let messages = self.clone().into_messages();
        let events = messages.map(move |message| reply::event(self.next_id(), Some(&message)));
        futures::stream::iter([opening]).chain(events)
    }

    /// For a host that takes no event stream.
    pub(super) async fn into_responses(self: Arc<Self>) -> Vec<Message> {
        let is_response =
            |message: &Message| std::future::ready(matches!(message, Message::Response { .. }));
        self.into_messages().filter(is_response).collect().await
    }

    fn into_messages(self: Arc<Self>) -> impl futures::Stream<Item = Message> {
        futures::stream::unfold((self, None), |(stream, queue)| async {
            let mut queue = match queue {
                Some(queue) => queue,
                None => stream.queue.clone().lock_owned().await,
            };
            let message = queue.recv().await;
            stream
                .is_finished
                .store(message.is_none(), Ordering::Relaxed);
            Some((message?, (stream, Some(queue))))
        })
    }

    fn next_id(&self) -> String {
        let count = self.events_sent.fetch_add(1, Ordering::Relaxed);
        format!("id: {}-{count}\n", self.number)
    }
}
