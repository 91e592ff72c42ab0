//! The exporting thread: it counts records as they come, and sends at the collector's pace.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::transform::common::tonic::ResourceAttributesWithSchema;
use opentelemetry_proto::transform::trace::tonic::group_spans_by_resource_and_scope;
use parking_lot::Mutex;
use prost::Message;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::collector::Undelivered;
use crate::metrics::Metrics;
use crate::queue::{Queue, Record};
use crate::span::Operation;
use crate::{Collector, conventions};

/// Records are taken in batches, so that few requests wake this thread.
const GATHER: Duration = Duration::from_millis(100);
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const CHANGED_METRICS_EVERY: Duration = Duration::from_secs(10);
/// A store takes a series that falls silent for one that has ended.
const SAME_METRICS_EVERY: Duration = Duration::from_secs(60);
const MAX_WAITING_SPANS: usize = 16_384;
const SPANS_A_REQUEST: usize = 512;

pub(crate) type Connect = Arc<dyn Fn() -> Result<Collector, String> + Send + Sync>;

/// What the thread shares with the others.
pub(crate) struct Shared {
    pub queue: Arc<Queue>,
    pub trouble: Mutex<Option<String>>,
    pub finishing: CancellationToken,
    changes: watch::Sender<()>,
}

impl Shared {
    pub fn new(changes: watch::Sender<()>) -> Self {
        Self {
            queue: Arc::default(),
            trouble: Mutex::default(),
            finishing: CancellationToken::new(),
            changes,
        }
    }

    pub fn report(&self, trouble: Option<String>) {
        if std::mem::replace(&mut *self.trouble.lock(), trouble.clone()) != trouble {
            trouble
                .inspect(|cause| tracing::warn!("the export to \"telemetry.otlp\" fails: {cause}"));
            self.changes.send_replace(());
        }
    }
}

/// Returns after the last export. Counting goes on while a collector keeps the sending waiting.
pub(crate) async fn run(shared: &Shared, mut connects: watch::Receiver<Connect>) {
    let backlog = Backlog::new(shared);
    let count = async {
        loop {
            shared.queue.filled().await;
            sleep(GATHER).await;
            backlog.take_records();
        }
    };
    let send = async {
        loop {
            let delivery = Delivery::new(&backlog, connects.borrow_and_update().clone());
            tokio::select! {
                () = delivery.run() => return,
                Ok(()) = connects.changed() => shared.report(None),
            }
        }
    };
    tokio::select! {
        () = count => {}
        () = send => {}
    }
}

/// What is yet to be sent, to whichever collector.
struct Backlog<'a> {
    shared: &'a Shared,
    instance: String,
    resource: ResourceAttributesWithSchema,
    spans: RefCell<VecDeque<Box<Operation>>>,
    metrics: Metrics,
    /// How many records the metrics hold.
    counted: Cell<u64>,
    has_dropped: Cell<bool>,
    grown: Notify,
}

impl<'a> Backlog<'a> {
    fn new(shared: &'a Shared) -> Self {
        let instance = uuid::Uuid::new_v4().to_string();
        let resource = conventions::resource(&instance);
        Self {
            shared,
            instance,
            resource: (&resource).into(),
            spans: RefCell::default(),
            metrics: Metrics::new(resource),
            counted: Cell::new(0),
            has_dropped: Cell::new(false),
            grown: Notify::new(),
        }
    }

    fn take_records(&self) {
        let (taken, mut spans) = (self.shared.queue.take(), self.spans.borrow_mut());
        let mut dropped = taken.dropped;
        for record in taken.records {
            self.metrics.count(&record);
            self.counted.update(|counted| counted + 1);
            match record {
                Record::Operation(operation) if operation.context.is_sampled => {
                    match spans.len() < MAX_WAITING_SPANS {
                        true => spans.push_back(operation),
                        false => dropped += 1,
                    }
                }
                _ => {}
            }
        }
        if dropped > 0 && !self.has_dropped.replace(true) {
            tracing::warn!(
                "{MAX_WAITING_SPANS} spans wait for the collector of \"telemetry.otlp\"; further ones are dropped"
            );
        }
        self.grown.notify_one();
    }

    fn encode_oldest(&self, count: usize) -> Vec<u8> {
        let waiting = self.spans.borrow();
        let spans = waiting
            .range(..count)
            .map(|it| conventions::span(it, &self.instance));
        let resource_spans = group_spans_by_resource_and_scope(spans.collect(), &self.resource);
        ExportTraceServiceRequest { resource_spans }.encode_to_vec()
    }
}

/// The sending to one collector.
struct Delivery<'a> {
    backlog: &'a Backlog<'a>,
    connect: Connect,
    collector: Option<Collector>,
    metrics_tried_at: Option<Instant>,
    /// What [`Backlog::counted`] was for the metrics that the collector has.
    delivered: u64,
    /// Of spans and of metrics, since a collector may take only one of them.
    troubles: [Option<String>; 2],
}

impl<'a> Delivery<'a> {
    fn new(backlog: &'a Backlog<'a>, connect: Connect) -> Self {
        Self {
            backlog,
            connect,
            collector: None,
            metrics_tried_at: None,
            delivered: 0,
            troubles: [None, None],
        }
    }

    async fn run(mut self) {
        let (backlog, mut pause) = (self.backlog, FIRST_PAUSE);
        let (shared, mut is_last) = (backlog.shared, false);
        while !is_last {
            let turn = async {
                if backlog.spans.borrow().is_empty() && self.delivered == backlog.counted.get() {
                    let _ = timeout(SAME_METRICS_EVERY, backlog.grown.notified()).await;
                }
                sleep(pause).await;
            };
            is_last = shared.finishing.run_until_cancelled(turn).await.is_none();
            if is_last {
                backlog.take_records();
            }
            if backlog.counted.get() == 0 {
                continue;
            }
            match self.send(is_last).await {
                Ok(()) => {
                    pause = FIRST_PAUSE;
                    shared.report(self.troubles.iter().flatten().next().cloned());
                }
                Err(cause) => {
                    pause = (pause * 2).min(LONGEST_PAUSE);
                    shared.report(Some(cause));
                }
            }
        }
    }

    /// An error is a reason to wait longer before the next try.
    async fn send(&mut self, is_last: bool) -> Result<(), String> {
        let collector = match self.collector.take() {
            Some(collector) => collector,
            None => {
                let connect = self.connect.clone();
                let connected = tokio::task::spawn_blocking(move || connect()).await;
                connected.map_err(|error| error.to_string())??
            }
        };
        let collector = self.collector.insert(collector).clone();
        self.send_spans(&collector).await?;
        let (counted, metrics) = (self.backlog.counted.get(), &self.backlog.metrics);
        let interval = match (counted == self.delivered, is_last) {
            (true, _) => SAME_METRICS_EVERY,
            (false, false) => CHANGED_METRICS_EVERY,
            (false, true) => Duration::ZERO,
        };
        if self
            .metrics_tried_at
            .is_none_or(|at| at.elapsed() >= interval)
        {
            self.metrics_tried_at = Some(Instant::now());
            let sent = collector
                .post("metrics", metrics.totals().encode_to_vec())
                .await;
            if sent.is_ok() {
                self.delivered = counted;
            }
            self.troubles[1] = sent.err().map(|failure| failure.cause);
        }
        Ok(())
    }

    /// Only those that wait now, so that a steady stream leaves the metrics their turn.
    async fn send_spans(&mut self, collector: &Collector) -> Result<(), String> {
        let backlog = self.backlog;
        let mut left = backlog.spans.borrow().len();
        while left > 0 {
            let count = left.min(SPANS_A_REQUEST);
            self.troubles[0] = match collector.post("traces", backlog.encode_oldest(count)).await {
                Err(Undelivered {
                    cause,
                    is_passing: true,
                }) => return Err(cause),
                sent => sent.err().map(|failure| failure.cause),
            };
            backlog.spans.borrow_mut().drain(..count);
            left -= count;
        }
        Ok(())
    }
}
