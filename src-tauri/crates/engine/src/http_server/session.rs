//! One session of a host that has a handshake: puts each message from the engine on the right stream.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use parking_lot::Mutex;
use tokio::sync::mpsc;

use super::reply::Refusal;
use super::sessions::gone;
use super::stream::Stream;
use crate::limits::{MAX_REQUESTS_IN_FLIGHT, QUEUE_LENGTH};
use crate::wire::{Frame, Id, Link, Message, Object};

const CLOSE_WHEN_UNUSED_FOR: Duration = Duration::from_secs(30 * 60);
const CHECK_USE_EVERY: Duration = Duration::from_secs(60);
/// Answers that are kept for a host that lost its connection.
const MAX_ABANDONED_STREAMS: usize = 16;
/// The number of the stream for messages that belong to no request.
const STANDING: u64 = 0;

/// `None` once the session is closed.
pub(super) struct Session(Mutex<Option<Open>>);

struct Open {
    to_engine: mpsc::Sender<Frame>,
    standing: mpsc::Sender<Message>,
    unanswered: HashMap<Id, Unanswered>,
    streams: BTreeMap<u64, Arc<Stream>>,
    streams_opened: u64,
    last_used: Instant,
}

struct Unanswered {
    stream: mpsc::Sender<Message>,
    /// However many notifications pile up, the answer has its place.
    answer: mpsc::OwnedPermit<Message>,
}

impl Session {
    pub(super) fn start(link: Link) -> Arc<Self> {
        let (standing, stream) = Stream::new(STANDING, QUEUE_LENGTH);
        let session = Arc::new(Self(Mutex::new(Some(Open {
            to_engine: link.outgoing,
            standing,
            unanswered: HashMap::new(),
            streams: BTreeMap::from([(STANDING, stream)]),
            streams_opened: 0,
            last_used: Instant::now(),
        }))));
        tokio::spawn(session.clone().dispatch(link.incoming));
        session
    }

    async fn dispatch(self: Arc<Self>, mut from_engine: mpsc::Receiver<Frame>) {
        let mut check_use = tokio::time::interval(CHECK_USE_EVERY);
        loop {
            tokio::select! {
                frame = from_engine.recv() => match (frame, self.0.lock().as_mut()) {
                    (Some(frame), Some(open)) => open.deliver(frame),
                    _ => break,
                },
                _ = check_use.tick() => {
                    if self.unused_for().is_some_and(|time| time > CLOSE_WHEN_UNUSED_FOR) {
                        break;
                    }
                }
            }
        }
        self.close();
    }

    /// Gives the stream that will carry the answers, if there are requests among the messages.
    pub(super) async fn send(
        &self,
        messages: Vec<Message>,
    ) -> Result<Option<Arc<Stream>>, Refusal> {
        let (to_engine, stream) = {
            let mut open = self.0.lock();
            let open = open.as_mut().ok_or_else(gone)?;
            (open.to_engine.clone(), open.admit(&messages)?)
        };
        for message in messages {
            to_engine.send(message.into()).await.map_err(|_| gone())?;
        }
        Ok(stream)
    }

    /// The stream that `last_event` was on, or without one the standing stream.
    pub(super) fn resume(&self, last_event: Option<&str>) -> Option<Arc<Stream>> {
        let number = last_event.map_or(Some(STANDING), Stream::number_in)?;
        let stream = self.0.lock().as_ref()?.streams.get(&number)?.clone();
        (!stream.is_finished()).then_some(stream)
    }

    /// `None` while a stream is being read.
    pub(super) fn unused_for(&self) -> Option<Duration> {
        let mut open = self.0.lock();
        let open = open.as_mut()?;
        if open
            .streams
            .values()
            .any(|stream| Arc::strong_count(stream) > 1)
        {
            open.last_used = Instant::now();
            return None;
        }
        Some(open.last_used.elapsed())
    }

    /// Ends its streams, and makes the engine cancel its requests.
    pub(super) fn close(&self) {
        self.0.lock().take();
    }

    pub(super) fn is_closed(&self) -> bool {
        self.0.lock().is_none()
    }
}

impl Open {
    fn admit(&mut self, messages: &[Message]) -> Result<Option<Arc<Stream>>, Refusal> {
        self.last_used = Instant::now();
        let mut requests = Vec::new();
        for message in messages {
            match message {
                Message::Request { id, .. }
                    if self.unanswered.contains_key(id) || requests.contains(&id) =>
                {
                    return Err(Refusal::new(
                        StatusCode::BAD_REQUEST,
                        "A request with this id is under way",
                    ));
                }
                Message::Request { .. }
                    if self.unanswered.len() + requests.len() >= MAX_REQUESTS_IN_FLIGHT =>
                {
                    return Err(Refusal::new(
                        StatusCode::TOO_MANY_REQUESTS,
                        "Too many requests are under way",
                    ));
                }
                Message::Request { id, .. } => requests.push(id),
                // A cancelled request gets no answer, which would end its stream.
                Message::Notification { method, params } if method == "notifications/cancelled" => {
                    let id = Object::of(params.as_deref()).get("requestId");
                    id.and_then(|id| self.unanswered.remove(&id));
                }
                _ => {}
            }
        }
        if requests.is_empty() {
            return Ok(None);
        }
        self.forget_old_streams();
        self.streams_opened += 1;
        let (sender, stream) = Stream::new(self.streams_opened, QUEUE_LENGTH + requests.len());
        self.streams.insert(self.streams_opened, stream.clone());
        self.unanswered
            .extend(requests.into_iter().filter_map(|id| {
                let answer = sender.clone().try_reserve_owned().ok()?;
                Some((
                    id.clone(),
                    Unanswered {
                        stream: sender.clone(),
                        answer,
                    },
                ))
            }));
        Ok(Some(stream))
    }

    fn forget_old_streams(&mut self) {
        self.streams.retain(|_, stream| !stream.is_finished());
        let abandoned = self
            .streams
            .iter()
            .rev()
            .filter(|(_, stream)| stream.is_abandoned());
        let oldest: Vec<u64> = abandoned
            .skip(MAX_ABANDONED_STREAMS)
            .map(|(number, _)| *number)
            .collect();
        self.streams.retain(|number, _| !oldest.contains(number));
    }

    /// Never waits: one stream that is not read must not hold up the others.
    fn deliver(&mut self, Frame { message, related }: Frame) {
        if let Message::Response { id, .. } = &message {
            if let Some(request) = id.as_ref().and_then(|id| self.unanswered.remove(id)) {
                request.answer.send(message);
            }
            return;
        }
        let request = related.and_then(|id| self.unanswered.get(&id));
        let stream = request.map_or(&self.standing, |request| &request.stream);
        if stream.try_send(message).is_err() {
            tracing::debug!("an HTTP host does not read its stream, and misses a message");
        }
    }
}
