//! The encoders through their public API, with the real model and local HTTP servers.

mod accuracy;
mod cache;
mod download;
mod endpoint;
mod server;
#[path = "../../../routing/tests/sets/mod.rs"]
mod sets;

use std::ops::ControlFlow;
use std::sync::LazyLock;

use mcp_router_encoder::{ModelFiles, ModelHub};

/// The real model, from the user's Hugging Face cache. The first run downloads it.
static MODEL: LazyLock<ModelFiles> = LazyLock::new(|| {
    let hub = ModelHub::new(
        |name| std::env::var(name).ok(),
        &std::env::home_dir().unwrap(),
    );
    hub.download(|_| ControlFlow::Continue(()))
        .unwrap_or_else(|error| panic!("{error}"))
});
