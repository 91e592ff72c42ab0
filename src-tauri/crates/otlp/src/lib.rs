//! Spans and metrics of MCP requests, sent to an OpenTelemetry collector.
//!
//! A request only puts a small record into a bounded queue. One thread turns the records into OTLP and sends it.
//! The SDK's own exporter is not used: it obeys `OTEL_EXPORTER_*` variables, which a host sets for its own collector.

#![warn(missing_docs)]

mod collector;
mod conventions;
mod exporter;
mod metrics;
mod queue;
mod span;
mod worker;

pub use collector::Collector;
pub use exporter::{Exporter, Session};
pub use span::{Ending, Peer, Request, RequestId, Span, TraceParent};
