//! Sentence encoders: the built-in model, an embeddings endpoint, and their cache.
//!
//! Everything here blocks. Create, call and drop it away from async threads.
//!
//! ```no_run
//! use std::{ops::ControlFlow, path::Path};
//! use mcp_router_encoder::{CachedEncoder, MiniLm, ModelHub};
//! use mcp_router_routing::Encoder;
//!
//! let hub = ModelHub::new(|name| std::env::var(name).ok(), Path::new("/home/me"));
//! let files = hub.download(|_| ControlFlow::Continue(()))?;
//! let encoder = CachedEncoder::new(MiniLm::load(&files)?, Path::new("/home/me/.cache/my-app"));
//! assert_eq!(encoder.encode(&["Create an issue"])?[0].len(), 384);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod cache;
mod endpoint;
mod error;
mod files;
mod http;
mod hub;
mod minilm;
mod resting;
mod store;
mod tokenizer;

pub use cache::CachedEncoder;
pub use endpoint::Endpoint;
pub use error::SetupError;
pub use files::ModelFiles;
pub use hub::{ModelHub, Progress};
pub use minilm::MiniLm;
