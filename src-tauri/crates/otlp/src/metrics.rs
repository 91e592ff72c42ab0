//! The four histograms, added up since the export began.

use std::sync::{Arc, Weak};
use std::time::Duration;

use opentelemetry::metrics::{Histogram, MeterProvider};
use opentelemetry_proto::tonic::collector::metrics::v1::ExportMetricsServiceRequest;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::metrics::data::ResourceMetrics;
use opentelemetry_sdk::metrics::reader::MetricReader;
use opentelemetry_sdk::metrics::{
    InstrumentKind, ManualReader, Pipeline, SdkMeterProvider, Temporality,
};

use crate::conventions::{metric_labels, peer_labels, scope};
use crate::queue::Record;

/// In seconds, as the conventions advise.
const BOUNDARIES: [f64; 14] = [
    0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0,
];

/// The SDK keeps 2,000 series for each, and adds up the rest in one more.
pub(crate) struct Metrics {
    /// Towards servers, and then towards hosts.
    operations: [Histogram<f64>; 2],
    sessions: [Histogram<f64>; 2],
    reader: SharedReader,
    _provider: SdkMeterProvider,
}

impl Metrics {
    pub fn new(resource: Resource) -> Self {
        let reader = SharedReader::default();
        let provider = SdkMeterProvider::builder()
            .with_resource(resource)
            .with_reader(reader.clone())
            .build();
        let meter = provider.meter_with_scope(scope());
        let of = |subject| {
            ["client", "server"].map(|side| {
                let histogram = meter.f64_histogram(format!("mcp.{side}.{subject}.duration"));
                histogram
                    .with_unit("s")
                    .with_boundaries(BOUNDARIES.into())
                    .build()
            })
        };
        Self {
            operations: of("operation"),
            sessions: of("session"),
            reader,
            _provider: provider,
        }
    }

    pub fn count(&self, record: &Record) {
        let (histograms, peer, duration, labels) = match record {
            Record::Operation(it) => (
                &self.operations,
                &it.request.peer,
                &it.duration,
                metric_labels(it),
            ),
            Record::Session(peer, duration) => (&self.sessions, peer, duration, peer_labels(peer)),
        };
        histograms[usize::from(peer.is_host)].record(duration.as_secs_f64(), &labels);
    }

    pub fn totals(&self) -> ExportMetricsServiceRequest {
        let mut totals = ResourceMetrics::default();
        // It fails only once the provider is gone.
        let _ = self.reader.collect(&mut totals);
        (&totals).into()
    }
}

/// The provider takes its reader for good, so it is given a share of one.
#[derive(Clone, Debug, Default)]
struct SharedReader(Arc<ManualReader>);

impl MetricReader for SharedReader {
    fn register_pipeline(&self, pipeline: Weak<Pipeline>) {
        self.0.register_pipeline(pipeline);
    }

    fn collect(&self, into: &mut ResourceMetrics) -> OTelSdkResult {
        self.0.collect(into)
    }

    fn force_flush(&self) -> OTelSdkResult {
        self.0.force_flush()
    }

    fn shutdown_with_timeout(&self, timeout: Duration) -> OTelSdkResult {
        self.0.shutdown_with_timeout(timeout)
    }

    fn temporality(&self, kind: InstrumentKind) -> Temporality {
        self.0.temporality(kind)
    }
}
