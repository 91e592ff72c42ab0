//! What router.json says, as types, and how its text becomes them.

mod backend;
mod decode;
pub(crate) mod entry;
mod host_id;
mod names;
pub(crate) mod parse;
mod patterns;
pub(crate) mod plugins;
mod settings;

pub use backend::{Auth, Backend, RemoteKind, Transport};
pub use entry::{APPROVAL_KEYS, canonical_entry};
pub use host_id::{HOST_IDS, host_id};
pub use names::{MAX_TOOL_NAME_LEN, tool_prefix};
pub use parse::{Loaded, MAX_BACKENDS, parse};
pub use patterns::ToolPatterns;
pub use plugins::{PluginChoice, RateLimits};
pub use settings::{
    Config, EncoderChoice, IntentSettings, RouterModel, TelemetrySettings, ToolList,
};

pub(crate) use decode::drop_nulls;
pub(crate) use names::digest;
pub(crate) use patterns::glob;
