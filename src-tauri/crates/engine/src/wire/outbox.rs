//! The messages for a host that its link has no room for, and how far behind that host is.

use std::collections::VecDeque;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::Instant;

use super::Frame;
use crate::limits::{MAX_UNREAD_BYTES, QUEUE_BYTES, QUEUE_LENGTH};

pub(crate) struct Outbox {
    link: mpsc::WeakSender<Frame>,
    backlog: Mutex<Backlog>,
    added: Notify,
    moved: Notify,
    /// Keeps those who wait for the host to catch up in their order.
    turn: tokio::sync::Mutex<()>,
}

struct Backlog {
    /// Each with what its sender waits for the end of.
    frames: VecDeque<(Frame, oneshot::Sender<()>)>,
    bytes: usize,
    moved_at: Instant,
    is_closed: bool,
}

impl Outbox {
    pub fn new(link: &mpsc::Sender<Frame>) -> Self {
        Self {
            link: link.downgrade(),
            backlog: Mutex::new(Backlog {
                frames: VecDeque::new(),
                bytes: 0,
                moved_at: Instant::now(),
                is_closed: false,
            }),
            added: Notify::new(),
            moved: Notify::new(),
            turn: Default::default(),
        }
    }

    /// Waits while the host is not reading.
    pub async fn send(&self, frame: Frame) {
        if let Some(sent) = self.push(frame) {
            let _ = sent.await;
        }
    }

    /// Never waits: a host that is far behind loses the frame.
    pub fn offer(&self, frame: Frame) {
        let backlog = self.backlog.lock();
        let has_room = backlog.frames.len() < QUEUE_LENGTH
            && backlog.bytes + frame.bytes() <= MAX_UNREAD_BYTES;
        drop(backlog);
        if has_room {
            self.push(frame);
        }
    }

    fn push(&self, frame: Frame) -> Option<oneshot::Receiver<()>> {
        let mut backlog = self.backlog.lock();
        let link = self.link.upgrade().filter(|_| !backlog.is_closed)?;
        if backlog.frames.is_empty() {
            if let Ok(mut places) = link.try_reserve_many(frame.places_needed(&link)) {
                places.next()?.send(frame);
                return None;
            }
            backlog.moved_at = Instant::now();
            self.added.notify_one();
        }
        let (gone, sent) = oneshot::channel();
        backlog.bytes += frame.bytes();
        backlog.frames.push_back((frame, gone));
        Some(sent)
    }

    /// Moves the backlog to the link as the host reads. Returns when the host is gone.
    pub async fn deliver(&self, link: &mpsc::Sender<Frame>) {
        loop {
            let needed = |(next, _): &(Frame, _)| next.places_needed(link);
            let Some(needed) = self.backlog.lock().frames.front().map(needed) else {
                tokio::select! {
                    () = self.added.notified() => continue,
                    () = link.closed() => return,
                }
            };
            let Ok(mut places) = link.reserve_many(needed).await else {
                return;
            };
            let mut backlog = self.backlog.lock();
            if let Some(((frame, _gone), place)) = backlog.frames.pop_front().zip(places.next()) {
                backlog.bytes -= frame.bytes();
                backlog.moved_at = Instant::now();
                place.send(frame);
            }
            self.moved.notify_waiters();
        }
    }

    /// Drops the backlog, and all that is sent later.
    pub fn close(&self) {
        let mut backlog = self.backlog.lock();
        (backlog.bytes, backlog.is_closed) = (0, true);
        backlog.frames.clear();
        self.moved.notify_waiters();
    }

    /// Whether work that makes more answers for the host should wait.
    pub fn is_behind(&self) -> bool {
        self.backlog.lock().bytes > QUEUE_BYTES
    }

    pub async fn caught_up(&self) {
        let _turn = self.turn.lock().await;
        self.holds_at_most(QUEUE_BYTES).await;
    }

    /// Completes once a frame of this size would not take the backlog past its limit.
    pub async fn room_for(&self, bytes: usize) {
        self.holds_at_most(MAX_UNREAD_BYTES.saturating_sub(bytes))
            .await;
    }

    /// How long the host has left the backlog untouched.
    pub fn unread_for(&self) -> Duration {
        self.backlog.lock().moved_at.elapsed()
    }

    async fn holds_at_most(&self, bytes: usize) {
        loop {
            let moved = self.moved.notified();
            if self.backlog.lock().bytes <= bytes {
                return;
            }
            moved.await;
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;
    use crate::wire::{Link, Message};

    fn frame(bytes: usize) -> Frame {
        Message::notification(&"x".repeat(bytes), None).into()
    }

    #[tokio::test]
    async fn a_notification_keeps_its_place_behind_large_answers() {
        let (near, mut far) = Link::pair();
        let outbox = Outbox::new(&near.outgoing);
        let sizes = [2 * QUEUE_BYTES, 3 * QUEUE_BYTES, 10, 2 * QUEUE_BYTES];
        sizes.into_iter().for_each(|size| outbox.offer(frame(size)));
        assert!(outbox.is_behind() && outbox.caught_up().now_or_never().is_none());

        let read = async {
            for size in sizes {
                assert_eq!(far.incoming.recv().await.unwrap().bytes(), size);
            }
            drop(far);
        };
        tokio::join!(outbox.deliver(&near.outgoing), read, outbox.caught_up());
    }

    #[tokio::test]
    async fn notifications_for_a_host_that_reads_nothing_are_bounded() {
        for size in [10, MAX_UNREAD_BYTES / 3] {
            let (near, _far) = Link::pair();
            let outbox = Outbox::new(&near.outgoing);
            let count = (3 * QUEUE_LENGTH).min(2 * MAX_UNREAD_BYTES / size);
            (0..count).for_each(|_| outbox.offer(frame(size)));

            let backlog = outbox.backlog.lock();
            assert!(backlog.frames.len() <= QUEUE_LENGTH && backlog.bytes <= MAX_UNREAD_BYTES);
        }
    }
}
