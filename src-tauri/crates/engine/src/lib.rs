//! The router as a library: backends, catalogue, host connections, plugins and the control API.

pub mod limits;
pub mod wire;
