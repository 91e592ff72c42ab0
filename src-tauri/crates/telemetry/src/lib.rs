//! Routing and call events, their store, and the queries behind the charts.
//!
//! An engine hands events to a [`Recorder`]. Anyone reads them through a [`History`].

mod error;
mod event;
mod export;
mod history;
mod recorder;
mod report;
mod settings;
mod store;

use std::path::{Path, PathBuf};

pub use error::TelemetryError;
pub use event::{
    CallEvent, CallOutcome, Door, Event, FallbackReason, PickSource, RoutingEvent, TokenUsage,
};
pub use history::History;
pub use jiff::{Timestamp, ZonedDateTime};
pub use recorder::Recorder;
pub use report::{
    Advice, BigResults, CallFigures, CallsAfter, Dashboard, Decision, DecisionFigures, Filter,
    Overview, Percentiles, Period, Range, ServerCalls, Setup, StoppedCalls, Summary, ToolCalls,
};
pub use settings::Settings;

/// Where the history is kept, given the router's data folder.
pub fn database_in(data_dir: &Path) -> PathBuf {
    data_dir.join("telemetry.db")
}
