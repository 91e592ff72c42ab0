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
mod builder;
mod cache_file;
mod catalogue;
mod control;
mod engine;
mod host;
pub mod http_server;
pub mod limits;
pub mod logging;
mod pipeline;
pub mod plugins;
mod reload;
pub mod remote;
mod services;
pub mod socket;
mod usage;
mod watch;
pub mod wire;
mod workspace;

pub use builder::EngineBuilder;
pub use control::RelevantTool;
pub use control::reports::*;
pub use engine::Engine;
pub use host::Attachment;
pub use mcp_router_config as config;
pub use mcp_router_routing as routing;
pub use mcp_router_telemetry as telemetry;
pub use pipeline::model_hub;
pub use tokio_util::sync::CancellationToken;
