//! The router as a library: backends, catalogue, host connections, plugins and the control API.
//!
//! ```no_run
//! use mcp_router_engine::{CancellationToken, Engine, config::Paths};
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let engine = Engine::builder(Paths::discover(None)?).start().await?;
//! for tool in engine.relevant_tools("open a pull request", &[], &CancellationToken::new()).await {
//!     println!("{}", tool.name);
//! }
//! engine.shutdown().await;
//! # Ok(())
//! # }
//! ```

mod backend;
mod backoff;
mod cache_file;
mod catalogue;
mod changes;
mod config_path;
mod control;
mod engine;
pub mod file_watch;
mod host;
pub mod http_server;
#[cfg(test)]
mod layers;
mod learning;
pub mod limits;
pub mod logging;
mod open_folders;
pub mod plugins;
mod reload;
pub mod remote;
mod reports;
mod search;
mod services;
pub mod socket;
mod tools;
mod usage;
mod variables;
pub mod wire;
mod workspace;

pub use changes::{ChangedPart, ToolChange, ToolChanges, Words, WordsKind};
pub use control::projects::OpenProject;
pub use control::route::RelevantTool;
pub use engine::{Engine, EngineBuilder};
pub use host::{Attachment, HostContext};
pub use learning::{Learned, Lessons};
pub use mcp_router_config as config;
pub use mcp_router_routing as routing;
pub use mcp_router_telemetry as telemetry;
pub use reports::*;
pub use search::model_hub;
pub use tokio_util::sync::CancellationToken;
pub use tools::{CallState, RecentCall};
pub use usage::UseCounts;
